"""The messages between the kernel and the ranks. All are JSON objects.

A request has an "op", an "id", the "ranks" that it is for, and perhaps a "body".
Ranks take run, push, pull and renew in order, and interrupt, revoke and stop at once.

An event has a "kind", the "id" of the request that caused it, a "rank" and a "body".
Each of the ordered requests ends with one "done" from each of its ranks.
"""

from __future__ import annotations

import base64
from collections.abc import Iterator
from typing import Any

import cloudpickle

Message = dict[str, Any]

# Only the ranks of the kernel's own gompirun have this variable. It holds the mark of the hub's lines.
MARK_VARIABLE = "GOMPI_NOTEBOOK"

# gompirun passes on whole lines of up to 1 MiB.
_LINE_BYTES = 256 << 10
_MORE, _LAST = b"+", b"."


def to_lines(mark: bytes, event: bytes) -> Iterator[bytes]:
    for start in range(0, len(event), _LINE_BYTES):
        end = start + _LINE_BYTES
        yield mark + (_MORE if end < len(event) else _LAST) + event[start:end] + b"\n"


def from_line(mark: bytes, line: bytes) -> tuple[bytes, bool] | None:
    """Returns a piece of an event and whether it is the last, or None for other output. Flags may add a prefix."""
    _, found, rest = line.partition(mark)
    return (rest[1:].rstrip(b"\r\n"), rest[:1] == _LAST) if found else None


def pack(value: object) -> str:
    return base64.b64encode(cloudpickle.dumps(value)).decode()


def unpack(text: str) -> Any:
    return cloudpickle.loads(base64.b64decode(text))
