#!/usr/bin/env bash
# Writes the release archives and Debian packages into a directory. dist.mk sets the variables.
set -euo pipefail
mkdir -p "$1"
dist=$(cd "$1" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

top() { echo "$stage/gompi-$VERSION-$1"; }

build_programs() {
	# shellcheck disable=SC2086 # both are lists
	CGO_ENABLED=0 GOOS=${1%-*} GOARCH=${1#*-} $GO build $FLAGS -ldflags "-s -w -X main.version=$VERSION" -o "$(top "$1")/bin/" $PROGRAMS
	# shellcheck disable=SC2086
	[[ -z $CLOUD ]] || CGO_ENABLED=0 GOOS=${1%-*} GOARCH=${1#*-} $GO build -C cloud $FLAGS -ldflags "-s -w" -o "$(top "$1")/bin/" "$CLOUD"
}

build_library() {
	local -A machines=([linux-amd64]=x86_64 [linux-arm64]=aarch64)
	local compiler=$COMPILERS/${machines[$1]:-}-conda-linux-gnu-gcc
	if [[ -x $compiler ]]; then
		# Its own specs would leave a path of this host in the libraries.
		$compiler -dumpspecs >"$stage/specs"
		compiler+=" -specs=$stage/specs"
	elif [[ $1 == "$($GO env GOHOSTOS)-$($GO env GOHOSTARCH)" ]] && command -v "${CC:-cc}" >/dev/null; then
		echo "warning: there is no $compiler, so the C library for $1 needs this host's glibc" >&2
		compiler=${CC:-cc}
	else
		echo "warning: there is no $compiler, so $1 gets no C library" >&2
		return
	fi
	CC=$compiler GOFLAGS="${GOFLAGS:-} $FLAGS" "$stage/install" -arch "${1#*-}" -version "$VERSION" -strip "$(top "$1")/lib/gompi"
}

# Each release also holds the agents and libraries of the other Linux platforms, so that a laptop can start a job on any cluster.
add_guest() {
	local host guest
	host=$(top "$1") guest=$(top "$2")
	install -D "$guest/bin/gompirun" "$host/libexec/gompirun-$2"
	[[ ! -d $guest/lib/gompi ]] || install -D -t "$host/lib/gompi/$2" "$guest"/lib/gompi/{libgompi.so,*.so.*}
}

# It holds gompirun and the library, and puts nothing where the loader or another MPI's commands would find it.
make_deb() {
	local root=$stage/deb-$1 version=${VERSION#v}
	[[ $version == [0-9]*.* ]] || version=0~$version
	install -D "$(top "$1")/bin/gompirun" "$root/usr/bin/gompirun"
	[[ -z $CLOUD ]] || install "$(top "$1")/bin/gompicloud" "$root/usr/bin"
	install -d "$root/DEBIAN" "$root/usr/share/doc/gompi"
	cp -R "$(top "$1")"/lib* "$root/usr"
	cp -R "$(top "$1")"/{docs,examples} "$root/usr/share/doc/gompi"
	cp LICENSE "$root/usr/share/doc/gompi/copyright"
	cat >"$root/DEBIAN/control" <<-END
		Package: gompi
		Version: $version
		Architecture: ${1#*-}
		Maintainer: The gompi project
		Depends: libc6 (>= 2.28)
		Section: science
		Priority: optional
		Description: MPI across clusters and clouds
		 gompirun runs programs that were built for Open MPI, MPICH or the standard
		 interface. /usr/lib/gompi/bin has mpicc, mpifort, mpirun and their kin.
	END
	dpkg-deb --root-owner-group -Zgzip --build "$root" "$dist/gompi_${version}_${1#*-}.deb" >/dev/null
	echo "$dist/gompi_${version}_${1#*-}.deb"
}

CGO_ENABLED=0 $GO build -o "$stage/install" ./libmpi/install
for platform in $PLATFORMS; do
	build_programs "$platform"
	[[ $platform != linux-* ]] || build_library "$platform"
done
for platform in $PLATFORMS; do
	for other in $PLATFORMS; do
		[[ $other != linux-* || $other == "$platform" ]] || add_guest "$platform" "$other"
	done
	mkdir "$(top "$platform")/examples"
	cp -R LICENSE README.md docs deploy "$(top "$platform")"
	cp -R examples/{c,csharp,fortran,python} "$(top "$platform")/examples"
	tar -C "$stage" -czf "$dist/gompi-$VERSION-$platform.tar.gz" "gompi-$VERSION-$platform"
	echo "$dist/gompi-$VERSION-$platform.tar.gz"
	if [[ -f $(top "$platform")/lib/gompi/libgompi.so ]] && command -v dpkg-deb >/dev/null; then
		make_deb "$platform"
	fi
done
