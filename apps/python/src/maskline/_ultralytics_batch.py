"""A batch of any format, in the form that Ultralytics' trainers take. It needs only torch."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ._adapters import _labels, _rgb, _xyxy, is_object
from ._batch_data import BatchData
from ._device import as_chw, unpack_bits
from ._errors import MasklineError


def to_ultralytics(batch: BatchData, overlap_mask: bool | None) -> dict[str, Any]:
    classes = _labels(batch, "index").float()
    offsets = np.asarray(batch.offsets)
    owners = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    height, width = batch.format.canvas
    rows = {
        "cls": classes[:, None],
        "batch_idx": _beside(classes, owners.astype(np.float32)),
        "bboxes": _boxes(batch, owners) if batch.rotated_boxes is None else _oriented_boxes(batch),
    }
    if batch.keypoints is not None:
        rows["keypoints"] = torch.as_tensor(batch.keypoints) / _beside(classes, np.array([width, height, 1], "f4"))

    maps = {}
    instance_map = None if batch.instance_map is None else torch.as_tensor(batch.instance_map)
    is_wanted = np.array(is_object(batch), np.bool_)
    if instance_map is not None:
        maps["sem_masks"] = _looked_up(instance_map, classes * _beside(classes, is_wanted), offsets)
    if overlap_mask or (overlap_mask is None and instance_map is not None):
        if instance_map is None:
            raise MasklineError("BAD_OPTION", 'overlap_mask needs a loader with collate={"instance_map": True}')
        maps["masks"] = instance_map
        if not is_wanted.all():
            kept = np.concatenate([[0], is_wanted.cumsum()])
            numbers = (kept[1:] - kept[offsets[owners]]) * is_wanted
            maps["masks"] = _looked_up(instance_map, _beside(classes, numbers.astype(np.int32)), offsets)
    elif batch.masks is not None:
        rows["masks"] = torch.as_tensor(batch.masks)
    elif batch.mask_bits is not None:
        rows["masks"] = unpack_bits(torch.as_tensor(batch.mask_bits), batch.format)
    elif overlap_mask is False or batch.mask_runs is not None:
        raise MasklineError("BAD_OPTION", 'a mask for each instance needs a loader with masks="dense" or "bits"')

    if not is_wanted.all():
        wanted = _beside(classes, np.flatnonzero(is_wanted))
        rows = {name: column[wanted] for name, column in rows.items()}
    return {"img": _rgb_bytes(batch), **rows, **maps, "im_file": batch.files}


def _beside(other: Tensor, values: np.ndarray[Any, Any]) -> Tensor:
    return torch.from_numpy(values).to(other.device, non_blocking=other.is_cuda)


def _rgb_bytes(batch: BatchData) -> Tensor:
    images = as_chw(torch.as_tensor(batch.images), batch.format)
    if images.dtype != torch.uint8:
        return _rgb(batch, (0, 0, 0), (1 / 255,) * 3).round_().clamp_(0, 255).to(torch.uint8)
    return images.flip(1) if batch.format.order == "bgr" else images


def _boxes(batch: BatchData, owners: np.ndarray[Any, Any]) -> Tensor:
    """Centre and size, divided by the canvas."""
    boxes, given = torch.as_tensor(batch.boxes), batch.format.boxes
    sizes, canvas = np.asarray(batch.sizes), batch.format.canvas
    if given == "relative-cxcywh" and (sizes == canvas).all():
        return boxes
    if given.startswith("relative-"):
        boxes = boxes * _beside(boxes, sizes[owners][:, [1, 0, 1, 0]].astype(np.float32))
    corners = _xyxy(boxes, given.removeprefix("relative-"), *canvas)
    starts, ends = corners[:, :2], corners[:, 2:]
    return torch.cat([(starts + ends) / 2, ends - starts], 1) / _beside(boxes, np.array(canvas[::-1] * 2, "f4"))


def _oriented_boxes(batch: BatchData) -> Tensor:
    """Centre and size, divided by the canvas, and the angle from -45 up to 135 degrees."""
    given = torch.as_tensor(batch.rotated_boxes)
    boxes = given / _beside(given, np.array([*batch.format.canvas[::-1] * 2, 1], "f4"))
    boxes[:, 4] += (boxes[:, 4] < -np.pi / 4) * np.pi
    return boxes


def _looked_up(instance_map: Tensor, values: Tensor, offsets: np.ndarray[Any, Any]) -> Tensor:
    """The value of the instance at each pixel, and 0 where there is none."""
    result = values.new_empty(instance_map.shape)
    zero = values.new_zeros(1)
    for image, (start, end) in enumerate(pairwise(offsets.tolist())):
        table = torch.cat([zero, values[start:end]])
        torch.index_select(table, 0, instance_map[image].reshape(-1), out=result[image].view(-1))
    return result
