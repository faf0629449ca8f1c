"""Class PNGs of the real images, in VOC's manner: 0 is the background, and 255 is void, here for crowds."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from pycocotools.coco import COCO
from timing import ANNOTATIONS

VOID = 255


def class_maps() -> Path:
    """Their folder. They are made once."""
    folder = Path(tempfile.gettempdir(), "maskline-bench-class-maps")
    if folder.exists():
        return folder
    partial = Path(tempfile.mkdtemp())
    coco = COCO(ANNOTATIONS)
    for entry in coco.imgs.values():
        values = np.zeros((entry["height"], entry["width"]), np.uint8)
        for one in sorted(coco.imgToAnns[entry["id"]], key=lambda one: -one["area"]):
            values[coco.annToMask(one) == 1] = VOID if one["iscrowd"] else one["category_id"]
        Image.fromarray(values).save(partial / f"{Path(entry['file_name']).stem}.png")
    return partial.rename(folder)
