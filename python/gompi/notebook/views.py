"""Shows the ranks' output in the notebook."""

from __future__ import annotations

import collections
import html
import itertools
import sys
import threading
import time
from collections.abc import Iterable

from IPython.display import DisplayHandle, display

from .protocol import Message


def name_ranks(ranks: Iterable[int]) -> str:
    """Returns words such as "ranks 0-3, 6"."""
    ordered, spans = sorted(ranks), []
    for _, run in itertools.groupby(enumerate(ordered), lambda pair: pair[1] - pair[0]):
        first, *rest = (rank for _, rank in run)
        spans.append(f"{first}-{rest[-1]}" if rest else str(first))
    return ("rank " if len(ordered) == 1 else "ranks ") + ", ".join(spans)


class View:
    """Prints output under the cell that is running. With labels, each line begins with its rank."""

    def __init__(self, labels: bool) -> None:
        self._labels = labels
        self._unfinished: tuple[int | None, str] | None = None  # who is in the middle of a line

    def show(self, event: Message) -> None:
        kind, rank, body = event["kind"], event["rank"], event["body"]
        if kind != "display":
            self._text(kind, rank, body)
        elif len(body) == 1:
            self._text("stdout", rank, body["text/plain"] + "\n")
        else:
            self._text("stdout", rank, "\n" if self._labels else "")
            self.picture(body)

    def _text(self, stream: str, rank: int | None, text: str) -> None:
        if self._unfinished and self._unfinished != (rank, stream):
            self.write(self._unfinished[1], "\n")
            self._unfinished = None
        label, lines = f"[{rank}] " if self._labels and rank is not None else "", []
        for line in text.splitlines(keepends=True):
            lines.append(line if self._unfinished else label + line)
            self._unfinished = None if line.endswith(("\n", "\r")) else (rank, stream)
        self.write(stream, "".join(lines))

    def write(self, stream: str, text: str) -> None:
        (sys.stderr if stream == "stderr" else sys.stdout).write(text)

    def picture(self, forms: Message) -> None:
        display(forms, raw=True)

    def refresh(self) -> None:
        """Is called often while the cell runs."""


class BackgroundView(View):
    """Redraws one display, which stays under its own cell while others run. It keeps the latest output."""

    _MOST_LINES, _MOST_PICTURES = 1000, 20
    _REDRAW_SECONDS = 0.25

    def __init__(self, labels: bool) -> None:
        super().__init__(labels)
        self._lock = threading.Lock()
        self._text_so_far = ""
        self._pictures: collections.deque[str] = collections.deque(maxlen=self._MOST_PICTURES)
        self._is_stale, self._drawn = False, 0.0
        self._handle = DisplayHandle()
        self._handle.display({"text/plain": "running in the background"}, raw=True)

    def write(self, stream: str, text: str) -> None:
        lines = (self._text_so_far + text).replace("\r\n", "\n").split("\n")[-self._MOST_LINES :]
        # A progress bar draws its line again after each carriage return.
        self._text_so_far = "\n".join(line[line.rfind("\r", 0, -1) + 1 :] for line in lines)
        self._is_stale = True

    def picture(self, forms: Message) -> None:
        if form := next((f for f in ("image/png", "image/jpeg") if f in forms), None):
            markup = f'<img src="data:{form};base64,{html.escape(forms[form])}">'
        else:
            markup = forms.get("text/html") or forms.get("image/svg+xml") or html.escape(forms["text/plain"])
        with self._lock:
            self._pictures.append(markup)
        self._is_stale = True

    def refresh(self) -> None:
        if self._is_stale and time.monotonic() > self._drawn + self._REDRAW_SECONDS:
            self.redraw()

    def redraw(self) -> None:
        with self._lock:
            self._is_stale, self._drawn, text = False, time.monotonic(), self._text_so_far
            markup = f"<pre>{html.escape(text)}</pre>{''.join(self._pictures)}"
            self._handle.update({"text/plain": text, "text/html": markup}, raw=True)
