from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._batch_data import Id
from ._inspector import Plan
from ._picture import ColorBy, Picture, look_of, shown


class Record:
    """One image of a dataset and its N instances, before any transform. `record["boxes"]` is `record.boxes`."""

    def __init__(self, plan: Plan, index: int, categories: list[dict[str, Any]]) -> None:
        self._plan, self._index = plan, index
        read, _ = plan.ask("record", index=index)
        count, points = len(read["labels"]), read["keypointCount"]
        self.file: str = read["file"]
        self.image_id: Id = read["imageId"]
        self.width: int = read["width"]
        self.height: int = read["height"]
        self.tile_window: tuple[int, ...] | None = tuple(read["window"]) if "window" in read else None
        """For a tile: x1, y1, x2, y2 in its image's pixels. All else is in the tile's own."""
        self.boxes: NDArray[np.float64] = np.array(read["boxes"], np.float64).reshape(count, 4)
        """[N,4]: x1, y1, x2, y2 in pixels, clipped to the image."""
        self.rotated_boxes: NDArray[np.float64] = np.array(read["rotatedBoxes"], np.float64).reshape(count, 5)
        """[N,5], as a batch has them."""
        self.labels: NDArray[np.int64] = np.array(read["labels"], np.int64)
        """[N]: indices into the dataset's categories."""
        self.names: list[str] = [categories[label]["name"] for label in read["labels"]]
        self.category_ids: list[Id] = [categories[label]["id"] for label in read["labels"]]
        self.annotation_ids: list[Id] = read["annotationIds"]
        self.crowd: NDArray[np.bool_] = np.array(read["crowd"], np.bool_)
        self.stuff: NDArray[np.bool_] = np.array(read["stuff"], np.bool_)
        self.has_mask: NDArray[np.bool_] = np.array(read["hasMask"], np.bool_)
        self.keypoints: NDArray[np.float64] | None = (
            np.array(read["keypoints"], np.float64).reshape(count, points, 3) if points else None
        )
        """[N,K,3]: x, y and visibility, where a pixel's centre is at a half. None if the dataset has none."""
        self.fields: dict[str, list[Any]] = read["fields"]
        """For each name, one value an instance."""
        self.image_fields: dict[str, Any] = read["imageFields"]
        self.negative_labels: list[int] | None = read.get("negativeLabels")
        self.not_exhaustive_labels: list[int] | None = read.get("notExhaustiveLabels")

    @cached_property
    def image(self) -> NDArray[np.uint8]:
        """[H,W,3] RGB, decoded when it is first read."""
        return self._plan.ask("image", index=self._index)[1]["bytes"]

    @cached_property
    def masks(self) -> NDArray[np.uint8]:
        """[N,H,W] of 0 and 1, filled when it is first read. An instance without a mask is all 0."""
        return self._plan.ask("masks", index=self._index)[1]["bytes"]

    def show(self, *, panel_size: int = 640, color_by: ColorBy = "class", outlines: bool = False) -> Picture:
        """Draws the image with its labels, as `maskline preview` does, and displays it in a notebook."""
        return shown(self._plan.ask("show", index=self._index, look=look_of(panel_size, color_by, outlines))[1])

    def __getitem__(self, name: str) -> Any:
        if name not in ("image", "masks") and name not in vars(self):
            raise KeyError(name)
        return getattr(self, name)

    def __repr__(self) -> str:
        size = f"{self.width}x{self.height}"
        return f"<maskline.Record {self.image_id!r}: {self.file}, {size}, {len(self.labels)} instances>"
