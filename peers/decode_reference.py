"""Pillow's pixels for image files. Reads [{path, shrink}] and prints a size and digest for each."""

import hashlib
import json
import sys
from pathlib import Path
from typing import TypedDict

import numpy as np
from PIL import Image, ImageOps


class Pixels(TypedDict):
    width: int
    height: int
    sha256: str


def summarize(image: Image.Image) -> Pixels:
    return {"width": image.width, "height": image.height, "sha256": hashlib.sha256(image.tobytes()).hexdigest()}


def reference_pixels(path: Path, shrink: int = 1) -> Pixels:
    with Image.open(path) as stored:
        if shrink > 1:
            stored.draft(None, (stored.width // shrink, stored.height // shrink))
        image = ImageOps.exif_transpose(stored)
    if image.mode.startswith("I;16"):
        # Pillow would clip 16-bit grey, though it takes the high byte of 16-bit colour.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return summarize(image.convert("RGBA").convert("RGB") if image.mode == "P" else image.convert("RGB"))


if __name__ == "__main__":
    requests = json.load(sys.stdin)
    json.dump([reference_pixels(Path(request["path"]), request.get("shrink", 1)) for request in requests], sys.stdout)
