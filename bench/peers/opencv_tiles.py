"""512-pixel tiles of large photos, shuffled. It reads the files that Maskline's side has just made.

The plain form decodes an image for each tile. With `pooled`, each worker decodes five images at a time, and shuffles
their tiles, as Maskline does.
"""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from batching import serve_batches, shared_zeros
from opencv_loader import TABLES, Array
from pycocotools.coco import COCO
from timing import JOB
from torch.utils.data import Dataset, IterableDataset

SIDE, OVERLAP, POOL = 512, 64, 5
FOLDER = Path(__file__).parent.parent / "dist/tiled-photos"
COCO_FILE = COCO(FOLDER / "instances.json")

# The image's id, the tile's left and top, and the annotations whose boxes reach into it.
Tile = tuple[int, int, int, list[dict[str, Any]]]


def starts(side: int) -> list[int]:
    return [*range(0, side - SIDE, SIDE - OVERLAP), side - SIDE]


def tiles_of(image: dict[str, Any]) -> list[Tile]:
    def on(left: int, top: int) -> Iterator[dict[str, Any]]:
        for annotation in COCO_FILE.imgToAnns[image["id"]]:
            x, y, width, height = annotation["bbox"]
            if x < left + SIDE and x + width > left and y < top + SIDE and y + height > top:
                yield annotation

    return [(image["id"], x, y, list(on(x, y))) for y in starts(image["height"]) for x in starts(image["width"])]


TILES = {image_id: tiles_of(image) for image_id, image in COCO_FILE.imgs.items()}
for annotation in COCO_FILE.anns.values():
    annotation["parts"] = [
        np.array(part).round().astype(np.int32).reshape(-1, 2) for part in annotation["segmentation"]
    ]


def read(image_id: int) -> Array:
    return np.asarray(cv2.imread(str(FOLDER / COCO_FILE.imgs[image_id]["file_name"]), cv2.IMREAD_COLOR_RGB))


def crop(image: Array, tile: Tile) -> tuple[Array, Tile]:
    _, left, top, _ = tile
    return image[top : top + SIDE, left : left + SIDE], tile


class EachTile(Dataset[tuple[Array, Tile]]):
    tiles = tuple(tile for own in TILES.values() for tile in own)

    def __len__(self) -> int:
        return len(self.tiles)

    def __getitem__(self, index: int) -> tuple[Array, Tile]:
        return crop(read(self.tiles[index][0]), self.tiles[index])


class PooledTiles(IterableDataset[tuple[Array, Tile]]):
    def __iter__(self) -> Iterator[tuple[Array, Tile]]:
        while True:
            images = {image_id: read(image_id) for image_id in random.sample(list(TILES), POOL)}
            tiles = [tile for image_id in images for tile in TILES[image_id]]
            random.shuffle(tiles)
            yield from (crop(images[tile[0]], tile) for tile in tiles)


def make_batch(examples: list[tuple[Array, Tile]]) -> list[torch.Tensor]:
    instances = [(annotation, left, top) for _, (_, left, top, own) in examples for annotation in own]
    images = shared_zeros((len(examples), 3, SIDE, SIDE), torch.float32)
    masks = shared_zeros((len(instances), SIDE, SIDE), torch.uint8)
    for planes, (image, _) in zip(images.numpy(), examples, strict=True):
        for plane, channel, table in zip(planes, cv2.split(image), TABLES, strict=True):
            cv2.LUT(channel, table, plane)
    boxes = np.zeros((len(instances), 4), np.float32)
    for mask, box, (annotation, left, top) in zip(masks.numpy(), boxes, instances, strict=True):
        cv2.fillPoly(mask, annotation["parts"], (1,), offset=(-left, -top))
        x, y, width, height = annotation["bbox"]
        box[:] = x - left, y - top, x + width - left, y + height - top
    labels = torch.tensor([annotation["category_id"] for annotation, _, _ in instances])
    return [images, masks, torch.from_numpy(boxes.clip(0, SIDE)), labels]


if __name__ == "__main__":
    if JOB.get("pooled"):
        # Whole pools are timed, so that each turn has its share of decodes.
        serve_batches(PooledTiles(), make_batch, multiple=40 * JOB["workers"])
    else:
        serve_batches(EachTile(), make_batch)
