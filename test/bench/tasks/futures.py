"""Empty tasks with mpi4py.futures. Start it with: mpiexec -n 2 python -m mpi4py.futures futures.py"""

import time

from mpi4py.futures import MPIPoolExecutor

COUNT: int = 20_000


def empty(i: int) -> int:
    return i


def measure(pool: MPIPoolExecutor, count: int, chunksize: int) -> None:
    start = time.perf_counter()
    results = list(pool.map(empty, range(count), chunksize=chunksize))
    rate = count / (time.perf_counter() - start)
    assert results == list(range(count))
    print(f"{count} empty tasks, mpi4py.futures, {chunksize} to a future: {rate:.0f} a second")


if __name__ == "__main__":
    with MPIPoolExecutor() as executor:
        executor.submit(empty, 0).result()
        measure(executor, COUNT, 1)
        measure(executor, 50 * COUNT, 1000)
