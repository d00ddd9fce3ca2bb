.PHONY: bench-tasks bench-tasks-wan

bench-tasks:
	CGO_ENABLED=0 $(GO) build -o bin/ ./cmd/gompirun
	CGO_ENABLED=0 $(GO) build -o bin/bench-tasks ./test/bench/tasks
	bin/gompirun -n 2 bin/bench-tasks
	rm -f bin/bench-tasks.db*
	bin/gompirun -n 2 bin/bench-tasks -tasks 200000 -journal bin/bench-tasks.db
	rm -f bin/bench-tasks.db*
	bin/gompirun -n 2 bin/bench-tasks -mode queued
	bin/gompirun -n 2 bin/bench-tasks -mode deep -tasks 2000
	bin/gompirun -facets 2 -n 2 bin/bench-tasks -mode shared -tasks 100
	bin/gompirun -n 2 bin/bench-tasks -mode large -tasks 500 -journal bin/bench-tasks.db
	rm -f bin/bench-tasks.db*
	$(PEERS)/mpich/bin/mpiexec -n 2 $(PEERS)/mpich/bin/python -m mpi4py.futures test/bench/tasks/futures.py

# Two facets at a 50 ms round trip. It needs root, for the network lab.
bench-tasks-wan:
	$(GO) test -run '^$$' -bench . -benchtime 1x ./test/tasks
