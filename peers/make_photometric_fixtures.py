"""Writes what torchvision and OpenCV make of a noise image, for the tests of photometric."""

import base64
import json
from pathlib import Path

import numpy as np
from color_changes import Pixels, Steps, torchvision_steps, yolact_steps

OUT = Path(__file__).parent.parent / "packages/photometric/test/fixtures/colors.json"

CASES: list[Steps] = [
    *([(name, gain)] for name in ("brightness", "contrast", "saturation") for gain in (0, 0.6, 1.7)),
    *([("hue", turns)] for turns in (-0.5, -0.07, 0.3)),
    [("grayscale", 1)],
    [("blur", 1.3)],
    [("brightness", 1.3), ("contrast", 1.4), ("saturation", 0.6), ("hue", 0.05)],
    [("brightness", 1.3), ("saturation", 0.6), ("hue", 0.05), ("contrast", 1.4)],
]


def text(pixels: Pixels) -> str:
    return base64.b64encode(pixels.tobytes()).decode()


def main() -> None:
    random = np.random.default_rng(0)
    source = random.integers(0, 256, (11, 17, 3), dtype=np.uint8)
    source[0, :5] = [[0, 0, 0], [255, 255, 255], [90, 90, 90], [255, 0, 0], [0, 255, 255]]
    cases = [
        {
            "steps": steps,
            "floats": text(torchvision_steps(source, steps, as_float=True)),
            "bytes": text(torchvision_steps(source, steps, as_float=False)),
        }
        for steps in CASES
    ]
    # Mid tones stay within 0..255, where clamping makes no difference.
    mid_tones = random.integers(70, 170, source.shape, dtype=np.uint8)
    yolact = yolact_steps(mid_tones, offset=-20, gain=1.4, saturation=1.3, turns=-0.04).round().astype(np.uint8)
    fixture = {"width": 17, "height": 11, "source": text(source), "cases": cases}
    OUT.write_text(json.dumps({**fixture, "midTones": text(mid_tones), "yolact": text(yolact)}, indent=1) + "\n")


if __name__ == "__main__":
    main()
