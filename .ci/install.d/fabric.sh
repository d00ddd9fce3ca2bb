#!/bin/sh
# libfabric 1.17, whose headers check ours; the mpich peer brings 2.x. make test-roce also needs an emulator and a kernel.
set -eu

packages="libfabric-dev"
[ "${GOMPI_TEST:-}" != full ] || packages="$packages busybox-static ibverbs-providers qemu-system-x86"
# shellcheck disable=SC2086
if ! dpkg -s $packages >/dev/null 2>&1; then
	apt-get update -q
	DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends $packages
fi

# The kernel is unpacked, not installed, so that the host's boot loader never hears of it.
kernel=${GOMPI_PEERS:-/opt/gompi-peers}/guest-kernel
if [ "${GOMPI_TEST:-}" = full ] && [ ! -d "$kernel/boot" ]; then
	mkdir -p "$kernel"
	cd "$kernel"
	apt-get update -q
	apt-get download "$(apt-cache depends linux-image-amd64 | awk '/Depends: linux-image/ {print $2}')"
	dpkg-deb -x linux-image-*.deb .
	rm linux-image-*.deb
fi
