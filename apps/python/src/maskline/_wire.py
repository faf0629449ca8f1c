"""A message is two little-endian uint64 lengths, then that many bytes of JSON and of payload."""

from __future__ import annotations

import io
import json
import math
import os
import struct
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from ._errors import MasklineError, describe
from ._segments import Segments

PREFIX = struct.Struct("<QQ")
LONGEST_HEADER = 1 << 30

Arrays = dict[str, NDArray[Any]]


def encode(value: object) -> str:
    try:
        return json.dumps(value, default=_as_json, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise MasklineError("BAD_OPTION", f"options and states must be JSON: {error}") from error


def _as_json(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, range):
        return list(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a value is {describe(value)}")


def write_message(stream: IO[bytes], header: str, payload: NDArray[Any] | None) -> None:
    text = header.encode()
    data = memoryview(b"") if payload is None else _bytes_of(payload)
    for rest in (memoryview(PREFIX.pack(len(text), len(data)) + text), data):
        while rest:
            rest = rest[stream.write(rest) :]


def read_message(stream: io.FileIO, segments: Segments | None) -> tuple[dict[str, Any], Arrays]:
    """A tensor with a `start` lies in the header's segment. The others make up the payload, in order."""
    header_bytes, _ = PREFIX.unpack(_read(stream, (PREFIX.size,), "uint8").data)
    if header_bytes > LONGEST_HEADER:
        raise EOFError("something else wrote to the loader's pipe")
    header = json.loads(_read(stream, (header_bytes,), "uint8").tobytes())
    tensors = header.get("tensors", [])
    arrays = {one["name"]: _read(stream, one["dims"], one["type"]) for one in tensors if "start" not in one}
    shared = [one for one in tensors if "start" in one]
    if shared and segments:
        memory = segments.lend(header["segment"], max(map(_end_of, shared)))
        for one in shared:
            arrays[one["name"]] = memory[one["start"] : _end_of(one)].view(one["type"]).reshape(one["dims"])
    return header, arrays


def _end_of(tensor: dict[str, Any]) -> int:
    return int(tensor["start"] + math.prod(tensor["dims"]) * np.dtype(tensor["type"]).itemsize)


def _read(stream: io.FileIO, shape: tuple[int, ...], dtype: str) -> NDArray[Any]:
    array = np.empty(shape, dtype)
    rest = _bytes_of(array)
    while rest:
        count = stream.readinto(rest)
        if not count:
            raise EOFError("its pipe ended")
        rest = rest[count:]
    return array


def _bytes_of(array: NDArray[Any]) -> memoryview:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
