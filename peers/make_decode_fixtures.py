"""Writes the small images in packages/pixels/test/fixtures/decode, and what Pillow reads from each."""

import json
from pathlib import Path

import cv2
import numpy as np
from decode_reference import reference_pixels, summarize
from jpeg_variants import scene, write_jpeg
from PIL import Image, ImageCms

FOLDER = Path(__file__).parent.parent / "packages/pixels/test/fixtures/decode"
ORIENTATION_TAG = 0x112


def write_baseline_jpegs() -> None:
    for sampling in ["444", "422", "440", "420", "grey"]:
        write_jpeg(FOLDER / f"baseline-{sampling}.jpg", scene(53, 37), sampling, quality=97, optimize=False)
        write_jpeg(FOLDER / f"baseline-{sampling}-restarts.jpg", scene(66, 50), sampling, quality=40, restart=2)
    write_jpeg(FOLDER / "jpeg-411.jpg", scene(37, 19), "411")


def write_other_formats() -> None:
    pixels = scene(21, 13)
    image = Image.fromarray(pixels)
    # Alpha is 0 along the left edge, where the colour must survive.
    with_alpha = Image.fromarray(np.dstack([pixels, pixels[..., 0]]))
    cmyk = Image.frombytes("CMYK", image.size, np.dstack([pixels, pixels[::-1, :, 2]]).tobytes())

    image.save(FOLDER / "progressive.jpg", progressive=True)
    image.save(FOLDER / "stored-as-rgb.jpg", keep_rgb=True)
    image.save(FOLDER / "icc.jpg", icc_profile=swapped_profile())
    image.save(FOLDER / "icc.png", icc_profile=swapped_profile())
    image.save(FOLDER / "two-pictures.mpo", save_all=True, append_images=[image.rotate(180)])
    image.save(FOLDER / "png-named.jpg", "PNG")
    image.quantize(40).save(FOLDER / "palette-alpha.png", transparency=3)
    for extension in ["jpg", "tif"]:
        cmyk.save(FOLDER / f"cmyk.{extension}")
    for extension in ["webp", "tif", "bmp", "gif"]:
        image.save(FOLDER / f"rgb.{extension}")
    for extension in ["png", "tif", "bmp", "webp"]:
        with_alpha.save(FOLDER / f"alpha.{extension}", lossless=True, exact=True)
    with_alpha.convert("LA").save(FOLDER / "grey-alpha.png")
    for extension in ["png", "bmp", "tif"]:
        image.convert("L").save(FOLDER / f"grey.{extension}")
        image.convert("1").save(FOLDER / f"one-bit.{extension}")
    # OpenCV gives a 32-bit BMP the long header.
    cv2.imwrite(str(FOLDER / "long-header.bmp"), np.asarray(with_alpha))


def swapped_profile() -> bytes:
    """sRGB with red and blue exchanged, so that a decoder that applied it would be far off. Its date is cleared."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    profile = profile[:24] + bytes(12) + profile[36:]
    return profile.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")


def write_orientations() -> None:
    image = Image.fromarray(scene(40, 20))
    for orientation in range(1, 9):
        exif = Image.Exif()
        exif.endian = "<" if orientation % 2 else ">"
        exif[ORIENTATION_TAG] = orientation
        image.save(FOLDER / f"exif-{orientation}.jpg", exif=exif, optimize=True)
        if orientation == 6:
            image.crop((0, 0, 20, 20)).save(FOLDER / "exif-6-square.jpg", exif=exif, optimize=True)
            for extension in ["png", "webp"]:
                image.save(FOLDER / f"exif-6.{extension}", exif=exif)


def write_sixteen_bit() -> None:
    levels = np.array([[0, 255, 256, 2048, 4095, 4096, 40000, 65535]], dtype=np.uint16)
    for extension in ["png", "tif"]:
        Image.fromarray(levels).save(FOLDER / f"sixteen-grey.{extension}")
    cv2.imwrite(str(FOLDER / "sixteen-rgba.png"), np.dstack([levels, levels[:, ::-1], levels // 2, levels]))


def write_index_maps() -> None:
    for bits in [1, 2, 4, 8]:
        image = Image.fromarray((scene(21, 13)[..., 2] >> (8 - bits)).astype(np.uint8))
        # Every entry is the same colour, so the indices cannot be had from the pixels.
        image.putpalette([9, 9, 9] * 2**bits)
        image.save(FOLDER / f"indices-{bits}.png", bits=bits)


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    for old in FOLDER.iterdir():
        old.unlink()
    write_baseline_jpegs()
    write_other_formats()
    write_orientations()
    write_sixteen_bit()
    write_index_maps()
    paths = sorted(FOLDER.iterdir())
    reducible = [path for path in paths if path.match("baseline-*") or path.match("exif-?.jpg")]
    expected = {
        "pixels": {path.name: reference_pixels(path) for path in paths},
        "reduced": {path.name: {shrink: reference_pixels(path, shrink) for shrink in (2, 4, 8)} for path in reducible},
        "indices": {
            path.name: summarize(Image.open(path))
            for path in paths
            if path.match("indices-*") or path.match("grey.png")
        },
    }
    (FOLDER / "expected.json").write_text(json.dumps(expected, indent=2) + "\n")


if __name__ == "__main__":
    main()
