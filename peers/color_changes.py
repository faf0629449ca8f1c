"""Colour changes by torchvision and OpenCV. As a script, measures how far raw RGB files are from them."""

import json
import sys
from typing import Any

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torchvision.transforms.v2 import functional

Pixels = NDArray[np.uint8]
Steps = list[tuple[str, float]]


def torchvision_steps(pixels: Pixels, steps: Steps, as_float: bool) -> Pixels:
    """On bytes, torchvision truncates after each step. On floats, only the result is rounded here."""
    image = torch.tensor(pixels).permute(2, 0, 1)
    if as_float:
        image = image / 255
    for name, amount in steps:
        if name == "grayscale":
            image = functional.rgb_to_grayscale(image, num_output_channels=3)
        elif name == "blur":
            image = functional.gaussian_blur(image, [7, 7], [amount, amount])
        else:
            image = getattr(functional, f"adjust_{name}")(image, amount)
    if as_float:
        image = (image * 255).round()
    return np.asarray(image.permute(1, 2, 0)).astype(np.uint8)


def yolact_steps(pixels: Pixels, offset: float, gain: float, saturation: float, turns: float) -> NDArray[np.float32]:
    """On floats in OpenCV's HSV, with the gain last and no clamping."""
    hsv = np.asarray(cv2.cvtColor(pixels.astype(np.float32) + offset, cv2.COLOR_RGB2HSV), dtype=np.float32)
    hsv[..., 0] = (hsv[..., 0] + 360 * turns) % 360
    hsv[..., 1] *= saturation
    return np.asarray(cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB) * gain, dtype=np.float32)


def largest_gaps(case: dict[str, Any]) -> dict[str, int]:
    pixels = np.asarray(Image.open(case["source"]).convert("RGB"))
    ours = np.fromfile(case["ours"], np.uint8).astype(int)
    return {
        kind: int(np.abs(ours - torchvision_steps(pixels, case["steps"], kind == "floats").ravel()).max())
        for kind in case["kinds"]
    }


if __name__ == "__main__":
    torch.set_num_threads(1)
    json.dump([largest_gaps(case) for case in json.load(sys.stdin)], sys.stdout)
