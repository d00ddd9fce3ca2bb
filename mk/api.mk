.PHONY: test-huge bench-api

# A 5 GiB message, and a gather of more than 2^31 bytes. They need 6 GiB of memory.
test-huge:
	GOMPI_TEST_HUGE=1 $(GO) test -count=1 -run Huge -v ./test/conformance

# What package mpi costs when nothing travels.
bench-api:
	$(GO) test -run '^$$' -bench . -benchmem ./mpi

# Fails if a program written against a release would no longer compile. Commands, which none can import, may move.
# After a release, record its API: GOFLAGS=-trimpath apidiff -m -w test/api/RELEASE.export $(go list -m)
.PHONY: apidiff
lint: apidiff
apidiff:
	mkdir -p bin
	for release in test/api/*.export; do \
		PATH="$$PATH:$(PEERS)/lint/bin" apidiff -m -incompatible $$release $$($(GO) list -m) >bin/incompatible 2>bin/apidiff.log || { cat bin/apidiff.log; exit 1; }; \
		! grep -v '/cmd/[a-z]*: removed$$' bin/incompatible || exit; \
	done
