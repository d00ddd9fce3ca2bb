"""Follows a request to its end: shows its output, stops it, and explains its failure."""

from __future__ import annotations

import collections
import queue
import threading
import time

from .._library import Error
from .job import Job, Request
from .protocol import Message
from .views import BackgroundView, View, name_ranks

_TICK_SECONDS = 0.1
# Ranks that have not ended this long after an interrupt, or another's error, may be blocked in MPI.
_AFTER_INTERRUPT_SECONDS, _AFTER_ERROR_SECONDS = 1, 3
_GIVE_UP_SECONDS = 10


class RankError(Error):
    """A cell raised an exception on some ranks. tracebacks holds them by rank."""

    def __init__(self, text: str, tracebacks: dict[int, str]) -> None:
        super().__init__(text)
        self.tracebacks = tracebacks

    def _render_traceback_(self) -> list[str]:
        """Tells IPython to leave out the kernel's own frames."""
        return str(self).splitlines()


def show_remarks(job: Job) -> None:
    view = View(labels=True)
    while not job.remarks.empty():
        view.show(job.remarks.get())


class Follower:
    def __init__(self, job: Job, request: Request, view: View) -> None:
        self.job, self.request, self.view = job, request, view
        self.results: dict[int, Message] = {}
        self.ended = threading.Event()
        self._tracebacks: dict[int, str] = {}
        self._stopped: list[int] = []  # whose failures only follow from the interrupt or the first errors
        self._revoke_at: float | None = None
        self._is_cut_short = self._was_interrupted = False

    def interrupt(self) -> None:
        self._is_cut_short = self._was_interrupted = True
        self.job.signal("interrupt", self.request)
        self._revoke_at = time.monotonic() + _AFTER_INTERRUPT_SECONDS

    def _advance(self) -> None:
        if self._revoke_at is not None and time.monotonic() > self._revoke_at:
            self._revoke_at, self._is_cut_short = time.monotonic() + _AFTER_ERROR_SECONDS, True
            self.job.signal("revoke", self.request)
        self.view.refresh()
        try:
            event = self.request.events.get(timeout=_TICK_SECONDS)
        except queue.Empty:
            return
        if event is None:
            self._conclude()
        elif event["kind"] != "done":
            self.view.show(event)
        elif "error" not in event["body"]:
            self.results[event["rank"]] = event["body"]
        elif self._is_cut_short and (self._was_interrupted or "revoked" in event["body"]["error"].lower()):
            self._stopped.append(event["rank"])
        else:
            self._tracebacks[event["rank"]] = event["body"]["error"]
            self._revoke_at = self._revoke_at or time.monotonic() + _AFTER_ERROR_SECONDS

    def _conclude(self) -> None:
        # Ranks that did not all finish may have left a collective half done.
        if self.request.op == "run" and (self._is_cut_short or (self._tracebacks and len(self.request.ranks) > 1)):
            self.job.renew()
        self.ended.set()

    def follow(self, seconds: float = float("inf")) -> None:
        deadline = time.monotonic() + seconds
        while not self.ended.is_set() and time.monotonic() < deadline:
            if not isinstance(self.view, BackgroundView):
                show_remarks(self.job)
            self._advance()

    def in_foreground(self) -> None:
        try:
            self.follow()
        except KeyboardInterrupt:
            self.interrupt()
            try:
                self.follow(_GIVE_UP_SECONDS)
            finally:
                self._leave_behind()
            raise KeyboardInterrupt from None
        show_remarks(self.job)
        self.check()

    def _leave_behind(self) -> None:
        if ranks := self.job.pending(self.request):
            self.view.write("stderr", f"{name_ranks(ranks)} did not stop yet; %gompi restart ends them\n")
        if not self.ended.is_set():
            threading.Thread(target=self.follow, daemon=True).start()

    def in_background(self, view: BackgroundView) -> None:
        self.follow()
        failure = "interrupted" if self._was_interrupted else self._failure()
        view.write("stdout", f"\n{failure}" if failure else "")
        view.redraw()

    def _failure(self) -> str:
        alike = collections.defaultdict(list)
        for rank, traceback in sorted(self._tracebacks.items()):
            alike[traceback].append(rank)
        parts = [f"{self._describe(ranks)} failed:\n{traceback}" for traceback, ranks in alike.items()]
        if self._stopped and parts:
            parts.append(f"{name_ranks(self._stopped)} then could not go on with an MPI call")
        if self.job.pending(self.request):
            parts.append(f"{self.job.ending}: use %gompi restart")
        return "\n".join(parts)

    def _describe(self, ranks: list[int]) -> str:
        if len(ranks) > 1:
            return name_ranks(ranks)
        place = self.job.places[ranks[0]]
        facet = f"rank {place.rank} of facet {place.facet_name}, " if place.facet_name else ""
        return f"rank {ranks[0]} ({facet}on {place.host})"

    def check(self) -> None:
        if failure := self._failure():
            raise RankError(failure, self._tracebacks)
