# cloud is a module of its own. The providers' SDKs take minutes to compile, so make build leaves it out.
.PHONY: cloud test-cloud lint-cloud

cloud:
	CGO_ENABLED=0 $(GO) build -C cloud -o ../bin/ ./cmd/gompicloud

# These packages import no SDK, which is therefore never compiled for the race detector. test/cloud tests the rest.
test test-full: test-cloud
test-cloud:
	$(GO) test -C cloud $(RACE) ./internal/rental

# Without cgo, it shares the SDKs' compiled packages with the build.
lint: lint-cloud
lint-cloud:
	cd cloud && CGO_ENABLED=0 PATH="$$PATH:$(PEERS)/lint/bin" golangci-lint run
