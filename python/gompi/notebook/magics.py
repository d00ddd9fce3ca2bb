"""The magics %gompi and %%gompi."""

from __future__ import annotations

import argparse
import atexit
import re
import shlex
import sys
import threading
import time
from typing import Any, NoReturn

from IPython.core import magic
from IPython.core.error import UsageError

from . import protocol
from .following import Follower, RankError, show_remarks
from .job import Job
from .protocol import Message
from .views import BackgroundView, View, name_ranks

_POLL_SECONDS = 0.05


class _Parser(argparse.ArgumentParser):
    """Reads the choice of ranks, and whatever else a command adds."""

    def __init__(self, name: str) -> None:
        super().__init__(name, add_help=False)
        self.add_argument("-r", "--ranks", "--rank", action="append", default=[])
        self.add_argument("-f", "--facet", "--facets", action="append", default=[])

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}\n{self.format_usage()}")


def _items(lists: list[str]) -> list[str]:
    return [item.strip() for items in lists for item in items.split(",") if item.strip()]


def _choose(job: Job, args: argparse.Namespace) -> list[int]:
    """Returns ranks of port "all". With facets, the user counts ranks within each of them."""
    names = list(dict.fromkeys(place.facet_name for place in job.places))
    facets = _items(args.facet)
    if unknown := [name for name in facets if name not in names]:
        raise UsageError(f"the job has no facet {unknown[0]!r}; it has {', '.join(names) or 'none'}")
    numbers = {
        rank: place.rank if facets else rank
        for rank, place in enumerate(job.places)
        if not facets or place.facet_name in facets
    }
    wanted: set[int] = set()
    for item in _items(args.ranks):
        match = re.fullmatch(r"(\d+)(?:-(\d+))?", item)
        if not match or not int(match[1]) <= int(match[2] or match[1]) <= max(numbers.values()):
            raise UsageError(f"{item!r} is not a rank from 0 to {max(numbers.values())}, or a range such as 0-3")
        wanted.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    return [rank for rank, number in numbers.items() if not wanted or number in wanted]


def _split_python(args: list[str]) -> tuple[list[str], str]:
    """Takes out --python. Another site has its own interpreter, which only its PATH can find."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--python")
    own, rest = parser.parse_known_args(args)
    elsewhere = any(re.fullmatch(r"invite|--?(site|facet)(=.*)?", arg) for arg in rest)
    return rest, own.python or ("python3" if elsewhere else sys.executable)


@magic.magics_class
class Magics(magic.Magics):
    _job: Job | None = None
    _arguments: list[str] | None = None

    def __init__(self, shell: Any = None, **options: Any) -> None:
        super().__init__(shell, **options)
        self._variables: dict[str, Any] = shell.user_ns
        self._background: list[Follower] = []
        self._cells = 0
        atexit.register(self._end_job)

    @magic.line_cell_magic
    def gompi(self, line: str, cell: str | None = None) -> None:
        """Runs code on the ranks of a gompi job.

        %gompi start [--python PATH] ARGS   start ranks, with gompirun's arguments but no program
        %gompi stop | restart | status
        %%gompi [WHERE] [--background]      run the cell on the ranks
        %gompi push NAME... [WHERE]         copy variables to the ranks
        %gompi pull NAME... [WHERE]         copy them back: a list, unless one rank is chosen
        %gompi wait | interrupt             for cells in the background

        WHERE is --ranks 0,2-3 or --facet NAME. With both, ranks are counted within the facet.
        """
        try:
            words = shlex.split(line, comments=True)
        except ValueError as error:
            raise UsageError(str(error)) from None
        if cell is not None:
            self._run(words, cell)
            return
        with_arguments = {"start": self._start, "push": self._push, "pull": self._pull}
        without = {
            "stop": self._stop,
            "restart": self._restart,
            "status": self._status,
            "wait": self._wait,
            "interrupt": self._interrupt,
        }
        if words and words[0] in with_arguments:
            with_arguments[words[0]](words[1:])
        elif len(words) == 1 and words[0] in without:
            without[words[0]]()
        else:
            raise UsageError(f"%gompi takes one of {', '.join([*with_arguments, *without])}; %gompi? says more")

    def _running(self) -> Job:
        if self._job is None:
            raise UsageError("no job is running: start one with %gompi start -n 2")
        show_remarks(self._job)
        if self._job.ending:
            raise UsageError(f"{self._job.ending}: use %gompi restart")
        return self._job

    def _start(self, args: list[str]) -> None:
        if self._job and not self._job.ending:
            raise UsageError("a job is running already: use %gompi stop or %gompi restart")
        self._arguments, self._background = args, []
        job = self._job = Job(*_split_python(args))
        try:
            while not job.started.wait(_POLL_SECONDS):
                show_remarks(job)
        finally:
            if not job.places:
                self._stop()
        if not job.places:
            raise RankError(f"the ranks did not start: {job.ending}", {})
        self._status()

    def _end_job(self) -> None:
        if self._job:
            self._job.stop()

    def _stop(self) -> None:
        self._interrupt()
        self._end_job()
        if self._job:
            show_remarks(self._job)
        self._job, self._background = None, []

    def _restart(self) -> None:
        if self._arguments is None:
            raise UsageError("no job has been started: use %gompi start")
        self._stop()
        self._start(self._arguments)

    def _status(self) -> None:
        job = self._running()
        for name in dict.fromkeys(place.facet_name for place in job.places):
            own = {rank: place.host for rank, place in enumerate(job.places) if place.facet_name == name}
            print(f"facet {name}: " * bool(name) + f"{name_ranks(own)} on {', '.join(dict.fromkeys(own.values()))}")
        for follower in self._background:
            if ranks := job.pending(follower.request):
                print(f"a cell is in the background on {name_ranks(ranks)}")

    def _submit(self, op: str, ranks: list[int], body: Message, view: View) -> Follower:
        job = self._running()
        while job.is_renewing(ranks):
            time.sleep(_POLL_SECONDS)
        return Follower(job, job.submit(op, ranks, body), view)

    def _run(self, words: list[str], source: str) -> None:
        parser = _Parser("%%gompi")
        parser.add_argument("-b", "--background", action="store_true")
        args = parser.parse_args(words)
        ranks = _choose(self._running(), args)
        self._cells += 1
        body = {"name": f"<gompi cell {self._cells}>", "source": source}
        if not args.background:
            self._submit("run", ranks, body, View(len(ranks) > 1)).in_foreground()
            return
        view = BackgroundView(len(ranks) > 1)
        self._background.append(follower := self._submit("run", ranks, body, view))
        threading.Thread(target=follower.in_background, args=[view], daemon=True).start()

    def _names_and_ranks(self, command: str, words: list[str]) -> tuple[list[str], list[int]]:
        parser = _Parser("%gompi " + command)
        parser.add_argument("names", nargs="+")
        args = parser.parse_intermixed_args(words)
        return _items(args.names), _choose(self._running(), args)

    def _push(self, words: list[str]) -> None:
        names, ranks = self._names_and_ranks("push", words)
        if missing := [name for name in names if name not in self._variables]:
            raise UsageError(f"the notebook has no variable {missing[0]!r}")
        body = {"values": protocol.pack({name: self._variables[name] for name in names})}
        self._submit("push", ranks, body, View(len(ranks) > 1)).in_foreground()

    def _pull(self, words: list[str]) -> None:
        names, ranks = self._names_and_ranks("pull", words)
        follower = self._submit("pull", ranks, {"names": names}, View(len(ranks) > 1))
        follower.in_foreground()
        values = [protocol.unpack(follower.results[rank]["values"]) for rank in ranks]
        for name in names:
            self._variables[name] = [v[name] for v in values] if len(ranks) > 1 else values[0][name]

    def _wait(self) -> None:
        """Raises the first error among the cells in the background. Interrupting it stops them."""
        try:
            while self._background:
                self._background[0].ended.wait()
                follower = self._background.pop(0)
                if isinstance(follower.view, BackgroundView):
                    follower.view.redraw()
                follower.check()
        except KeyboardInterrupt:
            self._interrupt()
            raise

    def _interrupt(self) -> None:
        for follower in self._background:
            if not follower.ended.is_set():
                follower.interrupt()
