"""The shape of the job, as a rank sees it."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, cast

from . import _library

if TYPE_CHECKING:
    from mpi4py import MPI

    from ._port import Port


@dataclasses.dataclass(frozen=True)
class Place:
    """Where a rank runs."""

    facet: int
    """The facet's position in the job file."""
    facet_name: str
    optional: bool
    rank: int
    """The rank's number in its facet."""
    host: str
    local_rank: int
    """The rank's number among those of its facet on its host."""


def _place(p: dict[str, Any]) -> Place:
    return Place(p["Facet"], p["FacetName"], p["Optional"], p["Rank"], p["Host"], p["LocalRank"])


@functools.cache
def place() -> Place:
    """Returns the caller's place."""
    return _place(_library.call("job")["place"])


def places(comm: MPI.Comm) -> list[Place]:
    """Returns the place of each of a communicator's ranks. It involves no other rank."""
    return [_place(p) for p in _library.call("places", comm=comm.py2f())]


def ports() -> list[str]:
    """Returns the names of the ports that the caller's facet is on."""
    return list(_library.call("job")["ports"])


def port(name: str = "all") -> Port:
    """Returns a port that the job file names, or "all", which has every facet that is not optional.

    It involves no other rank, and each call gives the same communicator.
    """
    return _port(name)


@functools.cache
def _port(name: str) -> Port:
    handle = _library.new_comm("GOMPI_Port", name.encode())
    from ._port import Port

    return Port(Port.fromhandle(handle))


def next_facet() -> MPI.Intercomm:
    """Waits until an optional facet joins, and returns an intercommunicator between it and port "all".

    On the optional facet it returns the other end, at once.
    """
    handle = _library.new_comm("GOMPI_Next_facet")
    from mpi4py import MPI

    return cast(MPI.Intercomm, MPI.Comm.fromhandle(handle))


@contextlib.contextmanager
def span(name: str, detail: object = "") -> Iterator[None]:
    """Marks a stretch of work for gompirun's status, -report and -trace. It is also a decorator."""
    if _library.is_forked():
        yield
        return
    number = _library.call("begin_span", name=name, detail=str(detail))
    try:
        yield
    finally:
        _library.call("end_span", id=number)


def wan_bytes() -> int:
    """Returns the number of bytes that this rank has sent to other facets."""
    return int(_library.call("wan_bytes"))
