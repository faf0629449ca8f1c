"""What `show()` gives. Node draws it, as it does for `maskline preview`."""

from __future__ import annotations

import pathlib
import sys
from typing import Any, Literal, TypeAlias

import numpy as np

from ._arguments import Path
from ._batch_data import BatchData, to_numpy
from ._inspector import ask_without_dataset
from ._wire import Arrays

ColorBy: TypeAlias = Literal["class", "instance"]

# Those that are drawn, by their names in Node.
TENSORS = {name: name for name in ("images", "sizes", "offsets", "boxes", "labels", "crowd", "stuff", "masks")} | {
    "keypoints": "keypoints",
    "rotatedBoxes": "rotated_boxes",
    "maskBits": "mask_bits",
    "maskRuns": "mask_runs",
    "maskOffsets": "mask_offsets",
    "instanceMap": "instance_map",
    "classMap": "class_map",
}


class Picture:
    """A PNG, which a notebook shows."""

    def __init__(self, png: bytes) -> None:
        self.png = png
        self._shown_in_cell: int | None = None

    def save(self, path: Path) -> None:
        pathlib.Path(path).write_bytes(self.png)

    def _repr_png_(self) -> bytes:
        return self.png

    def _ipython_display_(self) -> None:
        """Once in a cell, or a `show()` on its last line would show twice."""
        ipython: Any = sys.modules.get("IPython")
        shell = ipython and ipython.get_ipython()
        if shell and shell.execution_count != self._shown_in_cell:
            self._shown_in_cell = shell.execution_count
            ipython.display.display(ipython.display.Image(self.png))


def look_of(panel_size: int, color_by: ColorBy, outlines: bool) -> dict[str, Any]:
    return {"panelSize": panel_size, "colorBy": color_by, "outlines": outlines}


def shown(arrays: Arrays) -> Picture:
    picture = Picture(arrays["bytes"].tobytes())
    picture._ipython_display_()
    return picture


def show_batch(batch: BatchData, look: dict[str, Any]) -> Picture:
    arrays = {name: to_numpy(held) for name, field in TENSORS.items() if (held := getattr(batch, field)) is not None}
    form = batch.format
    normalization = form.mean and {"mean": form.mean, "std": form.std, "order": form.order}
    _, drawn = ask_without_dataset(
        {
            "ask": "showBatch",
            "look": look,
            "categories": batch._categories or [{"id": one, "name": str(one)} for one in batch._category_ids],
            "imageIds": [str(one) for one in batch.image_ids],
            "tensors": [{"name": name, "type": one.dtype.name, "dims": one.shape} for name, one in arrays.items()],
            "format": {
                "canvas": {"height": form.canvas[0], "width": form.canvas[1]},
                **{name: getattr(form, name) for name in ("layout", "boxes", "labels", "normalized")},
                "maskStride": form.mask_stride,
                "ignoreLabel": form.ignore_label,
                "normalization": normalization,
            },
        },
        np.concatenate([np.ascontiguousarray(one).reshape(-1).view(np.uint8) for one in arrays.values()]),
    )
    return shown(drawn)
