"""Writes records as JSON, one at a time. What they mean, and whether it is sound, is for Node to say."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import MasklineError, bad_option, describe
from ._records_images import store_image, to_array
from ._spool import RECORDS, Spool

KEYS = ("image_id", "width", "height", "boxes", "labels", "masks", "keypoints", "crowd", "annotation_ids")


def write_records(records: Any, spool: Spool, *, folder: str, options: Mapping[str, Any]) -> None:
    """`folder` is where relative paths start, and `options` are those that Node will get."""
    lists = [options.get("fields"), options.get("imageFields")]
    wanted = [*KEYS, *(name for names in lists if isinstance(names, list) for name in names)]
    with open(spool.folder / RECORDS, "w", encoding="ascii") as file:
        file.write("[")
        for index, record in enumerate(_rows_of(records)):
            try:
                cells = _cells_of(record)
                image, orientation = store_image(cells["image"], spool, folder=folder, exif=options.get("exif", "auto"))
                # Node reports the keys that nothing reads, and needs no value for that.
                sent = {key: _sendable(key, value) if key in wanted else None for key, value in cells.items()}
                entry = {"record": {**sent, "image": image}, **({"orientation": orientation} if orientation else {})}
                text = json.dumps(entry, default=_as_json, separators=(",", ":"))
            except (TypeError, ValueError) as error:
                if options["onError"] != "skip":
                    raise MasklineError("BAD_RECORD", f"record {index}: {error}", "data") from error
                text = json.dumps({"record": {}, "fault": str(error)})
            file.write(f"{',' if index else ''}\n{text}")
        file.write("]")


def _rows_of(records: Any) -> Iterable[Any]:
    if hasattr(records, "itertuples"):
        # A DataFrame's own iterator gives its column names.
        return (dict(zip(records.columns, row, strict=True)) for row in records.itertuples(index=False, name=None))
    is_iterable = hasattr(records, "__iter__") or hasattr(records, "__getitem__")
    if not is_iterable or isinstance(records, str | bytes | Mapping):
        raise bad_option("records", "an iterable of dicts, one for each image", records)
    rows: Iterable[Any] = records
    return rows


def _cells_of(record: Any) -> dict[str, Any]:
    if not hasattr(record, "items"):
        raise ValueError(f"a record must be a dict, but is {describe(record)}")
    cells = {str(key): value for key, value in record.items()}
    if "image" not in cells:
        raise ValueError(f"the key 'image' is missing; the keys are {', '.join(map(repr, list(cells)[:12]))}")
    return cells


def _sendable(key: str, value: Any) -> Any:
    dimensions = getattr(value, "ndim", 0)
    if key != "masks" or not (dimensions or isinstance(value, list | tuple)):
        return value
    # Its rows would pass for polygons.
    if dimensions == 2 and (array := to_array(value)).size and array.dtype != object and _is_binary(array):
        raise ValueError(f"masks must have one mask for each instance, as [N,H,W], but is {list(array.shape)}")
    return [_sendable_mask(mask) for mask in value]


def _sendable_mask(mask: Any) -> Any:
    """A bitmap becomes runs, which take far less text. Polygons and RLE stay as they are."""
    if isinstance(mask, Mapping):
        return {key: value.decode("latin-1") if isinstance(value, bytes) else value for key, value in mask.items()}
    if isinstance(mask, list | tuple):
        return _runs_of(np.array(mask)) if _is_bitmap_as_lists(mask) else mask
    if not hasattr(mask, "__array__") and not hasattr(mask, "__array_interface__"):
        return mask
    array = to_array(mask)
    if array.dtype == object and array.ndim == 1:
        return _sendable_mask(list(array))
    if array.ndim == 3 and 1 in array.shape:
        array = array.squeeze(array.shape.index(1))
    is_polygon = array.ndim < 2 or array.shape[-1] == 2 or (array.ndim == 2 and len(array) == 1)
    if is_polygon and array.dtype != bool:
        return array
    if array.ndim == 2 and _is_binary(array):
        return _runs_of(array)
    reason = "a mask's array must be [H,W] and hold only 0 and 1, or 0 and 255"
    raise ValueError(f"{reason}, but one has the shape {list(array.shape)} and the values {describe(_levels(array))}")


def _levels(array: NDArray[Any]) -> list[Any]:
    return list(np.unique(array)[:8].tolist())


def _is_binary(array: NDArray[Any]) -> bool:
    return array.dtype == bool or any(np.count_nonzero(array) == np.count_nonzero(array == on) for on in (1, 255))


def _is_bitmap_as_lists(rows: list[Any] | tuple[Any, ...]) -> bool:
    """As Arrow gives it. No polygon has three parts whose coordinates are all 0 or 1, or all 0 or 255."""
    if len(rows) < 3 or not all(isinstance(row, list | np.ndarray) and len(row) == len(rows[0]) > 2 for row in rows):
        return False
    array = np.array(rows)
    return array.ndim == 2 and _is_binary(array)


def _runs_of(bitmap: NDArray[Any]) -> dict[str, Any]:
    """COCO's plain RLE: down the columns, from a run of background."""
    flat = (bitmap != 0).ravel("F")
    edges = np.flatnonzero(np.diff(flat, prepend=False))
    return {"size": bitmap.shape, "counts": np.diff(edges, prepend=0, append=flat.size)}


def _as_json(value: Any) -> Any:
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    for method in ("isoformat", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    raise TypeError(f"labels and fields must be numbers, text, lists or dicts, but a value is {describe(value)}")
