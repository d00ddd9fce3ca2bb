#!/usr/bin/env bash
# What the Python package is checked and tested with, and the peers of its benchmark.
set -euo pipefail

peer() {
	local prefix=${GOMPI_PEERS:-/opt/gompi-peers}/$1
	[[ -f $prefix/conda-meta/history ]] || micromamba create -q -y -p "$prefix" -c conda-forge "${@:2}"
}
peer python python=3.12 pytorch-cpu=2.13 mpich=5 mpi4py numpy cloudpickle ipykernel nbclient matplotlib-base \
	ruff=0.16 mypy=1.20 setuptools pip
# This Horovod needs Python 3.9 and PyTorch 2.1, which are also the oldest that the package supports.
[[ ${GOMPI_TEST:-} != full ]] || peer horovod 'horovod=0.28.1=cpu_mpi_mpich*' 'pytorch=2.1=cpu*' 'numpy<2'
