import json
import pickle

from support import BIG_ID, CATEGORY_IDS, open_loader


def test_named_fields_and_files_reach_the_batch(shapes, tmp_path):
    coco = json.loads(shapes.read_text())
    tracks = {one["id"]: [BIG_ID, {"é": 0.5}] for one in coco["annotations"][::2]}
    for one in coco["annotations"][::2]:
        one["track_id"] = tracks[one["id"]]
    coco["images"][0].update(neg_category_ids=[CATEGORY_IDS[2]], not_exhaustive_category_ids=[CATEGORY_IDS[0]])
    counts = {"image_count": 4, "instance_count": 9, "frequency": "r"}
    coco["categories"][0].update(counts)
    file = tmp_path / "lvis.json"
    file.write_text(json.dumps(coco))
    names = {"fields": ["track_id"], "imageFields": ["neg_category_ids", "not_exhaustive_category_ids"]}
    images = shapes.parent / "images"
    with open_loader(file, images=images, data_options=names, recipe="identity", eval=True, batch_size=3) as loader:
        assert counts.items() <= loader.categories[0].items()
        batch = pickle.loads(pickle.dumps(next(iter(loader))))
    assert batch.fields == {"track_id": [tracks.get(one) for one in batch.annotation_ids]}
    assert batch.image_fields["neg_category_ids"] == [[CATEGORY_IDS[2]], None, None]
    assert (batch.negative_labels, batch.not_exhaustive_labels) == ([[2], [], []], [[0], [], []])
    assert batch.files == [str(images / f"{index}.png") for index in range(3)]


def test_a_batch_pickled_without_fields_has_none(evaluating):
    batch = pickle.loads(pickle.dumps(evaluating[1]))
    for name in ("files", "fields", "image_fields", "negative_labels"):
        del batch.__dict__[name]
    older = pickle.loads(pickle.dumps(batch))
    assert (older.files, older.fields, older.image_fields, older.negative_labels) == ([], {}, {}, None)
