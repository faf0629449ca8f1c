"""Makes 1,024 distinct JPEGs from the 128 real ones, as two YOLO datasets: `detect` has boxes and `segment` polygons.

Usage: yolo_files.py COCO_FOLDER NEW_FOLDER
"""

import itertools
import json
import os
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageEnhance, ImageOps, JpegImagePlugin
from pycocotools.coco import COCO
from ultralytics.data.converter import merge_multi_segment

BRIGHTNESSES = (0.94, 0.98, 1.02, 1.06)
TASKS = ("detect", "segment")


def save_variant(source: Path, target: Path, mirrored: bool, brightness: float) -> None:
    """With the source's size, tables and subsampling, so that it costs as much to decode."""
    with Image.open(source) as original:
        assert isinstance(original, JpegImagePlugin.JpegImageFile)
        changed = ImageEnhance.Brightness(ImageOps.mirror(original) if mirrored else original).enhance(brightness)
        changed.save(
            target,
            qtables=original.quantization,
            subsampling=JpegImagePlugin.get_sampling(original),
            progressive="progressive" in original.info,
        )


def coordinates(annotation: dict[str, Any], entry: dict[str, Any], task: str, mirrored: bool) -> list[float]:
    size = np.array([entry["width"], entry["height"]])
    x, y, width, height = annotation["bbox"]
    if task == "detect":
        points, extent = np.array([[x + width / 2, y + height / 2]]) / size, [width / size[0], height / size[1]]
    else:
        parts = annotation["segmentation"]
        # A YOLO label has one outline. Ultralytics' converter joins the parts in this way.
        outline = np.concatenate(merge_multi_segment(parts)) if len(parts) > 1 else np.reshape(parts[0], (-1, 2))
        points, extent = outline / size, []
    if mirrored:
        points[:, 0] = 1 - points[:, 0]
    return [*points.clip(0, 1).ravel(), *extent]


def make_files(coco_folder: Path, folder: Path) -> None:
    coco = COCO(coco_folder / "annotations/instances.json")
    labels = {category: label for label, category in enumerate(coco.cats)}
    shutil.rmtree(folder, ignore_errors=True)
    for task, kind in itertools.product(TASKS, ("images", "labels")):
        (folder / task / kind / "train").mkdir(parents=True)
    variants = itertools.product((False, True), BRIGHTNESSES, coco.imgs.values())
    for number, (mirrored, brightness, entry) in enumerate(variants):
        boxed, outlined = (folder / task / f"images/train/{number:04}.jpg" for task in TASKS)
        save_variant(coco_folder / "images" / entry["file_name"], boxed, mirrored, brightness)
        os.link(boxed, outlined)
        objects = [one for one in coco.imgToAnns[entry["id"]] if not one["iscrowd"]]
        for task in TASKS:
            rows = [[labels[one["category_id"]], *coordinates(one, entry, task, mirrored)] for one in objects]
            text = "".join(" ".join(f"{value:.6g}" for value in row) + "\n" for row in rows)
            (folder / task / f"labels/train/{number:04}.txt").write_text(text)
    # These come last, so that they mark the files as whole. JSON is YAML too.
    names = [category["name"] for category in coco.cats.values()]
    for task in TASKS:
        data = {"path": str(folder / task), "train": "images/train", "val": "images/train", "names": names}
        (folder / task / "data.yaml").write_text(json.dumps(data))


if __name__ == "__main__":
    make_files(Path(sys.argv[1]), Path(sys.argv[2]))
