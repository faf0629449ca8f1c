from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ._batch_data import BatchData, BatchFormat, Id, Labels
from ._picture import ColorBy, Picture, look_of, show_batch

if TYPE_CHECKING:
    import torch
    from torch import Tensor

# Pickles from 0.1.0 look for `BatchFormat` in this module.
__all__ = ["Batch", "BatchFormat", "Id"]

IMAGENET_MEAN = (0.485, 0.456, 0.406)
IMAGENET_STD = (0.229, 0.224, 0.225)


@dataclass(frozen=True, eq=False, repr=False)
class Batch(BatchData):
    """B images and N instances on a canvas of H x W. Nothing overwrites a tensor while it, or a view of it, lives."""

    def __len__(self) -> int:
        return len(self.image_ids)

    def __repr__(self) -> str:
        shape, count = list(self.images.shape), len(self.annotation_ids)
        return f"Batch(epoch={self.epoch}, step={self.step}, images={shape}, instances={count})"

    def show(self, *, panel_size: int = 320, color_by: ColorBy = "class", outlines: bool = False) -> Picture:
        """Draws the tensors as they are now, as `maskline preview` does, and displays that in a notebook."""
        return show_batch(self, look_of(panel_size, color_by, outlines))

    def to(self, device: str | torch.device, *, non_blocking: bool = False) -> Batch:
        """This batch with torch tensors on a device. `sizes` and the four tensors after it stay on the CPU."""
        from ._device import moved_tensors

        return replace(self, **moved_tensors(self, device, non_blocking))

    def to_torchvision(self, *, labels: Labels = "from-one") -> tuple[list[Tensor], list[dict[str, Tensor]]]:
        """`(images, targets)` for torchvision's detectors.

        Images are RGB from 0 to 1, without padding. Targets have xyxy boxes, int64 labels from 1, and no crowds
        or stuff. Models that torchvision trained on COCO take `labels="id"`.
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

        return to_detr(self, self.format.labels if labels is None else labels, mean, std)

    def to_mask2former(
        self,
        *,
        labels: Labels | None = None,
        mean: Sequence[float] = IMAGENET_MEAN,
        std: Sequence[float] = IMAGENET_STD,
    ) -> dict[str, Any]:
        """The keyword arguments of Hugging Face's Mask2Former, without crowds. The options are those of `to_detr`.

        They are `pixel_values`, `pixel_mask`, and for each image float32 `mask_labels` [n,H,W] and `class_labels` [n].
        Each thing has a mask, and so has each class of stuff. With a `class_map` and no masks, every class has one.
        """
        from ._adapters import to_mask2former

        return to_mask2former(self, self.format.labels if labels is None else labels, mean, std)

    def to_ultralytics(self, *, overlap_mask: bool | None = None) -> dict[str, Any]:
        """The dict that Ultralytics' trainers take, without crowds or stuff. uint8 RGB images are not copied.

        `masks` is the instance map if there is one, and else has a mask for each instance; `overlap_mask` insists on
        one or the other. `sem_masks` comes with the instance map. With `rotated_boxes`, `bboxes` holds those.
        """
        from ._ultralytics_batch import to_ultralytics

        return to_ultralytics(self, overlap_mask)
