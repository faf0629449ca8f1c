import maskline
import numpy as np
import pytest
from pycocotools.coco import COCO
from test_results import ground_truth, scores


@pytest.fixture(scope="module")
def results(shapes):
    """Of a model that is a little off, and whose loader is closed."""
    random = np.random.default_rng(0)
    with maskline.Loader(shapes, recipe="mask-rcnn", eval=True, batch_size=4, workers=0) as loader:
        results = maskline.CocoResults(loader)
        for batch in loader:
            predictions = ground_truth(batch)
            for one in predictions:
                one["boxes"] = one["boxes"] + random.uniform(-12, 12, one["boxes"].shape)
                one["masks"] = np.roll(one["masks"], 12, axis=2)
                one["scores"] = random.random(len(one["boxes"]))
            results.add(batch, predictions)
    return results


@pytest.mark.parametrize(("kind", "masks_only"), [("bbox", False), ("segm", False), ("segm", True)])
def test_the_figures_are_those_of_pycocotools(shapes, results, tmp_path, kind, masks_only):
    expected = scores(COCO(shapes), results.write(tmp_path / "results.json", masks_only=masks_only), kind)
    evaluation = results.evaluate(kind, masks_only=masks_only)
    assert evaluation["stats"] == pytest.approx(expected.tolist(), abs=1e-12)
    assert 0.1 < evaluation["metrics"]["AP"] < 0.95


def test_errors_name_keywords_and_no_temporary_file(results, monkeypatch):
    with pytest.raises(maskline.MasklineError, match="max_detections must be an integer of at least 10"):
        results.evaluate(max_detections=3)
    with pytest.raises(maskline.MasklineError, match="type must be one of bbox, segm, keypoints"):
        results.evaluate("mask")
    monkeypatch.setattr(results, "entries", [{**results.entries[0], "image_id": "elsewhere"}])
    with pytest.raises(maskline.MasklineError, match=r"no image has the id .* skip_unknown$"):
        results.evaluate()
    assert results.evaluate(skip_unknown=True)["stats"][0] == 0
