#!/usr/bin/env bash
# What the launcher's full tests need: Slurm 24.11 beside the system's 22.05, and a Kubernetes API server.
set -euo pipefail
[ "${GOMPI_TEST:-}" = full ] || exit 0
peers=${GOMPI_PEERS:-/opt/gompi-peers}

[[ -f $peers/kubernetes/conda-meta/history ]] ||
	micromamba create -q -y -p "$peers/kubernetes" -c conda-forge kubernetes-server kubernetes-client etcd

# Debian 13's packages, with all that they need, unpacked into a folder that the tests mount over /usr.
[[ -f $peers/slurm-24.11/complete ]] && exit 0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{lists,archives}/partial "$work/none" "$peers/slurm-24.11"
: >"$work/status"
# shellcheck disable=SC2016 # apt expands it
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' | sed -n 1p)
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >"$work/sources.list"
apt=(apt-get -q -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts="$work/none" -o Dir::State::Lists="$work/lists"
	-o Dir::State::status="$work/status" -o Dir::Cache="$work" -o APT::Sandbox::User=root)
"${apt[@]}" update
"${apt[@]}" install -y --download-only --no-install-recommends slurmctld slurmd slurm-client bash dash coreutils findutils grep util-linux libpam-modules
for package in "$work"/archives/*.deb; do
	dpkg-deb -x "$package" "$peers/slurm-24.11"
done
for daemon in slurmctld slurmd slurmstepd; do # as the packages' scripts would
	ln -sf "$daemon-wlm" "$peers/slurm-24.11/usr/sbin/$daemon"
done
touch "$peers/slurm-24.11/complete"
