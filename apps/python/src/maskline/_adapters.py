"""A batch of any format, in the forms that torchvision's detectors and Hugging Face's models take."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import Any

import torch
from torch import Tensor

from ._arguments import LABELS, checked, per_channel
from ._batch_data import BatchData, Labels
from ._device import as_chw, clear_padding, unpack_bits
from ._errors import MasklineError, bad_option


def to_torchvision(batch: BatchData, labels: Labels) -> tuple[list[Tensor], list[dict[str, Tensor]]]:
    # Undoing a normalisation can leave a value a hair outside, and turns the padding grey: that is cut off.
    pixels = _rgb(batch, mean=(0, 0, 0), std=(1, 1, 1)).clamp_(0, 1)
    images, targets = [], []
    for image, (height, width, target) in zip(pixels, _targets(batch, labels), strict=True):
        if "masks" in target:
            target["masks"] = target["masks"][:, :height, :width]
        images.append(image[:, :height, :width])
        targets.append(target)
    return images, targets


def to_detr(batch: BatchData, labels: Labels, mean: Sequence[float], std: Sequence[float]) -> dict[str, Any]:
    pixels = _pixel_inputs(batch, mean, std)
    targets = []
    for height, width, target in _targets(batch, labels):
        x1, y1, x2, y2 = target["boxes"].unbind(1)
        sides = [(x1 + x2) / (2 * width), (y1 + y2) / (2 * height), (x2 - x1) / width, (y2 - y1) / height]
        masks = {"masks": target["masks"]} if "masks" in target else {}
        targets.append({"class_labels": target["labels"], "boxes": torch.stack(sides, 1), **masks})
    return {**pixels, "labels": targets}


def to_mask2former(batch: BatchData, labels: Labels, mean: Sequence[float], std: Sequence[float]) -> dict[str, Any]:
    has_masks = batch.masks is not None or batch.mask_bits is not None
    if not has_masks and batch.class_map is None:
        advice = 'give the loader masks="dense" or "bits", or collate={"class_map": True} for a mask of each class'
        raise MasklineError("BAD_OPTION", f"Mask2Former needs masks; {advice}")
    _expect_no_stride(batch)
    masks = torch.as_tensor(_dense_masks(batch)) if has_masks else None
    classes, own_labels = _labels(batch, labels), torch.as_tensor(batch.labels)
    mask_labels, class_labels = [], []
    for image, (start, end) in enumerate(pairwise(batch.offsets.tolist())):
        left_out, joined = _join_classes(batch, start, end, things_too=masks is None)
        if masks is None:
            shown = _rows_between(own_labels, start, end, left_out)
            segments = (torch.as_tensor(batch.class_map)[image] == shown[:, None, None]).float()
        else:
            segments = _rows_between(masks, start, end, left_out).float()
            for index, row in joined.items():
                segments[row].add_(masks[index]).clamp_(max=1)
        mask_labels.append(segments)
        class_labels.append(_rows_between(classes, start, end, left_out))
    return {**_pixel_inputs(batch, mean, std), "mask_labels": mask_labels, "class_labels": class_labels}


def _join_classes(batch: BatchData, start: int, end: int, *, things_too: bool) -> tuple[list[int], dict[int, int]]:
    """A class of stuff is one segment, also after a mix: the instances to leave out, and the row that some join."""
    left_out: list[int] = []
    joined: dict[int, int] = {}
    row_of_label: dict[int, int] = {}
    for index in range(start, end):
        if batch._is_crowd[index]:
            left_out.append(index)
        elif things_too or (batch._is_stuff and batch._is_stuff[index]):
            next_row = index - start - len(left_out)
            row = row_of_label.setdefault(batch._label_list[index], next_row)
            if row != next_row:
                joined[index] = row
                left_out.append(index)
    return left_out, joined


def is_object(batch: BatchData) -> list[bool]:
    """For each instance. A detector would learn a crowd, or stuff, as one object."""
    return [not (crowd or stuff) for crowd, stuff in zip_longest(batch._is_crowd, batch._is_stuff)]


def _pixel_inputs(batch: BatchData, mean: Sequence[float], std: Sequence[float]) -> dict[str, Tensor]:
    pixels = _rgb(batch, per_channel("mean", mean), per_channel("std", std))
    real = torch.ones_like(pixels[:, 0], dtype=torch.int64)
    for padded in (pixels, real):
        clear_padding(padded, batch.sizes.tolist())
    return {"pixel_values": pixels, "pixel_mask": real}


def _rgb(batch: BatchData, mean: Sequence[float], std: Sequence[float]) -> Tensor:
    """A new float32 [B,3,H,W] with `(value - mean) / std`, for values from 0 to 1."""
    given = batch.format
    source = as_chw(torch.as_tensor(batch.images), given)
    result = torch.empty(source.shape, dtype=torch.float32, device=source.device)
    for channel in range(3):
        stored = 2 - channel if given.order == "bgr" else channel
        gain, offset = 1.0, 0.0
        if given.normalized and given.mean and given.std:
            gain, offset = given.std[stored], given.mean[stored]
        plane = result[:, channel].copy_(source[:, stored])
        plane.mul_(gain / 255 / std[channel]).add_((offset / 255 - mean[channel]) / std[channel])
    return result


def _targets(batch: BatchData, labels: Labels) -> Iterator[tuple[int, int, dict[str, Tensor]]]:
    """Each image's height, width and objects."""
    optional = {"masks": _dense_masks(batch), "keypoints": batch.keypoints}
    columns = {"boxes": torch.as_tensor(batch.boxes), "labels": _labels(batch, labels)}
    columns |= {name: torch.as_tensor(values) for name, values in optional.items() if values is not None}
    offsets, is_wanted = batch.offsets.tolist(), is_object(batch)
    for image, (height, width) in enumerate(batch.sizes.tolist()):
        start, end = offsets[image : image + 2]
        left_out = [index for index in range(start, end) if not is_wanted[index]]
        target = {name: _rows_between(column, start, end, left_out) for name, column in columns.items()}
        target["boxes"] = _xyxy(target["boxes"], batch.format.boxes, height, width)
        yield height, width, target


def _rows_between(column: Tensor, start: int, end: int, left_out: Sequence[int]) -> Tensor:
    """By slices: an index would have to go to the device first, and that waits for all work queued there."""
    if not left_out:
        return column[start:end]
    return torch.cat([column[before + 1 : after] for before, after in pairwise([start - 1, *left_out, end])])


def _dense_masks(batch: BatchData) -> Any:
    if batch.mask_runs is not None:
        raise MasklineError("BAD_OPTION", 'models take no masks as runs; give the loader masks="dense" or "none"')
    if batch.masks is not None or batch.mask_bits is not None:
        _expect_no_stride(batch)
    return batch.masks if batch.mask_bits is None else unpack_bits(torch.as_tensor(batch.mask_bits), batch.format)


def _expect_no_stride(batch: BatchData) -> None:
    if batch.format.mask_stride != 1:
        raise bad_option("maskStride", "1, since the model takes masks of the image's size", batch.format.mask_stride)


def _labels(batch: BatchData, wanted: Labels) -> Tensor:
    checked("labels", wanted, LABELS)
    labels, given = torch.as_tensor(batch.labels).long(), batch.format.labels
    if wanted == given:
        return labels
    if "id" not in (wanted, given):
        return labels + 1 if wanted == "from-one" else labels - 1
    if not all(isinstance(one, int) for one in batch._category_ids):
        raise bad_option("every category id", "an integer, to be used as a label", batch._category_ids)
    ids = torch.tensor(batch._category_ids, dtype=torch.int64).to(labels.device, non_blocking=labels.is_cuda)
    if wanted == "id":
        return ids[labels - int(given == "from-one")]
    return (labels[:, None] == ids).long().argmax(1) + int(wanted == "from-one")


def _xyxy(boxes: Tensor, box_format: str, height: int, width: int) -> Tensor:
    if box_format == "xyxy":
        return boxes
    a, b, c, d = boxes.unbind(1)
    if box_format.startswith("relative-"):
        a, b, c, d = a * width, b * height, c * width, d * height
    if box_format.endswith("cxcywh"):
        a, b = a - c / 2, b - d / 2
    return torch.stack([a, b, c, d] if box_format.endswith("xyxy") else [a, b, a + c, b + d], 1)
