"""Follows PyTorch's backward passes and steps, and tells the trainer."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from .. import _job, _library
from . import _ranks
from ._state import Belongings
from ._trainer import Trainer

# Every optimiser that has not been closed, oldest first.
steppers: list[Stepper] = []


def abandon_all() -> None:
    for stepper in steppers:
        stepper.abandon()


_library.resets.append(abandon_all)


class Stepper:
    """The distributed side of one optimiser.

    Its trainer starts in the first step, by when a script has loaded whatever it starts from.
    """

    def __init__(
        self,
        optimizer: torch.optim.Optimizer,
        params: dict[str, Tensor],
        config: dict[str, Any],
        process_set: _ranks.ProcessSet,
        passes: int,
        sums: bool,
        sparse_as_dense: bool,
    ) -> None:
        self.optimizer, self.params, self.config, self.process_set = optimizer, params, config, process_set
        self.passes, self._sums, self._sparse_as_dense = passes, sums, sparse_as_dense
        self.belongings = Belongings(optimizer, params.values())
        self.trainer: Trainer | None = None
        self.is_elastic = False  # elastic.run sees to its failures
        self.total: int | None = None  # of samples, from the sums of a step until its end
        self._passes_seen = [0] * len(params)
        self._ids = {id(p) for p in params.values()}
        for older in [s for s in steppers if s._ids & self._ids]:
            older.close()
        self._hooks = [
            p.register_post_accumulate_grad_hook(functools.partial(self._on_gradient, index, name))
            for index, (name, p) in enumerate(params.items())
        ]
        steppers.append(self)
        _ranks.session.closers.append(self.close)

    def running(self) -> Trainer | None:
        return self.trainer if self.trainer and self.trainer.comm is not None else None

    def make_trainer(self, joins: bool) -> Trainer:
        if self not in steppers:
            raise _library.Error("this optimiser has been closed, or replaced by another of the same parameters")
        if self.trainer is None or (joins and not self.trainer.joins):
            self.discard()
            self.trainer = Trainer(self.process_set.comm, self.params, self.belongings, self.config | {"Join": joins})
        return self.trainer

    def start(self) -> Trainer:
        if trainer := self.running():
            return trainer
        if _job.place().optional and _ranks.size() == sum(p.optional for p in _ranks.session.places):
            raise _library.Error("an optional facet can train only in a function under elastic.run")
        trainer = self.make_trainer(joins=False)
        self.process_set.comm.Barrier()  # unlike the trainer's start, a notebook can interrupt this
        self.forget_step()
        trainer.run()
        return trainer

    def forget_step(self) -> None:
        self.total, self._passes_seen = None, [0] * len(self.params)

    @contextlib.contextmanager
    def failing(self) -> Iterator[None]:
        """Stops a trainer that has failed, so that the other ranks do not wait for it."""
        try:
            yield
        except _library.NotFiniteError:
            raise
        except _library.Error:
            if not self.is_elastic:
                self.abandon()
            raise

    def _on_gradient(self, index: int, name: str, param: Tensor) -> None:
        if (trainer := self.running()) is None:
            return
        self.end_step()  # a loss scaler may have skipped it
        self._passes_seen[index] += 1
        if index in trainer.lent:
            raise AssertionError(
                f'the gradient of "{name}" was computed more than backward_passes_per_step ({self.passes}) '
                "times before step(): raise that argument to add up several passes"
            )
        if self._passes_seen[index] >= self.passes:
            trainer.ready(index, self._gradient(name, param))

    def _gradient(self, name: str, param: Tensor) -> Tensor:
        grad = param.grad
        if grad is None:
            grad = param.grad = torch.zeros_like(param)
        elif grad.layout is not torch.strided:
            if not self._sparse_as_dense:
                raise ValueError(f'the gradient of "{name}" is sparse: pass sparse_as_dense=True')
            grad = param.grad = grad.to_dense()
        return grad

    def synchronize(self, samples: int) -> int:
        if self.total is not None:
            return self.total
        self._check_for_strangers()
        trainer = self.start()
        for index, (name, param) in enumerate(self.params.items()):
            if index not in trainer.lent:
                trainer.ready(index, self._gradient(name, param))
        self.forget_step()
        with self.failing():
            self.total = trainer.synchronize(samples)
        for name, param in self.params.items() if self._sums else ():
            self._gradient(name, param).detach().mul_(self.total)
        return self.total

    def _check_for_strangers(self) -> None:
        for group in self.optimizer.param_groups:
            for param in group["params"]:
                if id(param) not in self._ids and param.grad is not None:
                    raise _library.Error(
                        "a parameter has been unfrozen or added since DistributedOptimizer was called, "
                        "and would not be averaged: call DistributedOptimizer again"
                    )

    def end_step(self) -> None:
        if self.total is not None and (trainer := self.running()):
            self.total = None
            trainer.steps += 1
            with self.failing():
                trainer.call("step")

    def between_steps(self, request: str) -> None:
        trainer = self.start()
        self.end_step()
        with self.failing():
            trainer.call(request)

    def abandon(self) -> None:
        self.forget_step()
        if trainer := self.running():
            trainer.leave("abandon")

    def finish(self) -> None:
        self.end_step()
        while trainer := self.running():
            trainer.leave("finish")

    def discard(self) -> None:
        self.finish()
        if self.trainer:
            self.trainer.call("free")
            self.trainer = None

    def close(self) -> None:
        if self in steppers:
            self.discard()
            steppers.remove(self)
            for hook in self._hooks:
                hook.remove()
        if self.close in _ranks.session.closers:
            _ranks.session.closers.remove(self.close)
