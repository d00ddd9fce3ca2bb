#!/usr/bin/env bash
# What test/cloud needs: moto, which stands in for EC2, and the cloud module's SDKs.
set -euo pipefail
moto=${GOMPI_PEERS:-/opt/gompi-peers}/moto
[[ -f $moto/conda-meta/history ]] || micromamba create -q -y -p "$moto" -c conda-forge moto=5.1 flask flask-cors
go mod download -C "$(dirname "$0")/../../cloud"
