"""Has LabelMe and Datumaro, CVAT's converter, write seeded shapes, and notes what each reads back from its files.

Both are large, so this needs an environment of its own: pip install labelme==7.9.1 datumaro==1.13.12 pycocotools
Given `labelme FILE` or `cvat FOLDER`, it prints that tool's reading instead.
"""

import importlib
import io
import json
import math
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pycocotools import mask as coco_mask  # type: ignore[import-untyped,unused-ignore]

FIXTURE = Path(__file__).parent.parent / "packages/datasets/test/fixtures/labelling-tools.json"
HEIGHT, WIDTH = 48, 64
LABELS = ["dog", "cat"]

label_file = importlib.import_module("labelme._label_file")
labelme_utils = importlib.import_module("labelme._utils")
dm = importlib.import_module("datumaro")
random = np.random.default_rng(0)
Entry = dict[str, Any]


def counts_of(bitmap: NDArray[Any]) -> str:
    return str(coco_mask.encode(np.asfortranarray(bitmap.astype(np.uint8)))["counts"].decode())


def ring(angles: NDArray[Any], radii: Any) -> list[list[float]]:
    centre = random.uniform([8, 8], [WIDTH - 8, HEIGHT - 8])
    points: list[list[float]] = (centre + (radii * np.stack([np.cos(angles), np.sin(angles)])).T).round(2).tolist()
    return points


def star() -> list[list[float]]:
    return ring(np.arange(6) * math.pi / 3, random.uniform(6, 14, 6))


def patch(height: int, width: int) -> NDArray[np.bool_]:
    return random.random((height, width)) < 0.6


def labelme_shape(kind: str, points: list[list[float]], **others: Any) -> Entry:
    usual: Entry = {"label": LABELS[random.integers(2)], "group_id": None, "mask": None, "flags": {}, "description": ""}
    return {**usual, "locked": False, "other_data": {}, "shape_type": kind, "points": points, **others}


def write_labelme(file: Path) -> None:
    turn = random.uniform(0, math.pi)
    shapes = [
        labelme_shape("polygon", star()),
        labelme_shape("polygon", star(), label="cat", group_id=0),
        labelme_shape("rectangle", [[40.2, 8.5], [20.7, 30.1]]),
        labelme_shape("circle", star()[:2]),
        labelme_shape("oriented_rectangle", ring(turn + np.array([-0.4, 0.4, math.pi - 0.4, math.pi + 0.4]), 12)),
        labelme_shape("rectangle", [[2, 2], [9, 12]], label="cat", group_id=0),
        labelme_shape("polygon", star(), label="dog", group_id=0),
        labelme_shape("mask", [[5, 7], [13, 11]], mask=patch(5, 9)),
        labelme_shape("mask", [[5, 7], [11, 10]], mask=patch(5, 9)),
        labelme_shape("mask", [[20.5, 7.7], [28.5, 11.7]], mask=patch(5, 9)),
        labelme_shape("mask", [[-3, 44], [5, 51]], mask=patch(8, 9), label="dog", group_id=1),
        labelme_shape("mask", [[60, -2], [68, 5]], mask=patch(8, 9), label="dog", group_id=1),
    ]
    png = io.BytesIO()
    Image.new("RGB", (WIDTH, HEIGHT), (10, 120, 230)).save(png, "PNG")
    annotation = label_file.Annotation(f"{file.stem}.png", png.getvalue(), shapes, {}, {})
    label_file.write_label_file(
        filename=str(file), annotation=annotation, image_height=HEIGHT, image_width=WIDTH, save_image_data=True
    )


def read_labelme(file: Path) -> list[Entry]:
    """LabelMe numbers the instances of a whole image, and then paints each by itself so that none covers another."""
    annotation = label_file.read_label_file(filename=str(file))
    size = Image.open(io.BytesIO(annotation.image_data)).size[::-1]
    groups: dict[object, list[Entry]] = {}
    for number, shape in enumerate(annotation.shapes):
        if shape["shape_type"] not in ("line", "linestrip", "point"):
            groups.setdefault(number if shape["group_id"] is None else (shape["label"], shape["group_id"]), []).append(
                shape
            )
    instances = []
    for shapes in groups.values():
        name = shapes[0]["label"]
        _, numbers = labelme_utils.shapes_to_label(img_shape=size, shapes=shapes, label_name_to_value={name: 1})
        assert numbers.max() == 1
        painted = all(shape["shape_type"] == "mask" for shape in shapes)
        instances.append({"name": name, "counts": counts_of(numbers), "painted": painted})
    return instances


def scattered() -> NDArray[np.bool_]:
    bitmap = np.zeros((HEIGHT, WIDTH), bool)
    top, left = random.integers(0, [HEIGHT - 6, WIDTH - 10])
    bitmap[top : top + 7, left : left + 11] = patch(7, 11)
    return bitmap


def export(folder: Path, kind: str, annotations: Any, subsets: list[str]) -> None:
    image = dm.Image.from_numpy(np.zeros((HEIGHT, WIDTH, 3), np.uint8), ext=".png")
    items = [
        dm.DatasetItem(f"{subset}{number}", subset=subset, media=image, annotations=annotations())
        for subset in subsets
        for number in range(2)
    ]
    dm.Dataset.from_iterable(items, categories=LABELS).export(str(folder), kind, save_media=True)


def cvat_shapes() -> list[Any]:
    x, y, turn = random.uniform([15, 15, 0], [40, 30, 360]).round(1).tolist()
    return [
        dm.Mask(scattered(), label=1),
        dm.Bbox(x, y, 11.5, 7.25, label=0, z_order=2),
        dm.Polygon(np.ravel(star()).tolist(), label=1),
        dm.components.annotation.RotatedBbox(x, y, 20, 8, turn, label=0),
    ]


def read_cvat(folder: Path) -> dict[str, list[Entry]]:
    """By subset and name. Shapes that Maskline leaves out are left out."""
    images = {}
    for item in dm.Dataset.import_from(str(folder), "cvat"):
        height, width = item.media.size
        instances = []
        for shape in item.annotations:
            if shape.label is None or shape.type.name not in ("mask", "bbox", "polygon", "rotated_bbox"):
                continue
            entry: Entry = {"label": shape.label, "z_order": shape.z_order}
            # Datumaro keeps the file's two decimals as float32.
            points = [round(value, 2) for value in getattr(shape, "points", [])]
            if shape.type.name == "mask":
                entry["counts"] = counts_of(shape.image)
            elif shape.type.name == "polygon":
                entry["counts"] = coco_mask.frPyObjects([points], height, width)[0]["counts"].decode()
            elif shape.type.name == "bbox":
                entry["box"] = points
            else:
                entry["corners"] = np.ravel(shape.as_polygon()).round(4).tolist()
            instances.append(entry)
        images[f"{item.subset}/{item.id}"] = instances
    return images


def read_segment_anything(file: Path) -> list[str]:
    return [counts_of(coco_mask.decode(each["segmentation"])) for each in json.loads(file.read_text())["annotations"]]


def texts_in(folder: Path) -> dict[str, str]:
    files = sorted(file for file in folder.rglob("*") if file.suffix in (".json", ".xml"))
    return {file.relative_to(folder).as_posix(): file.read_text() for file in files}


def make(labelme: Path, cvat: Path, anything: Path) -> Entry:
    labelme.mkdir()
    for name in "ab":
        write_labelme(labelme / f"{name}.json")
    export(cvat, "cvat", cvat_shapes, ["train", "val"])
    export(
        anything,
        "segment_anything",
        lambda: [dm.Mask(scattered(), group=int(random.integers(10**6))) for _ in "abc"],
        ["sa"],
    )
    return {
        "labelme": {"files": texts_in(labelme), "images": [read_labelme(file) for file in sorted(labelme.iterdir())]},
        "cvat": {"files": texts_in(cvat), "images": read_cvat(cvat)},
        "segmentAnything": {
            "files": texts_in(anything),
            "images": [read_segment_anything(file) for file in sorted(anything.rglob("*.json"))],
        },
    }


if __name__ == "__main__":
    if len(sys.argv) == 3:
        path = Path(sys.argv[2])
        print(json.dumps(read_labelme(path) if sys.argv[1] == "labelme" else read_cvat(path)))
    else:
        with tempfile.TemporaryDirectory() as scratch:
            fixture = make(*(Path(scratch) / name for name in ("labelme", "cvat", "anything")))
        FIXTURE.write_text(json.dumps(fixture) + "\n")
