"""Writes the expected resizes and blurs of a noise image for the renderer's tests."""

import base64
import json
from pathlib import Path

import numpy as np
import torch
from resample import Pixels, opencv_linear, torch_antialiased
from torchvision.transforms.v2.functional import gaussian_blur

OUT = Path(__file__).parent.parent / "packages/pixels/test/fixtures/resample.json"


def text(pixels: Pixels) -> str:
    return base64.b64encode(pixels.tobytes()).decode()


def blur(pixels: Pixels, size: int, sigma: float) -> Pixels:
    blurred = gaussian_blur(torch.tensor(pixels).permute(2, 0, 1), [size, size], [sigma, sigma])
    return np.asarray(blurred.permute(1, 2, 0), dtype=np.uint8)


def main() -> None:
    source = np.random.default_rng(0).integers(0, 256, (19, 31, 3), dtype=np.uint8)
    resized = [
        {
            "width": width,
            "height": height,
            "torch": text(torch_antialiased(source, width, height)),
            "opencv": text(opencv_linear(source, width, height)),
        }
        for width, height in [(47, 23), (26, 22), (17, 11), (9, 30), (5, 3), (1, 1)]
    ]
    blurred = [{"size": n, "sigma": sigma, "data": text(blur(source, n, sigma))} for n, sigma in [(3, 0.6), (9, 2.0)]]
    fixture = {"source": {"width": 31, "height": 19, "data": text(source)}, "resized": resized, "blurred": blurred}
    OUT.write_text(json.dumps(fixture, indent=1) + "\n")


if __name__ == "__main__":
    main()
