"""Writes the masks that torch makes from seeded probability maps."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pycocotools import mask as coco_mask  # type: ignore[import-untyped,unused-ignore]
from torch.nn import functional

FIXTURE = Path(__file__).parent.parent / "packages/rle-io/test/fixtures/probabilities.json"
HEIGHT, WIDTH = 37, 53


def encode(probabilities: torch.Tensor) -> str:
    bitmap = np.asfortranarray((probabilities > 0.5).numpy().astype(np.uint8))
    return str(coco_mask.encode(bitmap)["counts"].decode())


def random_map(height: int, width: int) -> torch.Tensor:
    """Odd thousandths, so that no value is the threshold itself."""
    return (2 * torch.randint(0, 500, (1, 1, height, width), dtype=torch.float64) + 1) / 1000


def resized(height: int, width: int) -> dict[str, Any]:
    values = random_map(height, width)
    on_source = functional.interpolate(values, (HEIGHT, WIDTH), mode="bilinear", align_corners=False)
    return {"dims": [1, height, width], "data": values.flatten().tolist(), "counts": encode(on_source[0, 0])}


def pasted(box: list[float]) -> dict[str, Any]:
    """Samples the map at pixel centres with zeros outside it, which is how detectron2 pastes masks."""
    values = random_map(7, 7)
    xs = (torch.arange(WIDTH, dtype=torch.float64) + 0.5 - box[0]) / (box[2] - box[0]) * 2 - 1
    ys = (torch.arange(HEIGHT, dtype=torch.float64) + 0.5 - box[1]) / (box[3] - box[1]) * 2 - 1
    grid = torch.stack(torch.meshgrid(xs, ys, indexing="xy"), dim=-1)[None]
    on_source = functional.grid_sample(values, grid, align_corners=False)
    return {"box": box, "dims": [1, 1, 7, 7], "data": values.flatten().tolist(), "counts": encode(on_source[0, 0])}


def main() -> None:
    torch.manual_seed(1)
    boxes = [[5.3, 4.1, 40.7, 30.2], [-8.2, -3.4, 20.1, 15.9], [30.6, 20.3, 70.2, 44.4], [10.2, 10.4, 14.1, 13.3]]
    fixture = {
        "height": HEIGHT,
        "width": WIDTH,
        "resized": [resized(6, 9), resized(12, 16), resized(3, 70)],
        "pasted": [pasted(box) for box in boxes],
    }
    FIXTURE.write_text(json.dumps(fixture, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
