"""Facets for Python programs: ports as mpi4py communicators, places and spans.

gompi.torch trains PyTorch models, and "%load_ext gompi" lets a notebook drive a job.
Importing this package does not start MPI; the first call does.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _library
from ._job import Place, next_facet, place, places, port, ports, span, wan_bytes
from ._library import Error

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__all__ = ["Error", "Place", "next_facet", "place", "places", "port", "ports", "span", "wan_bytes"]

_library.load_unless_launched()


def load_ipython_extension(shell: InteractiveShell) -> None:
    """Adds the magics %gompi and %%gompi."""
    from .notebook.magics import Magics

    shell.register_magics(Magics)
