"""State as bytes that can be loaded without running code, from a file or another site."""

from __future__ import annotations

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch


def _plain(value: Any, path: str) -> Any:
    if isinstance(value, torch.Tensor):
        return value.detach()
    if isinstance(value, np.generic):
        return value.item()
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, Mapping):
        return {_plain(key, path): _plain(item, f"{path}[{key!r}]") for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        items = [_plain(item, f"{path}[{i}]") for i, item in enumerate(value)]
        return items if isinstance(value, list) else tuple(items)
    raise TypeError(
        f"{path} is a {type(value).__name__}, which cannot be saved: use tensors, numbers, strings, "
        "lists and dicts of them, or an object with state_dict and load_state_dict"
    )


def encode(state: Mapping[str, Any]) -> bytes:
    stream = io.BytesIO()
    torch.save(_plain(state, "state"), stream)
    return stream.getvalue()


def decode(encoded: bytes) -> dict[str, Any]:
    state: dict[str, Any] = torch.load(io.BytesIO(encoded), map_location="cpu", weights_only=True)
    return state
