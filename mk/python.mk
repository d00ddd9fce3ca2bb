.PHONY: wheel lint-python bench-torch bench-torch-lab

PYTHON ?= python3
PYTHON_TOOLS := PATH="$(PEERS)/python/bin:$$PATH"
PYTHON_SOURCES := python examples/python test/bench/torch

wheel:
	GO="$(GO)" $(PYTHON) -m pip wheel --no-deps -w dist ./python

lint: lint-python

lint-python:
	$(PYTHON_TOOLS) ruff check -q --config python/pyproject.toml --cache-dir .cache/ruff $(PYTHON_SOURCES)
	$(PYTHON_TOOLS) ruff format -q --check --config python/pyproject.toml --cache-dir .cache/ruff $(PYTHON_SOURCES)
	$(PYTHON_TOOLS) mypy --config-file python/pyproject.toml --cache-dir .cache/mypy python/gompi python/setup.py examples/python

# A step on two ranks of this host, beside DDP on Gloo and Horovod. GOMPI_TEST=full .ci/install installs those.
bench-torch: build libmpi
	PATH="$(CURDIR)/bin:$(PEERS)/horovod/bin:$$PATH" PYTHONPATH=python python test/bench/torch/step.py $(TORCH_FLAGS)

# Fashion-MNIST between two sites of the network lab, at 100 Mbit/s and 50 ms. It needs root.
bench-torch-lab:
	$(GO) test -run '^$$' -bench Lab -benchtime 1x -timeout 30m ./test/python
