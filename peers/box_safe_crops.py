"""Gives the corners of Albumentations' box-safe crops, for given draws and for its own."""

import json
import os
import sys
from typing import Any

import numpy as np

os.environ["NO_ALBUMENTATIONS_UPDATE"] = "1"

import albumentations


class GivenDraws:
    """Stands in for `random.Random`. With no boxes to keep we draw height, left, top, and they height, top, left."""

    def __init__(self, draws: list[float], around_boxes: bool) -> None:
        self.first = draws[0]
        self.rest = iter(draws if around_boxes else [draws[2], draws[1]])

    def randint(self, low: int, high: int) -> int:
        return low + int(self.first * (high - low + 1))

    def random(self) -> float:
        return next(self.rest)


def crops(case: dict[str, Any], height: int, width: int, count: int) -> dict[str, list[list[int]]]:
    boxes = np.array(case["boxes"], float).reshape(-1, 4) / [width, height, width, height]

    def corners(step: Any) -> list[int]:
        drawn = step.get_params_dependent_on_data({"shape": (height, width, 3)}, {"bboxes": boxes})
        return [int(side) for side in drawn["crop_coords"]]

    plain = albumentations.BBoxSafeRandomCrop(erosion_rate=case["erosion"])
    fixed = []
    for draws in case["draws"]:
        plain.py_random = GivenDraws(draws, len(boxes) > 0 and case["erosion"] < 1)
        fixed.append(corners(plain))
    sized = albumentations.RandomSizedBBoxSafeCrop(64, 64, erosion_rate=case["erosion"])
    sized.set_random_seed(0)
    return {"fixed": fixed, "drawn": [corners(sized) for _ in range(count)]}


if __name__ == "__main__":
    job = json.load(sys.stdin)
    height, width = job["shape"]
    json.dump([crops(case, height, width, job["count"]) for case in job["cases"]], sys.stdout)
