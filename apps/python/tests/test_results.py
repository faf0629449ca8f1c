import json
import os

import maskline
import numpy as np
import pytest
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from support import BIG_ID, SHARED_COCO, open_loader


def ground_truth(batch):
    """The batch's own instances, as a perfect model would predict them."""
    predictions = []
    for start, end in zip(batch.offsets, batch.offsets[1:], strict=False):
        rows = start + np.flatnonzero(batch.crowd[start:end] == 0)
        columns = {"boxes": batch.boxes, "labels": batch.labels, "masks": batch.masks, "keypoints": batch.keypoints}
        chosen = {name: column[rows] for name, column in columns.items() if column is not None}
        predictions.append({**chosen, "scores": np.ones(len(rows))})
    return predictions


def average_precision(coco, file, kind):
    evaluation = COCOeval(coco, coco.loadRes(str(file)), kind)
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    return evaluation.stats[0]


@pytest.mark.parametrize("real", [False, True])
def test_the_ground_truth_maps_back_to_itself(shapes, tmp_path, real, capsys):
    if real and not SHARED_COCO.is_dir() and not os.environ.get("CI"):
        pytest.skip("needs ../shared/data")
    dataset = SHARED_COCO / "annotations/instances.json" if real else shapes
    with maskline.Loader(dataset, recipe="mask-rcnn", eval=True, batch_size=4, workers=1) as loader:
        results = maskline.CocoResults(loader)
        for batch in loader:
            results.add(batch, ground_truth(batch))
    results.write(tmp_path / "new/results.json")
    assert [file.name for file in (tmp_path / "new").iterdir()] == ["results.json"]
    box, mask = (average_precision(COCO(dataset), tmp_path / "new/results.json", kind) for kind in ("bbox", "segm"))
    with capsys.disabled():
        print(f"\n{'COCO' if real else 'painted shapes'}: box AP {box:.4f}, mask AP {mask:.4f}")
    assert box >= 0.99
    assert mask >= 0.9


@pytest.fixture(scope="module")
def evaluating(shapes):
    with open_loader(
        shapes, recipe="mask-rcnn", options={"size": 200}, eval=True, batch_size=12, world_size=1
    ) as loader:
        yield loader, next(iter(loader))


def test_ids_keypoints_and_probabilities_return_to_the_source(shapes, evaluating):
    loader, batch = evaluating
    results = maskline.CocoResults(loader)
    # Only the left half of each box is above the threshold.
    halves = np.repeat([[[[0.9] * 14 + [0.1] * 14]]], 28, axis=2)
    predictions = [{**one, "masks": halves.repeat(len(one["boxes"]), 0)} for one in ground_truth(batch)]
    results.add(batch, predictions, masks_over="box")
    wanted = [one for one in json.loads(shapes.read_text())["annotations"] if not one["iscrowd"]]
    assert results.entries[-1]["image_id"] == BIG_ID
    for entry, annotation in zip(results.entries, wanted, strict=True):
        assert (entry["image_id"], entry["category_id"]) == (annotation["image_id"], annotation["category_id"])
        assert entry["keypoints"] == pytest.approx(annotation["keypoints"], abs=1e-3)
        x, y, width, height = annotation["bbox"]
        assert coco_mask.toBbox(entry["segmentation"]) == pytest.approx([x, y, width / 2, height], abs=1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"labels": [3]}, "a label must be from 0 to 2"),
        ({"scores": [float("nan")]}, "scores, all finite"),
        ({"masks": np.ones((1, 5, 5), bool)}, "a mask over the canvas"),
    ],
)
def test_a_bad_prediction_names_its_image_and_adds_nothing(evaluating, change, message):
    loader, batch = evaluating
    results = maskline.CocoResults(loader)
    good = {"boxes": [[1, 1, 9, 9]], "scores": [0.5], "labels": [0]}
    with pytest.raises(maskline.MasklineError, match=message) as raised:
        results.add(batch, [good] * 11 + [good | change])
    assert (raised.value.code, raised.value.image_id, results.entries) == ("BAD_PREDICTION", BIG_ID, [])


def test_one_rank_never_writes_its_share_as_the_whole(shapes, tmp_path):
    with open_loader(shapes, eval=True, rank=0, world_size=2) as loader:
        results = maskline.CocoResults(loader)
    with pytest.raises(maskline.MasklineError, match="CANNOT_MERGE"):
        results.write(tmp_path / "results.json")
    assert not list(tmp_path.iterdir())
    results.write(tmp_path / "results.json", gather=lambda own: [own, [{"image_id": 1}]])
    assert json.loads((tmp_path / "results.json").read_text()) == [{"image_id": 1}]
