"""Refuses arguments of a wrong type by their Python names. Node checks the values of those that it is sent."""

from __future__ import annotations

import json
import math
import os
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ._errors import MasklineError, bad_option
from ._wire import encode

Path = str | os.PathLike[str]

LONGEST_PATH = 4096
LONGEST_NAME = 255


class Kind(NamedTuple):
    expected: str
    fits: Callable[[Any], bool]


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and -math.inf < value < math.inf


def _is_integer(value: Any) -> bool:
    return _is_number(value) and value == int(value)


def integer(least: int, most: int) -> Kind:
    return Kind(f"an integer from {least} to {most}", lambda value: _is_integer(value) and least <= value <= most)


def one_of(*choices: str) -> Kind:
    return Kind(f"one of {', '.join(map(repr, choices))}", lambda value: isinstance(value, str) and value in choices)


PATH = Kind("a path", lambda value: isinstance(value, str) and len(value) <= LONGEST_PATH and "\0" not in value)
NAME = Kind("a name, as a string", lambda value: isinstance(value, str) and len(value) <= LONGEST_NAME)
FLAG = Kind("True or False", lambda value: isinstance(value, int) and value in (0, 1))
NUMBER = Kind("a finite number", _is_number)
SHARE = Kind("a number from 0 to 1", lambda value: _is_number(value) and 0 <= value <= 1)
INTEGER = Kind("an integer", _is_integer)
BYTES = Kind("a positive number of bytes, or None", lambda value: _is_number(value) and value >= 1)
SECONDS = Kind("a positive number of seconds, or None", lambda value: isinstance(value, int | float) and value > 0)
LABELS = one_of("index", "from-one", "id")


def checked(name: str, value: Any, kind: Kind) -> Any:
    """The value as a plain Python one: paths become strings, and NumPy's and torch's scalars numbers."""
    plain = value
    if isinstance(value, os.PathLike):
        plain = os.fspath(value)
    elif getattr(value, "ndim", None) == 0:
        plain = value.item()
    if not kind.fits(plain):
        raise bad_option(name, kind.expected, value)
    return bool(plain) if kind is FLAG else plain


def optional(name: str, value: Any, kind: Kind) -> Any:
    return None if value is None else checked(name, value, kind)


def optional_integer(name: str, value: Any, least: int, most: int) -> int | None:
    return None if value is None else int(checked(name, value, integer(least, most)))


def per_channel(name: str, value: Any) -> list[float]:
    try:
        red, green, blue = map(float, value)
    except (TypeError, ValueError):
        raise bad_option(name, "three numbers, for red, green and blue", value) from None
    return [red, green, blue]


def json_object(name: str, value: Any) -> dict[str, Any]:
    """A deep copy, since a loader may send it again later."""
    try:
        copied = dict(value or {})
    except (TypeError, ValueError):
        raise bad_option(name, "a dict", value) from None
    try:
        return dict(json.loads(encode(copied)))
    except MasklineError as error:
        raise MasklineError("BAD_OPTION", f"{name} must be JSON: {error.__cause__}") from None


def with_camel_keys(options: dict[str, Any]) -> dict[str, Any]:
    """For built-in options, whose names have no underscore. Where both spellings are given, the exact one wins."""
    renamed = {re.sub(r"(?<=[a-z\d])_([a-z])", lambda match: match[1].upper(), key): key for key in options}
    return {name: options[name if name in options else key] for name, key in renamed.items()}


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
