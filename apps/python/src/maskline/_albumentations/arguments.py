"""Reads a transform's arguments, and refuses any that nothing has read."""

from __future__ import annotations

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

from .._errors import MasklineError, bad_option, describe
from .nodes import Node

Range = list[float]


class Arguments:
    """A name such as "fill|value" lists what releases have called one argument. Defaults are those of 2.0."""

    def __init__(self, node: Node, values: Mapping[str, Any] | None = None) -> None:
        self.node = node
        self._unread = dict(node.arguments if values is None else values)
        self.skip("always_apply")

    def _find(self, names: str, default: Any) -> tuple[str, Any]:
        found = [(name, self._unread.pop(name, None)) for name in names.split("|")]
        name, value = next(((name, value) for name, value in found if value is not None), (found[0][0], default))
        # Some releases hold enums.
        return name, getattr(value, "value", value)

    def has(self, name: str) -> bool:
        return self._unread.get(name) is not None

    def take(self, names: str, default: Any = None) -> Any:
        return self._find(names, default)[1]

    def skip(self, names: str) -> None:
        """For arguments that change no result."""
        self._find(names, None)

    def choice(self, names: str, allowed: tuple[Any, ...], way_out: str) -> Any:
        """The first allowed value is the default."""
        name, value = self._find(names, allowed[0])
        if value not in allowed:
            raise self.node.refusal(f"{name}={describe(value)} has no counterpart; {way_out}")
        return value

    def number(self, names: str, default: float | None = None) -> float:
        return self.to_number(*self._find(names, default))

    def numbers(self, names: str, count: int | None = None, default: Any = None) -> list[float]:
        return self.to_numbers(*self._find(names, default), count)

    def range(self, names: str, default: Any, *, low: float | None = None) -> Range:
        """One number is the upper end, from `low` or else from its negative."""
        name, value = self._find(names, default)
        if isinstance(value, Real):
            value = (-value if low is None else low, value)
        return sorted(self.to_numbers(name, value, 2))

    def color(self, names: str) -> int | list[int]:
        levels = [round(level) for level in self.numbers(names, 3, default=0)]
        return levels[0] if len(set(levels)) == 1 else levels

    def to_number(self, name: str, value: Any) -> float:
        if not isinstance(value, Real) or not math.isfinite(value):
            raise self.bad(name, "a number", value)
        # Plain numbers, also from NumPy's, and without the float error of their sums.
        number = round(float(value), 12)
        return int(number) if number.is_integer() else number

    def to_numbers(self, name: str, value: Any, count: int | None) -> list[float]:
        """One number stands for all."""
        values = [value] * (count or 1) if isinstance(value, Real) else value
        if not isinstance(values, list | tuple) or not values or len(values) != (count or len(values)):
            raise self.bad(name, f"a number or a list of {count or 'them'}", value)
        return [self.to_number(name, one) for one in values]

    def bad(self, name: str, expected: str, value: object) -> MasklineError:
        return bad_option(f"from_albumentations: {self.node}: {name}", expected, value)

    def expect_all_read(self) -> None:
        for name, value in self._unread.items():
            if value is not None:
                raise self.node.refusal(f"the argument {name}={describe(value)} is unknown here; leave it out")
