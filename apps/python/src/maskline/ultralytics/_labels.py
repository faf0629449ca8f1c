"""The training labels as Ultralytics reads them, so that both loaders mean the same by a data.yaml."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np
from ultralytics.data import build_yolo_dataset
from ultralytics.utils.torch_utils import torch_distributed_zero_first

from .._dataset import Dataset
from .._inspector import release_memory

# A thousandth of a pixel, which keeps the records' text short.
DECIMALS = 3


def scan(hyp: Any, data: Mapping[str, Any], batch_size: int, rank: int) -> Any:
    """Their dataset, after `fraction`, `classes` and `single_cls`. It decodes no image."""
    uncached = copy.copy(hyp)
    uncached.cache = False
    # The first rank writes their file of scanned labels, and the others read it.
    with torch_distributed_zero_first(rank):
        return build_yolo_dataset(uncached, data["train"], batch_size, data, mode="train")


def to_dataset(labels: list[dict[str, Any]], data: Mapping[str, Any], task: str) -> Dataset:
    # By number, since two classes may have one name.
    categories: list[dict[str, Any]] = [{"id": label, "name": str(label)} for label in range(len(data["names"]))]
    options: dict[str, Any] = {}
    if task == "pose":
        points = [str(point) for point in range(data["kpt_shape"][0])]
        categories = [{**category, "keypoints": points} for category in categories]
        options["keypoint_pairs"] = [pair for pair in enumerate(data.get("flip_idx") or []) if pair[0] < pair[1]]
    dataset = Dataset.from_records(map(_record, labels), boxes="cxcywh", categories=categories, **options)
    # The process that checked the records holds all of them once more.
    release_memory()
    return dataset


def _record(label: Mapping[str, Any]) -> dict[str, Any]:
    height, width = label["shape"]

    def in_pixels(values: Any, *factors: int) -> Any:
        return (values * np.array(factors, np.float64)).round(DECIMALS)

    record = {"image": label["im_file"], "width": width, "height": height, "labels": label["cls"].ravel().astype(int)}
    record["boxes"] = in_pixels(label["bboxes"], width, height, width, height)
    if len(label["segments"]):
        record["masks"] = [in_pixels(points, width, height).ravel() for points in label["segments"]]
    if label["keypoints"] is not None:
        record["keypoints"] = in_pixels(label["keypoints"], width, height, 1)
    return record
