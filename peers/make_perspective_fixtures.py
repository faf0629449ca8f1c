"""Writes what Albumentations and OpenCV make of fixed corners, and how their draws spread, for perspective's tests."""

import base64
import json
from pathlib import Path
from typing import Any
from unittest.mock import patch

import albumentations
import cv2
import numpy as np
from numpy.typing import NDArray

OUT = Path(__file__).parent.parent / "packages/perspective/test/fixtures/albumentations.json"

WIDTH, HEIGHT = 41, 29
FILL = (200, 30, 90)
CORNERS = [
    [[3.2, 1.7], [39.1, 4.4], [35.6, 27.9], [0.8, 24.3]],
    [[9.5, 2.1], [32.3, 0.4], [40.2, 25.2], [1.1, 28.6]],
]
BOXES = [[12.5, 8.25, 24, 19], [2, 3, 17, 26.5], [30, 20, 41, 29]]
KEYPOINTS = [[14.5, 10.5], [22.25, 17], [0.5, 0.5]]
DRAWS = 20_000


def text(values: NDArray[Any]) -> str:
    return base64.b64encode(values.tobytes()).decode()


def with_corners(
    corners: list[list[float]], image: NDArray[Any], mask: NDArray[Any], keep_size: bool, fit_output: bool
) -> dict[str, Any]:
    step = albumentations.Perspective(keep_size=keep_size, fit_output=fit_output, p=1)
    compose = albumentations.Compose(
        [step],
        bbox_params=albumentations.BboxParams("pascal_voc", label_fields=["ids"]),
        keypoint_params=albumentations.KeypointParams("xy", remove_invisible=False),
    )
    drawing = "albumentations.augmentations.geometric.functional.generate_perspective_points"
    with patch(drawing, return_value=np.array(corners)):
        result = compose(image=image, bboxes=BOXES, ids=list(range(len(BOXES))), keypoints=KEYPOINTS)
    height, width = result["image"].shape[:2]
    stretch = np.diag([width / step.params["max_width"], height / step.params["max_height"], 1])
    # The matrix moves boxes in continuous coordinates, and OpenCV counts pixel centres from 0.
    to_continuous = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
    matrix = np.linalg.inv(to_continuous) @ stretch @ step.params["matrix"] @ to_continuous
    size = (width, height)
    pixels = cv2.warpPerspective(image, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    pixels[cv2.warpPerspective(np.ones_like(mask), matrix, size, flags=cv2.INTER_NEAREST) == 0] = FILL
    return {
        "corners": corners,
        "keepSize": keep_size,
        "fitOutput": fit_output,
        "size": {"width": width, "height": height},
        "pixels": text(pixels),
        "mask": text(np.packbits(cv2.warpPerspective(mask, matrix, size, flags=cv2.INTER_NEAREST) != 0)),
        "ids": [int(one) for one in result["ids"]],
        "boxes": np.round(result["bboxes"], 4).tolist(),
        "keypoints": np.round(result["keypoints"], 4).tolist(),
    }


def spread(scale: tuple[float, float]) -> dict[str, Any]:
    """The mean and deviation of the size, and of where the image's middle lands."""
    step = albumentations.Perspective(scale=scale, keep_size=False, p=1)
    step.set_random_seed(0)
    rows = []
    for _ in range(DRAWS):
        drawn = step.get_params_dependent_on_data({"shape": (HEIGHT, WIDTH, 3)}, {})
        x, y, depth = drawn["matrix"] @ [WIDTH / 2, HEIGHT / 2, 1]
        rows.append([drawn["max_width"], drawn["max_height"], x / depth, y / depth])
    return {"scale": scale, "mean": np.mean(rows, 0).round(3).tolist(), "deviation": np.std(rows, 0).round(3).tolist()}


def main() -> None:
    noise = np.random.default_rng(0).integers(0, 256, (HEIGHT, WIDTH, 3), dtype=np.uint8)
    image = cv2.GaussianBlur(noise, (3, 3), 0)
    ys, xs = np.mgrid[:HEIGHT, :WIDTH]
    distance = np.hypot(xs - 18, ys - 13)
    mask = ((distance > 3) & (distance < 12)).astype(np.uint8)
    choices = [(0, True, False), (1, False, False), (1, True, True), (0, False, True)]
    fixture = {
        "source": {"width": WIDTH, "height": HEIGHT, "pixels": text(image), "mask": text(np.packbits(mask))},
        "boxes": BOXES,
        "keypoints": KEYPOINTS,
        "fill": FILL,
        "cases": [with_corners(CORNERS[index], image, mask, keep, fit) for index, keep, fit in choices],
        "spreads": [spread((0.05, 0.1)), spread((0.1, 0.4))],
    }
    OUT.write_text(json.dumps(fixture) + "\n")


if __name__ == "__main__":
    main()
