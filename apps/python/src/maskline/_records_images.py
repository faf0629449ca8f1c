"""Gives each record's image a file that Node can read."""

from __future__ import annotations

import hashlib
import os
import struct
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import describe
from ._spool import Spool

EXIF_ORIENTATION = 0x0112
# By the number of channels.
PNG_COLOR_TYPES = {1: 0, 3: 2, 4: 6}
PNG_FILTER_UP = 2


def to_array(value: Any) -> NDArray[Any]:
    return np.asarray(value.detach().cpu() if hasattr(value, "detach") else value)


def store_image(image: Any, spool: Spool, *, folder: str, exif: object) -> tuple[str, int | None]:
    """An absolute path or a name in the spool, and the EXIF orientation that a PIL image's pixels are left without.

    A name is a hash of the content, which the dataset's fingerprint so covers.
    """
    if isinstance(image, Mapping) and image.keys() & {"bytes", "path"}:
        image = image.get("path") if image.get("bytes") is None else image["bytes"]
    if isinstance(image, str | os.PathLike) and (path := os.fsdecode(image)) and "\0" not in path:
        return os.path.join(folder, path), None
    orientation = None
    if hasattr(image, "getexif"):
        image, orientation = _pixels_of(image, exif)
    elif hasattr(image, "__array__") or isinstance(image, list):
        image = to_array(image)
    if isinstance(image, np.ndarray) and (image.ndim, image.dtype) != (1, np.uint8):
        pixels = _as_levels(_channels_last(image))
        digest = hashlib.sha256(repr((pixels.shape, pixels.itemsize)).encode())
        digest.update(pixels.data)
        name, content = f"{digest.hexdigest()[:32]}.png", _encode_png(pixels)
    elif isinstance(image, bytes | bytearray | memoryview | np.ndarray):
        content = bytes(image)
        name = hashlib.sha256(content).hexdigest()[:32]
    else:
        raise ValueError(f"image must be a path, a file's bytes, a PIL image or an array, but is {describe(image)}")
    spool.add_image(name, content)
    return name, orientation


def _pixels_of(image: Any, exif: object) -> tuple[NDArray[Any], int | None]:
    """The tag outlives `rotate` and `transpose`, so it does not say how a PIL image's pixels lie."""
    try:
        # Loading a TIFF file turns it, and removes the tag.
        image.load()
        orientation = image.getexif().get(EXIF_ORIENTATION)
        if exif == "apply":
            from PIL import ImageOps

            image = ImageOps.exif_transpose(image)
        is_plain = image.mode in ("L", "RGB", "RGBA", "F") or image.mode.startswith("I")
        pixels = np.asarray(image if is_plain else image.convert("RGB"))
    except OSError as error:
        if error.errno is not None:
            raise
        raise ValueError(f"the PIL image cannot be decoded: {error}") from error
    if image.mode == "I" and pixels.min() >= 0 and pixels.max() < 2**16:
        pixels = pixels.astype(np.uint16)
    return pixels, orientation if exif == "auto" and orientation in range(2, 9) else None


def _channels_last(image: NDArray[Any]) -> NDArray[Any]:
    if image.size and image.ndim == 2:
        return image[:, :, None]
    if image.size and image.ndim == 3 and image.shape[2] in PNG_COLOR_TYPES:
        return image
    if image.size and image.ndim == 3 and image.shape[0] in PNG_COLOR_TYPES:
        return image.transpose(1, 2, 0)
    raise ValueError(f"an image must be [H,W], [H,W,C] or [C,H,W] with 1, 3 or 4 channels, but is {list(image.shape)}")


def _as_levels(image: NDArray[Any]) -> NDArray[Any]:
    """Contiguous, and in PNG's byte order."""
    if image.dtype.kind == "u" and image.itemsize <= 2:
        return np.ascontiguousarray(image, f">u{image.itemsize}")
    if image.dtype.kind in "iu" and image.min() >= 0 and image.max() < 256:
        return np.ascontiguousarray(image, np.uint8)
    raise ValueError(f"an image must be uint8 or uint16, but is {image.dtype}; scale it to 0..255 and convert it")


def _encode_png(pixels: NDArray[Any]) -> bytes:
    """Quickly rather than tightly, and without Pillow, which the package does not need."""
    height, width, channels = pixels.shape
    rows = pixels.reshape(height, -1).view(np.uint8)
    lines = np.full((height, 1 + rows.shape[1]), PNG_FILTER_UP, np.uint8)
    lines[:, 1:] = rows
    lines[1:, 1:] -= rows[:-1]
    deflate = zlib.compressobj(1, strategy=zlib.Z_RLE)
    chunks = (
        b"IHDR" + struct.pack(">IIBB3x", width, height, 8 * pixels.itemsize, PNG_COLOR_TYPES[channels]),
        b"IDAT" + deflate.compress(lines.data) + deflate.flush(),
        b"IEND",
    )
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
