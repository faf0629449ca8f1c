"""Prints each annotation, by id, as pycocotools reads it from the COCO file that is named on standard input."""

import contextlib
import hashlib
import json
import sys
from typing import Any

from pycocotools import mask as coco_mask  # type: ignore[import-untyped,unused-ignore]
from pycocotools.coco import COCO  # type: ignore[import-untyped,unused-ignore]


def describe(coco: Any, annotation: Any) -> dict[str, Any]:
    rle = coco.annToRLE(annotation)
    return {
        "id": annotation["id"],
        "file": coco.imgs[annotation["image_id"]]["file_name"],
        "category": coco.cats[annotation["category_id"]]["name"],
        "crowd": annotation["iscrowd"],
        "bbox": [round(side, 6) for side in annotation["bbox"]],
        "keypoints": annotation.get("keypoints"),
        "maskBox": coco_mask.toBbox(rle).tolist(),
        "mask": hashlib.sha256(coco_mask.decode(rle).tobytes()).hexdigest(),
    }


if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):
        dataset = COCO(json.load(sys.stdin))
    json.dump([describe(dataset, dataset.anns[key]) for key in sorted(dataset.anns)], sys.stdout)
