"""Prints what pycocotools makes of the segmentations on standard input, and their IoU in groups."""

import json
import sys
from typing import Any

from pycocotools import mask as coco_mask  # type: ignore[import-untyped,unused-ignore]


def to_rle(segmentation: Any, height: int, width: int) -> Any:
    if isinstance(segmentation, list):
        return coco_mask.merge(coco_mask.frPyObjects(segmentation, height, width))
    if isinstance(segmentation["counts"], list):
        return coco_mask.frPyObjects(segmentation, height, width)
    return coco_mask.merge([segmentation])


def describe(group: dict[str, Any]) -> dict[str, Any]:
    """A group is `width`, `height` and `segmentations`. For IoU, every second mask counts as a crowd."""
    rles = [to_rle(segmentation, group["height"], group["width"]) for segmentation in group["segmentations"]]
    crowd = [index % 2 for index in range(len(rles))]
    return {
        "counts": [rle["counts"].decode() for rle in rles],
        "areas": [int(coco_mask.area(rle)) for rle in rles],
        "boxes": [coco_mask.toBbox(rle).tolist() for rle in rles],
        "iou": coco_mask.iou(rles, rles, crowd).ravel().tolist() if rles else [],
    }


if __name__ == "__main__":
    json.dump([describe(group) for group in json.load(sys.stdin)], sys.stdout)
