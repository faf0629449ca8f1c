"""A loader tuned by hand: one resize or warp, normalising by table, and polygons moved and then filled in the batch.

It does not antialias, and OpenCV's polygon fill differs from pycocotools' at the edges.
"""

import random
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
import torch
from batching import canvas_for, serve_batches, shared_zeros
from numpy.typing import NDArray
from pycocotools.coco import COCO
from timing import ANNOTATIONS, IMAGES, JOB, MEAN, STD

Array = NDArray[Any]
LEVELS = np.arange(256, dtype=np.float32)
TABLES = [(LEVELS / 255 - mean) / std for mean, std in zip(MEAN, STD, strict=True)]
COCO_FILE = COCO(ANNOTATIONS)
ENTRIES = list(COCO_FILE.imgs.values())
MOSAIC = np.empty((1280, 1280, 3), np.uint8)
for annotation in COCO_FILE.anns.values():
    x, y, w, h = annotation["bbox"]
    annotation["corners"] = np.array([[x, y], [x + w, y], [x, y + h], [x + w, y + h]], np.float32)
    if isinstance(annotation["segmentation"], list):
        annotation["parts"] = [np.array(part, np.float32).reshape(-1, 2) for part in annotation["segmentation"]]


@dataclass
class Placed:
    annotation: dict[str, Any]
    matrix: Array
    box: Array


def placed_instances(entry: dict[str, Any], matrix: Array, width: int, height: int) -> list[Placed]:
    annotations = COCO_FILE.imgToAnns[entry["id"]]
    if not annotations:
        return []
    corners = np.stack([one["corners"] for one in annotations]) @ matrix[:, :2].T + matrix[:, 2]
    boxes = np.hstack([corners.min(1), corners.max(1)]).clip(0, [width, height, width, height])
    visible = (boxes[:, 2:] > boxes[:, :2]).all(1)
    return [Placed(annotations[i], matrix, boxes[i]) for i in np.flatnonzero(visible)]


def read(entry: dict[str, Any]) -> Array:
    return np.asarray(cv2.imread(str(IMAGES / entry["file_name"]), cv2.IMREAD_COLOR_RGB))


def resized(entry: dict[str, Any]) -> tuple[Array, list[Placed]]:
    image = read(entry)
    height, width = image.shape[:2]
    matrix = np.array([[1.0, 0, 0], [0, 1, 0]])
    if random.random() < 0.5:
        image, matrix[0] = cv2.flip(image, 1), (-1, 0, width)
    scale = min(800 / min(width, height), 1333 / max(width, height))
    if JOB["geometry"] == "lsj":
        scale = random.uniform(0.1, 2) * 1024 / max(width, height)
    size = (550, 550) if JOB["geometry"] == "square" else (round(width * scale), round(height * scale))
    image = cv2.resize(image, size)
    matrix *= [[size[0] / width], [size[1] / height]]
    if JOB["geometry"] == "lsj":
        left, top = (random.randint(0, max(side - 1024, 0)) for side in size)
        image = image[top : top + 1024, left : left + 1024]
        matrix[:, 2] -= (left, top)
    return image, placed_instances(entry, matrix, image.shape[1], image.shape[0])


def mosaic(first: dict[str, Any]) -> tuple[Array, list[Placed]]:
    warp = np.asarray(cv2.getRotationMatrix2D((640, 640), random.uniform(-10, 10), random.uniform(0.5, 1.5)), float)
    warp[:, 2] += [random.uniform(-64, 64) - 320 for _ in range(2)]
    if random.random() < 0.5:
        warp[0] = (0, 0, 640) - warp[0]
    MOSAIC.fill(114)
    x, y = random.randrange(320, 960), random.randrange(320, 960)
    instances = []
    for quarter, entry in enumerate([first, *random.choices(ENTRIES, k=3)]):
        tile = read(entry)
        scale = 640 / max(tile.shape[:2])
        if scale != 1:
            tile = cv2.resize(tile, None, fx=scale, fy=scale)
        left, top = x if quarter % 2 else x - tile.shape[1], y if quarter > 1 else y - tile.shape[0]
        tile = tile[max(-top, 0) : 1280 - top, max(-left, 0) : 1280 - left]
        MOSAIC[max(top, 0) :, max(left, 0) :][: tile.shape[0], : tile.shape[1]] = tile
        instances += placed_instances(entry, warp @ [[scale, 0, left], [0, scale, top], [0, 0, 1]], 640, 640)
    hsv = cv2.cvtColor(cv2.warpAffine(MOSAIC, warp, (640, 640), borderValue=(114, 114, 114)), cv2.COLOR_RGB2HSV)
    hue, saturation, value = (random.uniform(-most, most) for most in (0.015, 0.7, 0.4))
    gains = np.dstack([(LEVELS + 180 * hue) % 180, LEVELS * (1 + saturation), LEVELS * (1 + value)])
    return cv2.cvtColor(cv2.LUT(hsv, gains.clip(0, 255).astype(np.uint8)), cv2.COLOR_HSV2RGB), instances


def fill(instance: Placed, out: Array) -> None:
    if "parts" in instance.annotation:
        parts = [
            cv2.transform(part[None], instance.matrix).round().astype(np.int32) for part in instance.annotation["parts"]
        ]
        cv2.fillPoly(out, parts, (1,))
    else:
        bitmap = np.ascontiguousarray(COCO_FILE.annToMask(instance.annotation))
        cv2.warpAffine(bitmap, instance.matrix, out.shape[::-1], out, cv2.INTER_NEAREST)


def make_batch(entries: list[dict[str, Any]]) -> list[torch.Tensor]:
    examples = [(mosaic if JOB["geometry"] == "mosaic" else resized)(entry) for entry in entries]
    canvas = (1024, 1024) if JOB["geometry"] == "lsj" else canvas_for([image.shape[:2] for image, _ in examples])
    instances = [instance for _, own in examples for instance in own]
    images = shared_zeros((len(examples), 3, *canvas), torch.float32)
    masks = shared_zeros((len(instances), *canvas), torch.uint8)
    free_masks = iter(masks.numpy())
    for planes, (image, own) in zip(images.numpy(), examples, strict=True):
        height, width = image.shape[:2]
        for plane, channel, table in zip(planes, cv2.split(image), TABLES, strict=True):
            cv2.LUT(channel, table, plane[:height, :width])
        for instance in own:
            fill(instance, next(free_masks)[:height, :width])
    boxes = torch.from_numpy(np.array([instance.box for instance in instances], np.float32))
    return [images, masks, boxes, torch.tensor([instance.annotation["category_id"] for instance in instances])]


if __name__ == "__main__":
    serve_batches(ENTRIES, make_batch)
