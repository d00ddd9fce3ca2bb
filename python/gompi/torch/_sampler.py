"""Binds train.Sampler."""

from __future__ import annotations

import contextlib
import weakref

from .. import _library
from . import _ranks


def _free(number: int) -> None:
    with contextlib.suppress(_library.Error):  # in a forked child
        _library.call("free", id=number)


class Sampler:
    """Shuffles a data set anew in each epoch, cuts it into global batches, and shares each among the ranks.

    A global batch depends only on the seed and the step, so the number of ranks may change at any step.
    """

    def __init__(self, samples: int, batch_size: int, seed: int = 0) -> None:
        self.steps_per_epoch: int
        self._id, self.steps_per_epoch = _library.call("new_sampler", samples=samples, batch=batch_size, seed=seed)
        weakref.finalize(self, _free, self._id)

    def batch(self, step: int, rank: int | None = None, size: int | None = None) -> list[int]:
        """Returns a rank's samples for a step, counted from 0 through all epochs. A share may be empty."""
        rank, size = _ranks.rank() if rank is None else rank, _ranks.size() if size is None else size
        return list(_library.call("batch", id=self._id, step=step, rank=rank, ranks=size))
