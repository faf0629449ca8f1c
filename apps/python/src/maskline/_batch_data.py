"""What a batch holds. `Batch` adds methods that call the adapters, which so need only this."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

# A NumPy array, or a torch tensor if the loader has a device.
Array: TypeAlias = Any
Id: TypeAlias = int | str
Labels: TypeAlias = Literal["index", "from-one", "id"]
Boxes: TypeAlias = Literal["xyxy", "xywh", "cxcywh", "relative-xyxy", "relative-xywh", "relative-cxcywh"]


@dataclass(frozen=True)
class BatchFormat:
    """How to read a batch's tensors."""

    canvas: tuple[int, int]
    """Height and width."""
    layout: Literal["chw", "hwc"]
    order: Literal["rgb", "bgr"]
    boxes: Boxes
    labels: Labels
    mask_stride: int
    mean: tuple[float, ...] | None
    """The pipeline's, in levels from 0 to 255 and in the images' channel order."""
    std: tuple[float, ...] | None
    normalized: bool
    """Whether mean and std are applied."""
    ignore_label: int | None = None
    """With a class map: its value where there is nothing to learn."""


@dataclass(frozen=True, eq=False, repr=False)
class BatchData:
    images: Array
    """[B,3,H,W] or [B,H,W,3], padded right and bottom with 0 after normalising."""
    sizes: Array
    """[B,2]: height and width inside the canvas. Always on the CPU, as are the next four."""
    source_sizes: Array
    to_canvas: Array
    """[B,2,3]: from source pixels to the canvas."""
    slots: Array
    offsets: Array
    """[B+1]: image b owns the instances from offsets[b] up to offsets[b+1]."""
    boxes: Array
    labels: Array
    crowd: Array
    image_ids: list[Id]
    annotation_ids: list[Id]
    format: BatchFormat
    epoch: int
    step: int
    # On the CPU, so that choosing instances never waits for a GPU.
    _is_crowd: list[int]
    _category_ids: Sequence[Id]
    masks: Array | None = None
    mask_bits: Array | None = None
    mask_runs: Array | None = None
    mask_offsets: Array | None = None
    keypoints: Array | None = None
    extra: Mapping[str, Array] = field(default_factory=dict)
    """What the collator's hooks added, such as anchor targets."""
    files: list[str] = field(default_factory=list)
    """Each image's file; for a mix, the primary's."""
    fields: Mapping[str, list[Any]] = field(default_factory=dict)
    """For each name in the dataset's `fields`: one JSON value an instance, None where it is missing."""
    image_fields: Mapping[str, list[Any]] = field(default_factory=dict)
    """For each name in the dataset's `imageFields`: one JSON value an image. For a mix, the primary's."""
    negative_labels: list[list[int]] | None = None
    """If `imageFields` names `neg_category_ids`: each image's, as labels, less any that a mix has brought in."""
    not_exhaustive_labels: list[list[int]] | None = None
    """If `imageFields` names `not_exhaustive_category_ids`: each image's, as labels."""
    instance_map: Array | None = None
    """[B,H,W] at the mask stride: 0 for none, or k for the image's k-th instance. Of two masks, the smaller wins."""
    class_map: Array | None = None
    """[B,H,W] int32 at the mask stride: each pixel's label, or `format.ignore_label`."""
    stuff: Array | None = None
    """[N], if the dataset has stuff: 1 for a region, whose box is no detector's target."""
    # Copies on the CPU, as `_is_crowd` is. The first is empty if there is no `stuff`.
    _is_stuff: Sequence[int] = ()
    _label_list: Sequence[int] = ()
    rotated_boxes: Array | None = None
    """[N,5] in canvas pixels: centre x and y, long side, short side, and the angle in radians, in [-pi/2, pi/2)."""
    tile_windows: Array | None = None
    """[B,4], if the batch has a tile: x1, y1, x2, y2 of each image's window, in source pixels. Always on the CPU."""
    # For the names and skeletons that `show` draws.
    _categories: Sequence[dict[str, Any]] = ()

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Pickles from 0.1.0 lack these.
        self.__dict__.update({"files": [], "fields": {}, "image_fields": {}, **state})


def snake_case(name: str) -> str:
    return re.sub("[A-Z]", r"_\g<0>", name).lower()


def to_numpy(values: Any) -> NDArray[Any]:
    """What is no array of numbers, such as a ragged list, gets a dtype that is not a number's."""
    if hasattr(values, "detach"):
        # NumPy has no bfloat16.
        values = values.detach().cpu()
        values = values.float() if values.is_floating_point() and values.element_size() < 4 else values
        values = values.numpy()
    try:
        return np.asarray(values)
    except ValueError:
        return np.asarray(None)
