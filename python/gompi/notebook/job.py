"""The kernel's side of a job."""

from __future__ import annotations

import concurrent.futures
import contextlib
import itertools
import json
import os
import queue
import secrets
import subprocess
import sys
import threading
from collections.abc import Iterable
from typing import IO

from .._job import Place
from .._library import Error
from . import protocol
from .protocol import Message

_RANKS_STOP_SECONDS = 10
_EXIT_SECONDS = 120  # for interpreters to exit, and gompirun to collect files
_SIGNAL_SECONDS = 30


class Request:
    """Something that ranks have been asked to do. Its events come in a queue, which ends with None."""

    def __init__(self, number: int, op: str, ranks: list[int]) -> None:
        self.id, self.op, self.ranks = number, op, ranks
        self.pending = set(ranks)
        self.events: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self.finished = threading.Event()


class Job:
    """A running gompirun."""

    def __init__(self, args: list[str], python: str) -> None:
        self.places: list[Place] = []  # once the ranks are ready
        self.ending: str | None = None
        self.remarks: queue.SimpleQueue[Message] = queue.SimpleQueue()  # output that belongs to no open request
        self.started = threading.Event()
        self._stopped = threading.Event()  # no rank is in a cell any more
        self._mark = "gompi-" + secrets.token_hex(8)
        self._numbers = itertools.count(1)
        self._lock = threading.Lock()  # guards _open, its requests' pending, and ending
        self._open: dict[int, Request] = {}
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        process: concurrent.futures.Future[subprocess.Popen[bytes]] = concurrent.futures.Future()
        self._reader = threading.Thread(target=self._run, args=[[*args, python, "-m", "gompi.worker"], process])
        self._reader.daemon = True
        self._reader.start()
        self._process = process.result()

    def _run(self, args: list[str], result: concurrent.futures.Future[subprocess.Popen[bytes]]) -> None:
        """Lasts as long as gompirun, which is tethered to the thread that starts it."""
        path = os.pathsep.join([os.path.dirname(sys.executable), os.environ.get("PATH", os.defpath)])
        try:
            process = subprocess.Popen(
                [sys.executable, "-m", "gompi.notebook.tether", str(os.getpid()), *args],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=os.environ | {protocol.MARK_VARIABLE: self._mark, "PATH": path},
                start_new_session=True,  # an interrupt of the kernel is for one cell
            )
        except (OSError, ValueError) as error:
            result.set_exception(error)
            return
        result.set_result(process)
        assert process.stdin and process.stdout and process.stderr
        threading.Thread(target=self._write, args=[process.stdin], daemon=True).start()
        errors = threading.Thread(target=self._read, args=[process.stderr, "stderr"], daemon=True)
        errors.start()
        self._read(process.stdout, "stdout")
        errors.join()
        self._end(f"the job has ended with status {process.wait()}")

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(BrokenPipeError), pipe:  # _run reports the end
            while line := self._outbox.get():
                pipe.write(line)
                pipe.flush()

    def _read(self, pipe: IO[bytes], name: str) -> None:
        pieces: list[bytes] = []
        with pipe:
            for line in pipe:
                if (piece := protocol.from_line(self._mark.encode(), line)) is None:
                    self.remarks.put({"kind": name, "rank": None, "body": line.decode(errors="replace")})
                    continue
                pieces.append(piece[0])
                if piece[1]:
                    with contextlib.suppress(json.JSONDecodeError):  # the hub died in the middle of it
                        self._dispatch(json.loads(b"".join(pieces)))
                    pieces.clear()

    def _dispatch(self, event: Message) -> None:
        if event["kind"] == "stopped":
            self._stopped.set()
            return
        if event["kind"] == "ready":
            self.places = [Place(**place) for place in event["body"]]
            self.started.set()
            return
        with self._lock:
            if (request := self._open.get(event["id"])) is None:
                self.remarks.put(event)
                return
            request.events.put(event)
            if event["kind"] == "done":
                request.pending.discard(event["rank"])
                if not request.pending:
                    self._close(request)

    def _close(self, request: Request) -> None:
        del self._open[request.id]
        request.events.put(None)
        request.finished.set()

    def _end(self, ending: str) -> None:
        with self._lock:
            self.ending = ending
            for request in list(self._open.values()):
                self._close(request)
        self._outbox.put(None)
        self.started.set()
        self._stopped.set()

    def _send(self, op: str, number: int, ranks: Iterable[int], body: Message | None = None) -> None:
        self._outbox.put(json.dumps({"op": op, "id": number, "ranks": list(ranks), "body": body}).encode() + b"\n")

    def submit(self, op: str, ranks: list[int], body: Message | None = None) -> Request:
        with self._lock:
            if self.ending:
                raise Error(f"{self.ending}: use %gompi restart")
            request = Request(next(self._numbers), op, ranks)
            self._open[request.id] = request
            self._send(op, request.id, ranks, body)
        return request

    def pending(self, request: Request) -> list[int]:
        with self._lock:
            return sorted(request.pending)

    def signal(self, op: str, request: Request) -> None:
        """Sends interrupt or revoke to the ranks that have not finished a request."""
        if ranks := self.pending(request):
            self._send(op, request.id, ranks)

    def renew(self) -> None:
        """Has every rank replace its communicators, once it has finished what it has been given."""
        with contextlib.suppress(Error):  # the next request says that the job has ended
            self.submit("renew", list(range(len(self.places))))

    def is_renewing(self, ranks: list[int]) -> bool:
        """Says whether one of the ranks, or an idle one, would still lose a message on the new communicators."""
        with self._lock:
            busy = {rank for r in self._open.values() if r.op != "renew" for rank in r.pending} - set(ranks)
            return any(r.pending - busy for r in self._open.values() if r.op == "renew")

    def stop(self) -> None:
        """Asks the ranks to end, then tells gompirun to end them, and at last kills it."""
        self._outbox.put(None)
        # Counting leaves out time for which this host was suspended.
        if self.places and any(self._stopped.wait(1) for _ in range(_RANKS_STOP_SECONDS)):
            self._reader.join(_EXIT_SECONDS)
        self._process.terminate()
        self._reader.join(_SIGNAL_SECONDS)
        self._process.kill()
        self._reader.join()
