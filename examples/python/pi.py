"""Pi by the midpoint rule. Nothing here is particular to gompi.

gompirun -facets 2 -n 2 -one-world python examples/python/pi.py
"""

import numpy as np
from mpi4py import MPI

STEPS = 1_000_000


def main(world: MPI.Intracomm) -> None:
    x = (np.arange(world.rank, STEPS, world.size) + 0.5) / STEPS
    pi = world.reduce(np.sum(4 / (1 + x * x)) / STEPS)
    if world.rank == 0:
        print(f"pi is {pi:.10f}, from {world.size} ranks")


main(MPI.COMM_WORLD)
