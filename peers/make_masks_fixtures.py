"""Writes pycocotools' masks for seeded polygons: self-crossing, off the canvas, on grid ties, and moved."""

import json
import random
from pathlib import Path
from typing import Any

from coco_masks import describe

FIXTURE = Path(__file__).parent.parent / "packages/masks/test/fixtures/polygons.json"


def random_part(rng: random.Random, side: int) -> list[float]:
    reach = rng.choice([0, 0, side // 2, 5 * side, 20_000])
    decimals = rng.choice([0, 1, 2])
    return [round(rng.uniform(-reach, side + reach), decimals) for _ in range(2 * rng.randint(3, 7))]


def move(part: list[float], m: list[float]) -> list[float]:
    points = zip(part[::2], part[1::2], strict=True)
    return [value for x, y in points for value in (m[0] * x + m[1] * y + m[2], m[3] * x + m[4] * y + m[5])]


def make_case(rng: random.Random, moved: bool) -> dict[str, Any]:
    size = {"width": rng.randint(1, 30), "height": rng.randint(1, 30)}
    shapes = [[random_part(rng, max(size.values())) for _ in range(rng.choice([1, 1, 2, 3]))] for _ in range(3)]
    matrix: list[float] = [1, 0, 0, 0, 1, 0]
    if moved:
        matrix = [round(rng.uniform(low, high), 3) for low, high in [(-1.5, 1.5), (-1.5, 1.5), (0, 20)] * 2]
    segmentations = [[move(part, matrix) for part in parts] for parts in shapes]
    return {**size, "shapes": shapes, "matrix": matrix, "expected": describe({**size, "segmentations": segmentations})}


def main() -> None:
    rng = random.Random(1)
    cases = [json.dumps(make_case(rng, moved=index % 3 == 0), separators=(",", ":")) for index in range(60)]
    FIXTURE.write_text("[\n" + ",\n".join(cases) + "\n]\n")


if __name__ == "__main__":
    main()
