"""Sends a rank's output to the kernel as it is printed."""

from __future__ import annotations

import codecs
import contextlib
import faulthandler
import fcntl
import io
import os
import select
import sys
import threading
import time
from collections.abc import Callable

# C code that prints while it holds Python's lock must not fill a pipe that only Python empties.
_PIPE_BYTES = 1 << 20
_F_SETPIPE_SZ = 1031
_BATCH_SECONDS = 0.02
# print writes a line in pieces, between which other ranks' lines must not come.
# So an unfinished line waits this long for the rest.
_UNFINISHED_SECONDS = 0.5


class _Stream:
    """Takes over a descriptor, so that C libraries and child processes are heard too."""

    def __init__(self, name: str, descriptor: int) -> None:
        self.name, self.descriptor, self.original = name, descriptor, os.dup(descriptor)
        self._reader, writer = os.pipe()
        with contextlib.suppress(OSError):  # over the user's quota
            fcntl.fcntl(writer, _F_SETPIPE_SZ, _PIPE_BYTES)
        os.set_blocking(self._reader, False)
        os.dup2(writer, descriptor)
        os.close(writer)
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self.unfinished, self._unfinished_since = "", 0.0
        raw = io.FileIO(descriptor, "w", closefd=False)
        setattr(sys, name, io.TextIOWrapper(raw, "utf-8", "backslashreplace", write_through=True))

    def fileno(self) -> int:
        return self._reader

    def take(self, whole_lines: bool) -> str:
        text = self.unfinished
        with contextlib.suppress(BlockingIOError):
            text += self._decoder.decode(os.read(self._reader, _PIPE_BYTES))
        end = max(text.rfind("\n"), text.rfind("\r")) + 1
        if end or not self.unfinished:
            self._unfinished_since = time.monotonic()
        if not whole_lines or time.monotonic() > self._unfinished_since + _UNFINISHED_SECONDS:
            end = len(text)
        self.unfinished = text[end:]
        return text[:end]


class Output:
    """Keeps printed text and other events in their order."""

    def __init__(self, report: Callable[[str, int, object], None]) -> None:
        self.request = 0  # the one that output belongs to
        self._report = report
        self._lock = threading.RLock()
        self._is_open = True
        self._streams = [_Stream("stdout", 1), _Stream("stderr", 2)]
        faulthandler.enable(self._streams[1].original)  # a crash leaves nobody to empty the pipes
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), 0)
        threading.Thread(target=self._pump, daemon=True).start()

    def _pump(self) -> None:
        waiting = select.poll()
        for stream in self._streams:
            waiting.register(stream, select.POLLIN)
        while self._is_open:
            waiting.poll(0 if any(stream.unfinished for stream in self._streams) else None)
            self._flush(whole_lines=True)
            time.sleep(_BATCH_SECONDS)

    def _flush(self, whole_lines: bool = False) -> None:
        with self._lock:
            for stream in self._streams:
                if self._is_open and (text := stream.take(whole_lines)):
                    self._report(stream.name, self.request, text)

    def send(self, kind: str, body: object = None) -> None:
        with self._lock:
            self._flush()
            self._report(kind, self.request, body)

    def close(self) -> None:
        with self._lock:
            self._flush()
            self._is_open = False
            for stream in self._streams:
                os.dup2(stream.original, stream.descriptor)
