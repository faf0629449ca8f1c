import gc
import json
import pickle
import shutil
from collections import Counter

import maskline
import numpy as np
import pytest
from maskline import _inspector
from PIL import Image
from pycocotools.coco import COCO
from support import BIG_ID, CATEGORY_IDS, open_loader, wait_until_gone


@pytest.fixture(scope="module")
def data(shapes):
    return maskline.Dataset(shapes, fields=["area"], image_fields=["file_name"])


def ids(dataset):
    return [record.image_id for record in dataset]


def test_records_equal_what_pycocotools_and_pillow_read(data, shapes):
    coco = COCO(shapes)
    assert ids(data) == list(coco.imgs) and data[-1].image_id == BIG_ID
    for record in data:
        entry, annotations = coco.imgs[record.image_id], coco.imgToAnns[record.image_id]
        assert (record.width, record.height) == (entry["width"], entry["height"])
        assert record.image_fields == {"file_name": entry["file_name"]}
        assert record.fields == {"area": [one["area"] for one in annotations]}
        assert record.category_ids == [one["category_id"] for one in annotations]
        assert record.crowd.tolist() == [one["iscrowd"] == 1 for one in annotations]
        corners = [[x, y, x + width, y + height] for x, y, width, height in (one["bbox"] for one in annotations)]
        assert record["boxes"].tolist() == corners
        assert record.keypoints.shape == (len(annotations), 2, 3)
        assert np.array_equal(record.image, Image.open(record.file))
        masks = np.reshape([coco.annToMask(one) for one in annotations], (-1, record.height, record.width))
        assert np.array_equal(record.masks, masks)
    assert data.instance_counts == [len(coco.getAnnIds(catIds=[one])) for one in CATEGORY_IDS]
    assert data.image_counts == [len(coco.getImgIds(catIds=[one])) for one in CATEGORY_IDS]
    with pytest.raises(IndexError):
        data[12]


def test_views(data):
    train, val = data.random_split(np.array([0.75, 0.25]), seed=1)
    assert (len(train), len(val)) == (9, 3) and sorted(ids(train) + ids(val)) == ids(data)
    assert ids(data.random_split([9, 3], seed=1)[1]) == ids(val) != ids(data.random_split([9, 3], seed=2)[1])
    assert ids(data.subset(np.array([3, 0, 3]))) == [103, 100, 103] and ids(data[1:3]) == [101, 102]
    both = maskline.concat([train, val], weights=[1, 1])
    assert Counter(ids(both)) == Counter(ids(train) + 3 * ids(val))
    assert len({each.fingerprint for each in (data, train, val, both)}) == 4
    assert ids(pickle.loads(pickle.dumps(both))) == ids(both)


@pytest.mark.parametrize(
    ("call", "text"),
    [
        (lambda data, _: data.subset([0, 12]), r"indices\[1\] must be"),
        (lambda data, _: data.subset(np.ones(12, bool)), r"indices\[0\] must be"),
        (lambda data, _: data.random_split([]), "random_split: shares must be"),
        (lambda data, _: maskline.concat([data, data]).random_split([0.5, 0.5]), "SPLIT_WOULD_LEAK"),
        (lambda data, path: maskline.concat([data, path]), "datasets must be"),
        (lambda _, path: maskline.Dataset(path, clear_crowd=True), "did you mean 'clear_crowds'"),
        (lambda _, path: maskline.Dataset(path, image_fields="area"), "Dataset: image_fields must be a list"),
        (lambda _, path: maskline.Dataset(path, fields="area"), "Dataset: fields must be a list"),
        (lambda _, path: maskline.Dataset(path, on_error="warn"), "Dataset: on_error must be"),
    ],
)
def test_wrong_calls_are_refused_in_pythons_words(data, shapes, call, text):
    with pytest.raises(maskline.MasklineError, match=text):
        call(data, shapes)


def test_a_file_is_read_once_and_a_later_change_is_refused(data, shapes, tmp_path, monkeypatch):
    shutil.copy(shapes, tmp_path)
    monkeypatch.chdir(tmp_path)
    opened = maskline.Dataset("instances.json", images=shapes.parent / "images")
    coco = json.loads(shapes.read_text())
    (tmp_path / "instances.json").write_text(json.dumps({**coco, "annotations": coco["annotations"][1:]}))
    monkeypatch.chdir(shapes.parent)
    assert opened.random_split([6, 6])[0][0].boxes.shape[1] == 4
    with pytest.raises(maskline.MasklineError, match="DATASET_CHANGED"):
        pickle.loads(pickle.dumps(opened))[0]


def test_node_ends_when_idle_and_with_the_last_dataset(shapes, monkeypatch):
    def pid():
        return _inspector._shared.inspector().connection._node._process.pid

    monkeypatch.setattr(_inspector, "_shared", _inspector.Shared())
    monkeypatch.setattr(_inspector, "IDLE_SECONDS", 0.5)
    view = maskline.Dataset(shapes)[2:]
    wait_until_gone(pid())
    monkeypatch.setattr(_inspector, "IDLE_SECONDS", 300)
    assert view[0].image_id == 102
    second = pid()
    del view
    gc.collect()
    wait_until_gone(second)


def test_fields_files_and_lvis_lists_reach_batches_through_views_and_mixes(shapes, tmp_path):
    coco = json.loads(shapes.read_text())
    for one in coco["annotations"]:
        one["track"] = f"file {one['id']}"
    for one in coco["images"]:
        one.update(neg_category_ids=[CATEGORY_IDS[2]], camera=f"at {one['file_name']}")
    coco["categories"][0]["frequency"] = "r"
    (tmp_path / "lvis.json").write_text(json.dumps(coco))
    names = {"fields": ["track"], "image_fields": ["camera", "neg_category_ids"]}
    lvis = maskline.Dataset(tmp_path / "lvis.json", images=shapes.parent / "images", **names)
    record = {"image": np.zeros((90, 90, 3), np.uint8), "image_id": "mine", "camera": "none", "track": ["record"]}
    record |= {"boxes": [[9, 9, 80, 80]], "labels": ["new"], "annotation_ids": ["own"]}
    mine = maskline.Dataset.from_records([record], fields=["track"], image_fields=["camera"])
    both = maskline.concat([mine, lvis.random_split([8, 4])[0]], weights=[1, 2])
    sources = {record.image_id: record for record in both}
    assert both.categories[1]["frequency"] == "r" and sources["mine"].negative_labels in (None, [])
    steps = [{"use": "mosaic", "size": 96}]
    with open_loader(both, pipeline={"format": "maskline-pipeline", "version": 1, "train": steps}, workers=1) as loader:
        del both, mine
        assert [one["name"] for one in loader.categories] == ["new", "kind 3", "kind 7", "kind 20"]
        batches = list(loader)
    mixed = kept_negatives = 0
    for batch in batches:
        assert batch.fields == {"track": ["record" if one == "own" else f"file {one}" for one in batch.annotation_ids]}
        for at, source in enumerate(sources[one] for one in batch.image_ids):
            own = slice(*batch.offsets[at : at + 2])
            assert (batch.files[at], batch.image_fields["camera"][at]) == (source.file, source.image_fields["camera"])
            is_negative = source.image_id != "mine" and 3 not in batch.labels[own]
            assert batch.negative_labels[at] == ([3] if is_negative else [])
            kept_negatives += is_negative
            mixed += not set(batch.annotation_ids[own]) <= set(source.annotation_ids)
    assert mixed and kept_negatives and any("own" in batch.annotation_ids for batch in batches)
