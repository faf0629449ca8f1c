from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

if TYPE_CHECKING:
    from torch import Tensor

# A NumPy array, or a torch tensor if the loader has a device.
Array: TypeAlias = Any
Id: TypeAlias = int | str
Labels: TypeAlias = Literal["index", "from-one", "id"]
Boxes: TypeAlias = Literal["xyxy", "xywh", "cxcywh", "relative-xyxy", "relative-xywh", "relative-cxcywh"]

IMAGENET_MEAN = (0.485, 0.456, 0.406)
IMAGENET_STD = (0.229, 0.224, 0.225)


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


@dataclass(frozen=True, eq=False, repr=False)
class Batch:
    """B images and N instances on a canvas of H x W. Nothing overwrites a tensor while it, or a view of it, lives."""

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

    def __len__(self) -> int:
        return len(self.image_ids)

    def __repr__(self) -> str:
        shape, count = list(self.images.shape), len(self.annotation_ids)
        return f"Batch(epoch={self.epoch}, step={self.step}, images={shape}, instances={count})"

    def to_torchvision(self, *, labels: Labels = "from-one") -> tuple[list[Tensor], list[dict[str, Tensor]]]:
        """`(images, targets)` for torchvision's detectors.

        Images are RGB from 0 to 1, without padding. Targets have xyxy boxes, int64 labels from 1, and no crowds.
        Models that torchvision trained on COCO take `labels="id"`.
        """
        from ._adapters import to_torchvision

        return to_torchvision(self, labels)

    def to_detr(
        self,
        *,
        labels: Labels | None = None,
        mean: Sequence[float] = IMAGENET_MEAN,
        std: Sequence[float] = IMAGENET_STD,
    ) -> dict[str, Any]:
        """The keyword arguments of Hugging Face's DETR: `pixel_values`, `pixel_mask` and `labels`.

        Labels stay as the batch has them, unless `labels` says otherwise. `mean` and `std` are on the scale of 0 to 1.
        """
        from ._adapters import to_detr

        return to_detr(self, labels or self.format.labels, mean, std)
