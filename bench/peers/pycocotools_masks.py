"""The operations of bench/src/maskline/masks.ts in pycocotools, with one call an image where it allows that."""

from collections.abc import Callable
from typing import Any

from pycocotools import mask
from pycocotools.coco import COCO
from timing import ANNOTATIONS, JOB, serve_rates


def fill(image: dict[str, Any]) -> list[Any]:
    filled = [mask.frPyObjects(parts, image["height"], image["width"]) for parts in image["polygons"]]
    return [parts[0] if len(parts) == 1 else mask.merge(parts) for parts in filled]


coco = COCO(ANNOTATIONS)
images = []
for entry in coco.imgs.values():
    polygons = [one["segmentation"] for one in coco.imgToAnns[entry["id"]] if isinstance(one["segmentation"], list)]
    if polygons:
        image: dict[str, Any] = {**entry, "polygons": polygons}
        image["strings"] = fill(image)
        image["bitmaps"] = mask.decode(image["strings"]) if JOB["operation"] == "encode" else None
        images.append(image)

OPERATIONS: dict[str, Callable[[dict[str, Any]], object]] = {
    "fill": fill,
    "encode": lambda image: mask.encode(image["bitmaps"]),
    "decode": lambda image: mask.decode(image["strings"]),
    "iou": lambda image: mask.iou(image["strings"], image["strings"], [0] * len(image["strings"])),
}


def step() -> int:
    for image in images:
        OPERATIONS[JOB["operation"]](image)
    return sum(len(image["polygons"]) for image in images)


serve_rates(step, JOB["seconds"] / 4)
