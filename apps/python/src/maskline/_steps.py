"""What the functions of `maskline.transforms` take and give."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

Step = dict[str, Any]
"""One step of a pipeline as data: its name under "use", and its options by their TypeScript names."""

Range = tuple[float, float] | list[float]
Size = int | Mapping[Literal["width", "height"], int]
Color = float | Sequence[float]


class _Moments(TypedDict):
    mean: Sequence[float]
    std: Sequence[float]
    scale: Literal["0-1", "0-255"]


class Statistics(_Moments, total=False):
    order: Literal["rgb", "bgr"]


def step(use: str, /, **options: Any) -> Step:
    return {"use": use, **{name: value for name, value in options.items() if value is not None}}
