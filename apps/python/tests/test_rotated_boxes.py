import cv2
import maskline
import numpy as np
import pytest
from maskline import transforms as T
from PIL import Image

ANGLES = [0.3, -1.2, 0.9, -0.1]


def corners_of(box):
    x, y, width, height, angle = map(float, box)
    along, across = np.array([np.cos(angle), np.sin(angle)]), np.array([-np.sin(angle), np.cos(angle)])
    return np.array(
        [(x, y) + a * width / 2 * along + b * height / 2 * across for a, b in [(-1, -1), (1, -1), (1, 1), (-1, 1)]]
    )


@pytest.fixture(scope="module")
def ships(tmp_path_factory):
    """One ship of 10 x 4 pixels an image, whose class is the image's number."""
    folder = tmp_path_factory.mktemp("ships")
    for name in ("images", "labelTxt"):
        (folder / name).mkdir()
    for index, angle in enumerate(ANGLES):
        Image.new("RGB", (32, 32)).save(folder / f"images/{index}.png")
        numbers = corners_of([14, 17, 10, 4, angle]).ravel().tolist()
        (folder / f"labelTxt/{index}.txt").write_text(" ".join(map(str, [*numbers, f"ship{index}", 0])))
    return maskline.Dataset(folder)


def test_angles_are_exact_through_mosaics_turns_and_flips(ships):
    assert ships[1].rotated_boxes == pytest.approx(np.array([[14, 17, 10, 4, ANGLES[1]]]))
    steps = [T.mosaic(size=32), T.affine(rotate=(20, 20)), T.flip(probability=1)]
    with maskline.Loader(ships, transforms=steps, collate={"rotated_boxes": True}, batch_size=4, workers=0) as loader:
        batch = next(iter(loader))
    assert batch.rotated_boxes.dtype == np.float32 and len(batch.labels) > 8
    expected = (np.radians(20) - np.array(ANGLES)[batch.labels] + np.pi / 2) % np.pi - np.pi / 2
    assert batch.rotated_boxes[:, 4] == pytest.approx(expected, abs=1e-6)
    assert np.allclose(batch.rotated_boxes[:, 2:4], [10, 4], atol=1e-5)
    theirs = batch.to_ultralytics()["bboxes"].numpy()
    assert theirs[:, 4] == pytest.approx((expected + np.pi / 4) % np.pi - np.pi / 4, abs=1e-6)
    assert np.allclose(theirs[:, :4] * batch.format.canvas[0], batch.rotated_boxes[:, :4], atol=1e-4)


def test_predictions_come_back_to_the_source(ships):
    steps = [T.resize(size=48), T.affine(rotate=(-40, 40)), T.flip_vertical(probability=1)]
    with maskline.Loader(ships, transforms=steps, collate={"rotated_boxes": True}, batch_size=4, workers=0) as loader:
        batch, results = next(iter(loader)), maskline.CocoResults(loader)
        rows = zip(batch.rotated_boxes, batch.labels, strict=True)
        results.add(batch, [{"rotated_boxes": [box], "labels": [label], "scores": [1]} for box, label in rows])
    assert len(results.entries) == 4
    for entry in results.entries:
        assert entry["rotated_box"] == pytest.approx([14, 17, 10, 4, ANGLES[int(entry["image_id"])]], abs=1e-4)


def test_polygons_and_masks_are_fitted_as_by_opencv(tmp_path):
    from pycocotools import mask as coco_mask

    random = np.random.default_rng(0)
    polygons = [random.uniform(0, 40, (random.integers(3, 20), 2)).round(2) for _ in range(200)]
    runs = coco_mask.frPyObjects([points.ravel().tolist() for points in polygons], 40, 40)
    runs = [{**each, "counts": each["counts"].decode()} for each in runs if coco_mask.area(each)]
    pixels = [np.argwhere(coco_mask.decode(each).T) for each in runs]
    outlines = [*polygons, *((each[:, None] + [[0, 0], [0, 1], [1, 0], [1, 1]]).reshape(-1, 2) for each in pixels)]
    Image.new("RGB", (40, 40)).save(tmp_path / "a.png")
    masks = [*(points.ravel() for points in polygons), *runs]
    data = maskline.Dataset.from_records([{"image": tmp_path / "a.png", "masks": masks, "labels": ["a"] * len(masks)}])
    same_corners = 0
    for points, ours in zip(outlines, data[0].rotated_boxes, strict=True):
        theirs = cv2.minAreaRect(points.astype(np.float32))
        assert ours[2] * ours[3] == pytest.approx(np.prod(theirs[1]), rel=1e-4)
        apart = np.linalg.norm(corners_of(ours)[:, None] - cv2.boxPoints(theirs), axis=2)
        same_corners += apart.min(1).max() < 1e-2
    # Where three points span the shape, several rectangles have the least area.
    assert same_corners > 0.8 * len(outlines)
