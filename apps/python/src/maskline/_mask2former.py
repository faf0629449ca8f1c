"""Reads the outputs of Mask2Former as instances."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._detr import output_fields, sigmoid
from ._errors import MasklineError


def read_queries(outputs: Any, images: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """The logits of classes [B,Q,classes + 1] and of masks [B,Q,h,w]."""
    classes, masks = output_fields(outputs, "class_queries_logits", "masks_queries_logits")
    fit = classes.ndim == 3 and masks.ndim == 4 and masks.shape[:2] == classes.shape[:2] and len(classes) == images
    if not fit or classes.shape[2] < 2 or 0 in masks.shape:
        shapes = f"[{images},Q,classes + 1] and [{images},Q,h,w], but are {list(classes.shape)} and {list(masks.shape)}"
        raise MasklineError("BAD_PREDICTION", f"class_queries_logits and masks_queries_logits must be {shapes}")
    if any(logits.dtype.kind not in "fiu" or np.isnan(logits).any() for logits in (classes, masks)):
        raise MasklineError("BAD_PREDICTION", "logits must all be numbers, and none NaN")
    return classes.astype(np.float32, copy=False), masks.astype(np.float32, copy=False)


def instances(
    classes: NDArray[Any], masks: NDArray[Any], size: tuple[int, int], stride: int, top_k: int | None
) -> dict[str, NDArray[Any]]:
    """The best pairs of a query and a class in one image. A score is the class's times the mask's mean probability."""
    weights = np.exp(classes - classes.max(1, keepdims=True))
    chances = weights[:, :-1] / weights.sum(1, keepdims=True)
    best = np.argsort(-chances, axis=None, kind="stable")[: top_k or len(classes)]
    queries, labels = np.divmod(best, chances.shape[1])
    probabilities = sigmoid(masks[queries])
    # What a mask claims of the padding counts for neither its score nor its box.
    on_image = probabilities[:, : -(-size[0] // stride), : -(-size[1] // stride)]
    inside = on_image > 0.5
    sureness = on_image.sum((1, 2), where=inside) / np.maximum(inside.sum((1, 2)), 1)
    (left, right), (top, bottom) = _extent(inside.max(1)), _extent(inside.max(2))
    boxes = np.stack([left, top, right, bottom], 1) * stride
    return {"boxes": boxes, "scores": chances[queries, labels] * sureness, "labels": labels, "masks": probabilities}


def _extent(covered: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Where each row's true values start and end. Both are 0 if it has none."""
    return covered.argmax(1), (covered.shape[1] - covered[:, ::-1].argmax(1)) * covered.any(1)
