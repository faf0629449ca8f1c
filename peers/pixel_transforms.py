"""Measures how far raw RGB files are from what OpenCV makes of the same pixels."""

import json
import sys
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]


def brightness_contrast(image: Image, gain: float, share: float, of_mean: bool = False) -> Image:
    return cv2.addWeighted(image, gain, image, 0, share * (float(image.mean()) if of_mean else 255))


def hsv_shifts(image: Image, turns: float, saturation: float, value: float) -> Image:
    """On floats, since the 8-bit hue has steps of two degrees."""
    hsv: Image = cv2.cvtColor(image.astype(np.float32) / 255, cv2.COLOR_RGB2HSV)
    hsv[..., 0] = (hsv[..., 0] + 360 * turns) % 360
    hsv[..., 1] = np.where(hsv[..., 1] > 0, np.clip(hsv[..., 1] + saturation, 0, 1), 0)
    hsv[..., 2] = np.clip(hsv[..., 2] + value, 0, 1)
    return np.asarray(cv2.cvtColor(hsv, cv2.COLOR_HSV2RGB)) * 255


def normalized_filter(image: Image, kernel: list[list[int]]) -> Image:
    return cv2.filter2D(image, -1, np.array(kernel) / np.sum(kernel))


def sharpen(image: Image, amount: float, lightness: float) -> Image:
    kernel = np.full((3, 3), -amount)
    kernel[1, 1] = 1 + amount * (7 + lightness)
    return cv2.filter2D(image, -1, kernel)


def unsharp(image: Image, amount: float, size: int, sigma: float) -> Image:
    return cv2.addWeighted(image, 1 + amount, cv2.GaussianBlur(image, (size, size), sigma), -amount, 0)


def clahe(image: Image, limit: float, columns: int, rows: int) -> Image:
    lab: Image = cv2.cvtColor(image, cv2.COLOR_RGB2LAB)
    lab[..., 0] = cv2.createCLAHE(limit, (columns, rows)).apply(lab[..., 0])
    return cv2.cvtColor(lab, cv2.COLOR_LAB2RGB)


def recompress(image: Image, ending: str, quality: int) -> Image:
    setting = cv2.IMWRITE_JPEG_QUALITY if ending == ".jpg" else cv2.IMWRITE_WEBP_QUALITY
    _, encoded = cv2.imencode(ending, image[..., ::-1], [setting, quality])
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB))


def enlarged_noise(image: Image, levels: list[list[list[float]]]) -> Image:
    return np.asarray(np.clip(image + cv2.resize(np.array(levels, float), image.shape[1::-1]), 0, 255))


OPERATIONS: dict[str, Callable[..., Image]] = {
    "brightness_contrast": brightness_contrast,
    "hsv_shifts": hsv_shifts,
    "gamma": lambda image, power: cv2.pow(image / 255, power) * 255,
    "box": lambda image, size: cv2.blur(image, (size, size)),
    "median": cv2.medianBlur,
    "filter": normalized_filter,
    "sharpen": sharpen,
    "unsharp": unsharp,
    "clahe": clahe,
    "recompress": recompress,
    "enlarged_noise": enlarged_noise,
    "rectangle": lambda image, first, last, color: cv2.rectangle(image, first, last, color, cv2.FILLED),
}


def gaps(case: dict[str, Any]) -> dict[str, float]:
    source, ours = (np.fromfile(case[key], np.uint8).reshape(case["shape"]) for key in ("source", "ours"))
    name, *arguments = case["operation"]
    gap = np.abs(ours - OPERATIONS[name](source, *arguments).astype(float).round())
    return {"largest": float(gap.max()), "mean": float(gap.mean())}


if __name__ == "__main__":
    cv2.setNumThreads(1)
    json.dump([gaps(case) for case in json.load(sys.stdin)], sys.stdout)
