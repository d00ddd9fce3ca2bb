.PHONY: bench-pblas bench-pblas-lab

PBLAS_ROUNDS ?= 3

# The distributed product on two cores, beside OpenBLAS: speed, memory and uneven ranks.
bench-pblas: build bin/openblas-timer
	$(OPENBLAS_ENV) $(GO) test -run '^$$' -bench 'Two|Uneven' -benchtime $(PBLAS_ROUNDS)x ./test/bench/pblas

# The same over a slow link in the network lab, as root.
bench-pblas-lab: build
	$(GO) test -run '^$$' -bench Lab -benchtime $(PBLAS_ROUNDS)x ./test/bench/pblas
