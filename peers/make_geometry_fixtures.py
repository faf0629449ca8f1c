"""Writes the sizes, regions and boxes that torchvision's geometric transforms give for seeded inputs."""

import json
import random
from pathlib import Path
from typing import Any

import torch
from torchvision import tv_tensors
from torchvision.transforms import InterpolationMode, v2
from torchvision.transforms.v2 import functional

PACKAGES = Path(__file__).parent.parent / "packages"
DRAWS = 4000

Case = dict[str, Any]


def blank(width: int, height: int) -> torch.Tensor:
    return torch.zeros(1, height, width, dtype=torch.uint8)


def numbered(width: int, height: int) -> torch.Tensor:
    """Each pixel holds its index from 1, so that a crop shows where it was taken. Padding is 0."""
    return torch.arange(1, width * height + 1, dtype=torch.int32).reshape(1, height, width)


def shortest_edge(rng: random.Random) -> Case:
    width, height = rng.randint(100, 900), rng.randint(100, 900)
    drawn = v2.RandomShortestSize(800, 1333).make_params([blank(width, height)])["size"]
    return {"width": width, "height": height, "expected": drawn[::-1]}


def mask_stack(rng: random.Random) -> Case:
    # Odd sources and even targets have no ties, where torch's floats may pick the other pixel.
    width, height, size = 2 * rng.randint(0, 5) + 1, 2 * rng.randint(0, 5) + 1, 2 * rng.randint(1, 5)
    resized = functional.resize(numbered(width, height), [size, size], InterpolationMode.NEAREST_EXACT)
    return {"width": width, "height": height, "size": size, "expected": resized.flatten().tolist()}


def scale_jitter(rng: random.Random) -> Case:
    width, height, factor = rng.randint(100, 900), rng.randint(100, 900), round(rng.uniform(0.1, 2), 3)
    drawn = v2.ScaleJitter((1024, 1024), (factor, factor)).make_params([blank(width, height)])["size"]
    return {"width": width, "height": height, "factor": factor, "expected": drawn[::-1]}


def fixed_crops(rng: random.Random) -> Case:
    width, height = rng.randint(2, 9), rng.randint(2, 9)
    image = numbered(width, height)
    center = functional.center_crop(image, [4, 5]).flatten().tolist()
    fits = width >= 5 and height >= 4
    ten = [crop.flatten().tolist() for crop in functional.ten_crop(image, [4, 5])] if fits else None
    return {"width": width, "height": height, "center": center, "ten": ten}


def affine(rng: random.Random) -> Case:
    angle, scale = rng.randint(-180, 180), round(rng.uniform(0.6, 1.4), 2)
    shear, shift = [rng.randint(-20, 20), rng.randint(-20, 20)], [rng.randint(-9, 9), rng.randint(-9, 9)]
    box = tv_tensors.BoundingBoxes([[80.0, 40.0, 110.0, 57.0]], format="XYXY", canvas_size=(100, 200))
    # torchvision's affine turns clockwise, although its rotate does not.
    moved = functional.affine(box, -angle, shift, scale, shear)
    return {"angle": angle, "scale": scale, "shear": shear, "shift": shift, "expected": moved[0].tolist()}


def summarise(regions: list[list[float]]) -> Case:
    table = torch.tensor(regions, dtype=torch.float64)
    return {"draws": len(regions), "mean": table.mean(0).tolist(), "std": table.std(0).tolist()}


def random_regions() -> Case:
    """The mean and spread of left, top, width and height in the source, for a 120x80 image with two boxes."""
    image = blank(120, 80)
    boxes = tv_tensors.BoundingBoxes([[10.0, 10, 60, 50], [70, 30, 110, 75]], format="XYXY", canvas_size=(80, 120))
    whole = {"left": 0, "top": 0, "width": 120, "height": 80}

    def regions(transform: v2.Transform, inputs: list[Any]) -> Case:
        drawn = [transform.make_params(inputs) or whole for _ in range(DRAWS)]
        return summarise([[region[key] for key in whole] for region in drawn])

    paddings = [v2.RandomZoomOut(p=1).make_params([image])["padding"] for _ in range(DRAWS)]
    return {
        "iouCrop": regions(v2.RandomIoUCrop(), [image, boxes]),
        "randomResizedCrop": regions(v2.RandomResizedCrop(32), [image]),
        "randomCrop": regions(v2.RandomCrop(32), [image]),
        "zoomOut": summarise([[-left, -top, left + 120 + right, top + 80 + low] for left, top, right, low in paddings]),
    }


def write(package: str, fixture: Case) -> None:
    path = PACKAGES / package / "test/fixtures/torchvision.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(fixture, separators=(",", ":")) + "\n")


def main() -> None:
    rng = random.Random(1)
    torch.manual_seed(1)
    write(
        "resize-chunked",
        {"shortestEdge": [shortest_edge(rng) for _ in range(60)], "maskStack": [mask_stack(rng) for _ in range(12)]},
    )
    write(
        "crop-jitter",
        {
            "scaleJitter": [scale_jitter(rng) for _ in range(30)],
            "fixedCrops": [fixed_crops(rng) for _ in range(24)],
            "affine": [affine(rng) for _ in range(20)],
            "regions": random_regions(),
        },
    )


if __name__ == "__main__":
    main()
