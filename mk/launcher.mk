DIST ?= dist
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
DIST_PLATFORMS ?= linux-amd64 linux-arm64 darwin-arm64
DIST_FLAGS ?= -trimpath

.PHONY: dist bench-launch

# Each archive also holds the Linux agents for other architectures, so that a
# laptop can start a job on any cluster.
dist:
	set -e; stage=$$(mktemp -d); trap 'rm -rf "$$stage"' EXIT; mkdir -p "$(DIST)"; \
	for platform in $(DIST_PLATFORMS); do \
		CGO_ENABLED=0 GOOS=$${platform%-*} GOARCH=$${platform#*-} $(GO) build $(DIST_FLAGS) -ldflags '-s -w -X main.version=$(VERSION)' \
			-o "$$stage/gompi-$(VERSION)-$$platform/bin/" $(PROGRAMS); \
	done; \
	for platform in $(DIST_PLATFORMS); do \
		top=gompi-$(VERSION)-$$platform; mkdir "$$stage/$$top/libexec"; \
		for other in $(filter linux-%,$(DIST_PLATFORMS)); do \
			[ $$other = $$platform ] || cp "$$stage/gompi-$(VERSION)-$$other/bin/gompirun" "$$stage/$$top/libexec/gompirun-$$other"; \
		done; \
		cp -R LICENSE $(wildcard README.md) docs deploy "$$stage/$$top"; \
		tar -C "$$stage" -czf "$(DIST)/$$top.tar.gz" $$top; echo "$(DIST)/$$top.tar.gz"; \
	done

bench-launch:
	$(GO) test -run '^$$' -bench . -benchtime 10x ./test/launch
