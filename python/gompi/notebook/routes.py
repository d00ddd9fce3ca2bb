"""Carries requests from the hub to the ranks, and events back. Importing this starts MPI."""

from __future__ import annotations

import dataclasses
import json
import os
import threading
from collections.abc import Iterator

from mpi4py import MPI

from .. import _job, _library
from . import protocol
from .protocol import Message

_TO_RANK, _TO_HUB = range(2)


class Routes:
    """A request crosses to each facet once, and that facet's first rank passes it on."""

    def __init__(self, mark: str | None) -> None:
        everyone = _job.port("all")
        self.handle: int = _library.call("idle", comm=everyone.Dup().py2f())
        self._comm = MPI.Intracomm(MPI.Comm.f2py(self.handle))
        self.rank, self._places = everyone.rank, _job.places(everyone)
        self._hub = everyone.allreduce(everyone.rank if mark else everyone.size, MPI.MIN)
        if self._hub == everyone.size:
            raise _library.Error("no notebook drives this job: start one of its sites with %gompi start")
        self._threads: list[threading.Thread] = []
        if mark and self.rank == self._hub:
            self._threads = [
                threading.Thread(target=self._read_requests, args=[os.dup(0)], daemon=True),
                threading.Thread(target=self._write_events, args=[os.dup(1), mark.encode()], daemon=True),
            ]
            for thread in self._threads:
                thread.start()
            self.report("ready", 0, [dataclasses.asdict(place) for place in self._places])

    def _receive(self, tag: int) -> bytearray:
        status = MPI.Status()
        matched = self._comm.Mprobe(tag=tag, status=status)
        data = bytearray(status.Get_count())
        matched.Recv(data)
        return data

    def _read_requests(self, descriptor: int) -> None:
        """Ends with the kernel's end of the pipe, and then stops all ranks."""
        with open(descriptor, "rb") as requests:
            for line in requests:
                if line.endswith(b"\n"):
                    self._to_facets(line)
        self._to_facets(json.dumps({"op": "stop", "id": 0, "ranks": list(range(len(self._places)))}).encode())

    def _leader(self, rank: int) -> int:
        return rank - self._places[rank].rank

    def _to_facets(self, request: bytes) -> None:
        for leader in {self._leader(rank) for rank in json.loads(request)["ranks"]}:
            self._comm.Send(request, leader, _TO_RANK)

    def requests(self) -> Iterator[Message]:
        """Yields this rank's requests, up to the one that stops it."""
        while True:
            encoded = self._receive(_TO_RANK)
            request: Message = json.loads(encoded)
            for rank in request["ranks"]:
                if rank != self.rank and self._leader(rank) == self.rank:
                    self._comm.Send(encoded, rank, _TO_RANK)
            if self.rank in request["ranks"]:
                yield request
            if request["op"] == "stop":
                return

    def report(self, kind: str, number: int, body: object = None) -> None:
        event = {"kind": kind, "id": number, "rank": self.rank, "body": body}
        self._comm.Send(json.dumps(event, default=repr).encode(), self._hub, _TO_HUB)

    def _write_events(self, descriptor: int, mark: bytes) -> None:
        with open(descriptor, "wb") as events:
            for _ in self._places:  # each ends with an empty message
                while event := self._receive(_TO_HUB):
                    events.writelines(protocol.to_lines(mark, bytes(event)))
                    events.flush()
            events.writelines(protocol.to_lines(mark, b'{"kind": "stopped"}'))

    def close(self) -> None:
        self._comm.Send(b"", self._hub, _TO_HUB)
        for thread in self._threads:
            thread.join()
