"""Writes baseline JPEGs of random size, quality and layout. Reads {folder, count} and prints their paths."""

import json
import sys
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

SAMPLINGS = {
    "444": cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444,
    "422": cv2.IMWRITE_JPEG_SAMPLING_FACTOR_422,
    "440": cv2.IMWRITE_JPEG_SAMPLING_FACTOR_440,
    "420": cv2.IMWRITE_JPEG_SAMPLING_FACTOR_420,
    "411": cv2.IMWRITE_JPEG_SAMPLING_FACTOR_411,
    "grey": cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444,
}


def scene(width: int, height: int, seed: int = 0) -> NDArray[np.uint8]:
    """Gradients, with a patch of noise and a patch of saturated checks, so that blocks are both sparse and full."""
    y, x = np.mgrid[:height, :width]
    pixels = np.stack([x * 255 // width, y * 255 // height, (x + y) * 3 % 256], axis=-1).astype(np.uint8)
    noise = np.random.default_rng(seed).integers(0, 256, pixels.shape, dtype=np.uint8)
    pixels[height // 2 :, width // 2 :] = noise[height // 2 :, width // 2 :]
    pixels[: height // 3, width // 2 :] = noise[: height // 3, width // 2 :] // 128 * 255
    return pixels


def write_jpeg(
    path: Path, pixels: NDArray[np.uint8], sampling: str, quality: int = 85, restart: int = 0, optimize: bool = True
) -> None:
    options = {
        cv2.IMWRITE_JPEG_SAMPLING_FACTOR: SAMPLINGS[sampling],
        cv2.IMWRITE_JPEG_QUALITY: quality,
        cv2.IMWRITE_JPEG_RST_INTERVAL: restart,
        cv2.IMWRITE_JPEG_OPTIMIZE: int(optimize),
    }
    cv2.imwrite(
        str(path), pixels[..., 1] if sampling == "grey" else pixels, [n for pair in options.items() for n in pair]
    )


def write_variants(folder: Path, count: int) -> list[str]:
    random = np.random.default_rng(1)
    paths = []
    for index in range(count):
        sampling = ["444", "422", "440", "420", "grey"][index // 100 % 5]
        width, height, restart, optimize = (int(n) for n in random.integers([5, 1, -8, 0], [150, 150, 9, 2]))
        path = folder / f"{index}-{sampling}.jpg"
        write_jpeg(path, scene(width, height, index), sampling, index % 100 + 1, max(restart, 0), bool(optimize))
        paths.append(str(path))
    return paths


if __name__ == "__main__":
    request = json.load(sys.stdin)
    json.dump(write_variants(Path(request["folder"]), request["count"]), sys.stdout)
