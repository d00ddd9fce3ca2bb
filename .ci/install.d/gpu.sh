#!/bin/sh
# The compiler of the committed PTX. It is CUDA 12.0, whose output loads on every 12.x and later driver.
set -eu
prefix=${GOMPI_PEERS:-/opt/gompi-peers}/cuda-ptx
[ -x "$prefix/bin/ptxas" ] || micromamba create -q -y -p "$prefix" -c conda-forge \
	cuda-version=12.0 cuda-cudart-dev_linux-64 cuda-nvcc-tools=12.0.76 cuda-nvcc-dev_linux-64
