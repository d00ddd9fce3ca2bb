"""Each facet has its own COMM_WORLD, and the port "all" joins them.

gompirun -facets 2 -n 2 python examples/python/facets.py
"""

import ctypes

import numpy as np
from mpi4py import MPI


def gompi(name: str, *args: int | bytes) -> int:
    """Calls a function of gompi.h, and returns its last argument."""
    result = ctypes.c_int()
    if code := ctypes.CDLL(None)["GOMPI_" + name](*args, ctypes.byref(result)):
        raise MPI.Exception(code)
    return result.value


def main() -> None:
    port = gompi("Port", b"all")
    facet, facets = gompi("Facet", port), gompi("Facet_count", port)
    size = gompi("Facet_size", port, facet)

    total = np.ones(1, dtype=np.int32)
    MPI.Intracomm.f2py(port).Allreduce(MPI.IN_PLACE, total)

    if MPI.COMM_WORLD.rank == 0:
        print(f"Python: facet {facet} of {facets} has {size} of the {total[0]} ranks")


main()
