"""Reads a COCO file with pycocotools, or a map with Pillow, and prints the masks."""

import contextlib
import json
import sys
from typing import Any

import numpy as np
from PIL import Image
from pycocotools import mask as mask_utils  # type: ignore[import-untyped,unused-ignore]
from pycocotools.coco import COCO  # type: ignore[import-untyped,unused-ignore]

VOC_VOID = 255


def counts_of(rle: Any) -> str:
    counts = rle["counts"]
    return counts if isinstance(counts, str) else str(counts.decode())


def read_coco(path: str) -> list[dict[str, Any]]:
    with contextlib.redirect_stdout(None):
        coco = COCO(path)
    return [
        {
            "id": image_id,
            "annotationIds": [each["id"] for each in coco.imgToAnns[image_id]],
            "categoryIds": [each["category_id"] for each in coco.imgToAnns[image_id]],
            "masks": [counts_of(coco.annToRLE(each)) for each in coco.imgToAnns[image_id]],
        }
        for image_id in coco.imgs
    ]


def read_instance_map(path: str) -> list[str]:
    values = np.asarray(Image.open(path))
    numbers = [number for number in np.unique(values) if number not in (0, VOC_VOID)]
    masks = [np.asfortranarray(values == number, dtype=np.uint8) for number in numbers]
    return [counts_of(mask_utils.encode(mask)) for mask in masks]


def read_values(path: str) -> list[int]:
    """Row by row. A colour is a panoptic id."""
    values = np.asarray(Image.open(path)).astype(int)
    return list(map(int, (values @ [1, 256, 65536] if values.ndim == 3 else values).flat))


if __name__ == "__main__":
    request = json.load(sys.stdin)
    if "coco" in request:
        json.dump(read_coco(request["coco"]), sys.stdout)
    elif "maps" in request:
        json.dump([read_values(path) for path in request["maps"]], sys.stdout)
    else:
        json.dump(read_instance_map(request["instanceMap"]), sys.stdout)
