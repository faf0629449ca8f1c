"""Ultralytics reads what `maskline export --to yolo` writes."""

import json
import subprocess
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pycocotools import mask as coco_mask
from test_ultralytics import adapter  # noqa: F401

pytestmark = [
    pytest.mark.skipif(find_spec("ultralytics") is None, reason="needs ultralytics"),
    pytest.mark.usefixtures("adapter"),
]

LAUNCHER = Path(__file__).parents[2] / "cli/bin/maskline.cjs"
WIDTH, HEIGHT = 53, 37
NAMES = ["no", "1_0", 'é: "#']
# A 20 x 5 rectangle.
TURNED = [10, 5, 26, 17, 23, 21, 7, 9]


@pytest.fixture(scope="module")
def masks():
    """Noise: the first of each pair is one region with many holes, and the second has many regions."""
    import cv2

    made = []
    for noise in np.random.default_rng(15).random((6, HEIGHT, WIDTH)):
        _, regions = cv2.connectedComponents((noise < 0.7).astype(np.uint8), connectivity=4)
        made += [regions == 1 + np.bincount(regions.ravel())[1:].argmax(), noise < 0.2]
    return made


def export(folder, annotations, *flags):
    """Each of two images has all the annotations, and a crowd. Gives the data and labels that Ultralytics reads."""
    from ultralytics.data.dataset import YOLODataset
    from ultralytics.data.utils import check_det_dataset

    images = [{"id": n, "file_name": f"{n}.png", "width": WIDTH, "height": HEIGHT} for n in range(2)]
    for n in range(2):
        Image.new("RGB", (WIDTH, HEIGHT), (n, 0, 0)).save(folder / f"{n}.png")
    crowd = {"bbox": [0, 0, 9, 9], "iscrowd": 1}
    listed = [{"image_id": n, "category_id": 7, **each} for n in range(2) for each in (*annotations, crowd)]
    categories = [{"id": 5 + n, "name": name, "keypoints": ["left", "right"]} for n, name in enumerate(NAMES)]
    (folder / "instances.json").write_text(
        json.dumps({"images": images, "annotations": listed, "categories": categories})
    )
    command = ["export", folder, "--to", "yolo", "--splits", "train=0.5,val=0.5", "--out", folder / "out", *flags]
    subprocess.run(["node", LAUNCHER, *command], check=True, capture_output=True)

    data = check_det_dataset(str(folder / "out/data.yaml"))
    assert data["names"] == dict(enumerate(NAMES))
    train, val = (YOLODataset(data[split], data=data, task=data["task"], augment=False) for split in ("train", "val"))
    assert sorted(Path(file).name for file in train.im_files + val.im_files) == ["0.png", "1.png"]
    assert val.labels[0]["cls"].ravel().tolist() == [2] * len(annotations)
    return data, val.labels[0]


def test_boxes(tmp_path):
    data, labels = export(tmp_path, [{"bbox": [3, 4, 10, 20]}, {"bbox": [43, 27, 15, 15]}])
    assert data["task"] == "detect"
    np.testing.assert_allclose(labels["bboxes"] * (2 * [WIDTH, HEIGHT]), [[8, 14, 10, 20], [48, 32, 10, 10]], atol=1e-3)


def test_poses(tmp_path):
    data, labels = export(tmp_path, [{"bbox": [3, 4, 10, 20], "keypoints": [5, 6, 1, 90, 6, 2]}])
    assert (data["kpt_shape"], data["flip_idx"]) == ([2, 3], [1, 0])
    np.testing.assert_allclose(labels["keypoints"][0] * [WIDTH, HEIGHT, 1], [[5.5, 6.5, 1], [0, 0, 0]], atol=1e-3)


def test_oriented_boxes(tmp_path):
    from ultralytics.utils.ops import xyxyxyxy2xywhr

    _, labels = export(tmp_path, [{"segmentation": [TURNED]}], "--task", "obb")
    [(x, y, *sides, angle)] = xyxyxyxy2xywhr((labels["segments"][0] * [WIDTH, HEIGHT]).astype(np.float32)[None])
    found = [x, y, *sorted(sides), angle % (np.pi / 2)]
    np.testing.assert_allclose(found, [16.5, 13, 5, 20, np.arctan2(3, 4)], atol=1e-3)


def test_holes_and_parts_survive_in_one_ring(tmp_path, masks):
    from ultralytics.data.utils import polygon2mask

    encoded = [coco_mask.encode(np.asfortranarray(mask, np.uint8)) for mask in masks]
    _, labels = export(tmp_path, [{"segmentation": {**each, "counts": each["counts"].decode()}} for each in encoded])
    for index, (mask, rle, fractions) in enumerate(zip(masks, encoded, labels["segments"], strict=True)):
        ring = (fractions * np.float32([WIDTH, HEIGHT])).ravel()
        assert coco_mask.frPyObjects([ring.tolist()], HEIGHT, WIDTH) == [rle]
        filled = polygon2mask((HEIGHT, WIDTH), [ring]).astype(bool)
        assert filled[mask].all()
        # OpenCV paints outlines, and so the bridges between regions.
        assert (filled & ~mask).sum() <= (1.5 * mask.sum() if index % 2 else 0)
