DIST ?= dist
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
DIST_PLATFORMS ?= linux-amd64 linux-arm64 darwin-arm64
DIST_FLAGS ?= -trimpath
# Its SDKs take minutes to compile for each platform. DIST_CLOUD= leaves it out.
DIST_CLOUD ?= ./cmd/gompicloud
# conda-forge's compilers for glibc 2.28, which .ci/install.d/libmpi.sh installs.
DIST_COMPILERS ?= $(PEERS)/release-cc/bin

.PHONY: dist

dist:
	GO="$(GO)" VERSION="$(VERSION)" PLATFORMS="$(DIST_PLATFORMS)" FLAGS="$(DIST_FLAGS)" PROGRAMS="$(PROGRAMS)" \
		CLOUD="$(DIST_CLOUD)" COMPILERS="$(DIST_COMPILERS)" mk/dist.sh "$(DIST)"
