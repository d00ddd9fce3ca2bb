"""Finds and starts gompirun."""

from __future__ import annotations

import os
import shutil
import signal
import sys
from pathlib import Path

from ._library import Error


def find() -> str:
    """Returns the wheel's gompirun or, for a package that is used from its source, the one on PATH."""
    own = Path(__file__).parent / "bin" / "gompirun"
    found = str(own) if own.exists() else shutil.which("gompirun")
    if found is None:
        raise Error("there is no gompirun: install the package with pip, or put the checkout's bin on PATH")
    return found


def replace_process(args: list[str]) -> None:
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(find(), ["gompirun", *args])


def main() -> None:
    replace_process(sys.argv[1:])
