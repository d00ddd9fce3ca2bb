"""Ports. Importing this starts MPI."""

from __future__ import annotations

import ctypes
from typing import cast

from mpi4py import MPI


class Port(MPI.Intracomm):
    """A communicator over every rank of some facets, facet by facet. It numbers its facets from 0."""

    def _ask(self, function: str, *args: int) -> int:
        result = ctypes.c_size_t()
        if code := ctypes.CDLL(None)[function](ctypes.c_size_t(self.handle), *args, ctypes.byref(result)):
            raise MPI.Exception(code)
        return result.value

    @property
    def facet(self) -> int:
        """The number of the caller's facet."""
        return self._ask("GOMPI_Facet")

    @property
    def facet_count(self) -> int:
        """The number of facets."""
        return self._ask("GOMPI_Facet_count")

    def facet_size(self, facet: int) -> int:
        """Returns the number of ranks in a facet."""
        return self._ask("GOMPI_Facet_size", facet)

    def at(self, facet: int, rank: int) -> int:
        """Returns the port's number for a rank of a facet."""
        return self._ask("GOMPI_Port_rank", facet, rank)

    def intercomm(self, facet: int) -> MPI.Intercomm:
        """Joins the caller's facet to another. All ranks of the two call it, each naming the other facet."""
        return cast(MPI.Intercomm, MPI.Comm.fromhandle(self._ask("GOMPI_Intercomm", facet)))
