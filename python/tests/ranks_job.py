"""Runs on two facets of two ranks, of which the second is also on the port "far"."""

import os

import numpy as np
from mpi4py import MPI

import gompi

place, everyone = gompi.place(), gompi.port()
assert everyone is gompi.port("all") and isinstance(everyone, MPI.Intracomm)
assert (place.facet_name, place.rank, place.optional) == ("ab"[everyone.rank // 2], MPI.COMM_WORLD.rank, False)
assert gompi.places(everyone) == everyone.allgather(place)
assert (everyone.facet, everyone.facet_count, everyone.facet_size(1), everyone.at(1, 1)) == (place.facet, 2, 2, 3)
assert gompi.ports() == ["all", "far"][: 1 + place.facet]
assert everyone.intercomm(1 - place.facet).allgather(everyone.rank) == [[2, 3], [0, 1]][place.facet]
assert everyone.Dup().allreduce(np.ones(1)) == 4 and gompi.wan_bytes() >= 0

try:
    assert gompi.port("far").size == 2 and place.facet == 1
except MPI.Exception as error:
    assert "is not on port" in str(error) and place.facet == 0


@gompi.span("decorated", 7)
def work():
    everyone.Barrier()


work()
work()

if (child := os.fork()) == 0:
    with gompi.span("in a child"):
        try:
            gompi.wan_bytes()
        except gompi.Error:
            os._exit(0)
    os._exit(1)
assert os.waitpid(child, 0)[1] == 0
print("ok")
