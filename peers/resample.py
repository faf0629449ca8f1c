"""Resizes by torch and OpenCV. As a script, measures how far raw RGB files are from them."""

import json
import sys

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image

Pixels = NDArray[np.uint8]


def torch_antialiased(pixels: Pixels, width: int, height: int) -> Pixels:
    planes = torch.tensor(pixels).permute(2, 0, 1)[None].float()
    resized = torch.nn.functional.interpolate(planes, (height, width), mode="bilinear", antialias=True)
    return resized[0].permute(1, 2, 0).round().to(torch.uint8).numpy()


def opencv_linear(pixels: Pixels, width: int, height: int) -> Pixels:
    return np.asarray(cv2.resize(pixels, (width, height), interpolation=cv2.INTER_LINEAR), dtype=np.uint8)


def largest_gap(source: str, ours: str, width: int, height: int, antialias: bool) -> int:
    pixels = np.asarray(Image.open(source).convert("RGB"))
    theirs = (torch_antialiased if antialias else opencv_linear)(pixels, width, height)
    return int(np.abs(np.fromfile(ours, np.uint8).astype(int) - theirs.ravel()).max())


if __name__ == "__main__":
    json.dump([largest_gap(**case) for case in json.load(sys.stdin)], sys.stdout)
