import json
import os
import subprocess

import maskline
import numpy as np
import pytest
from PIL import Image
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from support import BIG_ID, CHECKOUT, SHARED_COCO, open_loader


def ground_truth(batch):
    """The batch's own instances, as a perfect model would predict them."""
    predictions = []
    for start, end in zip(batch.offsets, batch.offsets[1:], strict=False):
        rows = start + np.flatnonzero(batch.crowd[start:end] == 0)
        columns = {"boxes": batch.boxes, "labels": batch.labels, "masks": batch.masks, "keypoints": batch.keypoints}
        chosen = {name: column[rows] for name, column in columns.items() if column is not None}
        predictions.append({**chosen, "scores": np.ones(len(rows))})
    return predictions


def scores(coco, results, kind):
    evaluation = COCOeval(coco, coco.loadRes(results), kind)
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    return evaluation.stats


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
    coco = COCO(dataset)
    box, mask = (scores(coco, str(tmp_path / "new/results.json"), kind)[0] for kind in ("bbox", "segm"))
    with capsys.disabled():
        print(f"\n{'COCO' if real else 'painted shapes'}: box AP {box:.4f}, mask AP {mask:.4f}")
    assert box >= 0.99
    assert mask >= 0.9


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


def test_boxes_without_area_are_dropped_and_counted(evaluating):
    loader, batch = evaluating
    results = maskline.CocoResults(loader)
    results.add(batch, [{"boxes": [[9, 9, 1, 1], [1, 1, 9, 9]], "scores": [0.25, 0.5], "labels": [0, 0]}] * 12)
    assert ([entry["score"] for entry in results.entries], results.dropped) == ([0.5] * 12, 12)
    results.reset()
    assert (results.entries, results.dropped) == ([], 0)


def test_masks_alone_are_sized_by_their_own_areas(shapes, evaluating, tmp_path):
    loader, batch = evaluating
    results = maskline.CocoResults(loader)
    results.add(batch, [{**one, "scores": one["scores"] / 2} for one in ground_truth(batch)])
    # Confident false detections: a few pixels, in a box of medium size.
    speck = np.zeros((1, *batch.format.canvas), bool)
    speck[0, :4, :4] = True
    results.add(batch, [{"boxes": [[0, 0, 90, 90]], "scores": [1], "labels": [0], "masks": speck}] * len(batch))
    returned = results.write(tmp_path / "masks.json", masks_only=True)
    whole = results.write(tmp_path / "both.json")
    assert returned == [{key: entry[key] for key in entry.keys() - {"bbox"}} for entry in whole]
    coco = COCO(shapes)
    by_mask, by_box = (scores(coco, str(tmp_path / name), "segm") for name in ("masks.json", "both.json"))
    small = 3
    assert by_mask[0] == by_box[0] and by_mask[small] < by_box[small] - 0.1

    results.add(batch, [{"boxes": [[1, 1, 9, 9]], "scores": [1], "labels": [0]}] * len(batch))
    with pytest.raises(maskline.MasklineError, match="masks_only needs a mask"):
        results.write(tmp_path / "masks.json", masks_only=True)
    assert json.loads((tmp_path / "masks.json").read_text()) == returned


def test_a_second_validation_is_warned_of_but_several_views_are_not(loader, evaluating, caplog):
    results = maskline.CocoResults(loader)

    def add(batches):
        for batch in batches:
            results.add(batch, [{"boxes": [[1, 1, 9, 9]], "scores": [1], "labels": [0]}] * len(batch))

    first = next(iter(loader))
    add([first, first, evaluating[1]])
    loader.load_state_dict(loader.state_dict())
    add(loader)
    assert len(results.entries) == 26 and not caplog.messages
    add(loader)
    assert len(caplog.messages) == 1 and "RESULTS_REPEATED" in caplog.text and "reset()" in caplog.text

    results.reset()
    add(loader)
    assert len(results.entries) == 12 and len(caplog.messages) == 1
    loader.set_epoch(loader.epoch - 1)
    add(loader)
    assert len(caplog.messages) == 2


def test_results_with_text_ids_are_scored_against_an_export_as_the_manual_shows(tmp_path):
    source = tmp_path / "source"
    for folder in ("images", "labels"):
        (source / folder).mkdir(parents=True)
    (source / "classes.txt").write_text("cat\n")
    for index, name in enumerate(["b", "2", "a"]):
        Image.new("RGB", (40, 40)).save(source / f"images/{name}.png")
        (source / f"labels/{name}.txt").write_text(f"0 {0.2 + 0.25 * index} 0.5 0.25 0.5\n")
    command = ["node", CHECKOUT / "apps/cli/bin/maskline.cjs", "export", source, "--out", tmp_path / "truth"]
    subprocess.run(command, check=True)
    with open_loader(source, recipe="identity", eval=True) as loader:
        results = maskline.CocoResults(loader)
        for batch in loader:
            results.add(batch, ground_truth(batch))
    assert all(isinstance(entry["image_id"], str) for entry in results.entries)

    truth = COCO(tmp_path / "truth/instances.json")
    ids = {image.get("source_image_id", image["id"]): image["id"] for image in truth.dataset["images"]}
    renumbered = [{**entry, "image_id": ids[entry["image_id"]]} for entry in results.entries]
    assert scores(truth, renumbered, "bbox")[0] == pytest.approx(1)


def test_one_rank_never_writes_its_share_as_the_whole(shapes, tmp_path):
    with open_loader(shapes, eval=True, rank=0, world_size=2) as loader:
        results = maskline.CocoResults(loader)
    with pytest.raises(maskline.MasklineError, match="CANNOT_MERGE"):
        results.write(tmp_path / "results.json")
    assert not list(tmp_path.iterdir())
    results.write(tmp_path / "results.json", gather=lambda own: [own, [{"image_id": 1}]])
    assert json.loads((tmp_path / "results.json").read_text()) == [{"image_id": 1}]
