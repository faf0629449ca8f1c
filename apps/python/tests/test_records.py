import gc
import io
import os
import pickle
import subprocess
import sys
import tempfile
import tracemalloc
from pathlib import Path

import maskline
import numpy as np
import pytest
from maskline import _spool
from PIL import Image, ImageOps
from pycocotools import mask as coco_mask

from_records = maskline.Dataset.from_records
PIXELS = np.random.default_rng(0).integers(0, 256, (20, 40, 3), dtype=np.uint8)
GOOD = {"image": PIXELS, "boxes": [[4, 5, 20, 15]], "labels": ["cat"]}


@pytest.fixture(scope="module", autouse=True)
def good():
    """It also keeps one Node process for all the tests."""
    dataset = from_records([GOOD])
    yield dataset


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    return tmp_path / "temporary"


def encoded(image, format="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, format, **options)
    return buffer.getvalue()


def codes(dataset):
    return [finding["code"] for finding in dataset.findings]


def test_every_form_of_image_gives_its_pixels(tmp_path):
    import torch

    picture = Image.fromarray(PIXELS)
    picture.save(tmp_path / "a.png")
    content, palette = encoded(picture), picture.convert("P")
    same = ["a.png", tmp_path / "a.png", content, np.frombuffer(content, np.uint8), picture, picture.convert("RGBA")]
    same += [{"bytes": content, "path": "gone.png"}, {"bytes": None, "path": "a.png"}, PIXELS.tolist()]
    same += [np.asfortranarray(PIXELS), torch.from_numpy(PIXELS).permute(2, 0, 1), PIXELS.astype(np.uint16) * 256 + 7]
    cases = [(one, PIXELS) for one in same] + [
        (palette, palette.convert("RGB")),
        (PIXELS[..., 0], PIXELS[..., [0] * 3]),
    ]
    data = from_records(({"image": image} for image, _ in cases), images=tmp_path)
    for record, (_, expected) in zip(data, cases, strict=True):
        assert np.array_equal(record.image, expected), record


@pytest.mark.parametrize(
    ("boxes", "box"),
    [
        ("xywh", [4, 5, 16, 10]),
        ("cxcywh", [12, 10, 16, 10]),
        ("relative-xyxy", [0.1, 0.25, 0.5, 0.75]),
        ("relative-xywh", [0.1, 0.25, 0.4, 0.5]),
        ("relative-cxcywh", [0.3, 0.5, 0.4, 0.5]),
    ],
)
def test_box_formats(boxes, box):
    data = from_records([{**GOOD, "boxes": np.array([box])}], boxes=boxes)
    assert np.allclose(data[0].boxes, GOOD["boxes"]) and not data.findings


def test_every_form_of_mask_equals_pycocotools():
    import torch

    flat = [0, 0, 30, 4, 12, 18]
    rle = coco_mask.frPyObjects([flat], 20, 40)[0]
    bitmap, points = coco_mask.decode(rle), np.reshape(flat, (3, 2))
    assert bitmap[0, 0]
    masks = [flat, [flat], points, points.tolist(), [points], points[:, None], np.array(flat), rle, bitmap]
    masks += [bitmap.tolist(), bitmap > 0, Image.fromarray(bitmap * 255), torch.from_numpy(bitmap.copy())[None].float()]
    stacked = np.stack([bitmap, 1 - bitmap])
    data = from_records([{"image": PIXELS, "masks": one, "labels": [0] * len(one)} for one in (masks, stacked)])
    assert np.array_equal(data[0].masks, [bitmap] * len(masks)) and np.array_equal(data[1].masks, stacked)
    assert data[0].boxes.tolist() == [coco_mask.toBbox(rle).tolist()] * len(masks) and not data.findings


def test_labels_keypoints_and_crowds():
    def labelled(*labels):
        return [{**GOOD, "labels": [label]} for label in labels]

    def names(data):
        return [one["name"] for one in data.categories], [record.labels[0] for record in data]

    assert names(from_records(labelled("dog", "cat"))) == (["cat", "dog"], [1, 0])
    assert names(from_records(labelled(np.int64(2), 0.0))) == (["0", "1", "2"], [2, 0])
    assert names(from_records(labelled("cat", 0), categories=["dog", "cat"])) == (["dog", "cat"], [1, 0])
    assert names(from_records(labelled(1, 7), categories={7: "dog", 1: "cat"})) == (["dog", "cat"], [1, 0])
    forms = [[[4.1, 5, 2], [np.nan, np.nan, 0]], np.array([[4.1, 5], [np.nan, np.nan]]), [4.1, 5, 2, 0, 0, 0]]
    record = {"image": PIXELS, "boxes": GOOD["boxes"] * 3, "keypoints": forms, "crowd": np.array([True, False, False])}
    read = from_records([record], categories=[{"name": "cat", "keypoints": ["left_ear", "right_ear"]}])[0]
    assert read.keypoints.tolist() == [[[4.1, 5, 2], [0, 0, 0]]] * 3 and read.crowd.tolist() == [True, False, False]


def test_a_pandas_table_with_empty_cells():
    import pandas as pd

    rows = [{**GOOD, "image_id": 7, "score": [np.nan], "day": pd.Timestamp("2020-01-02")}, {"image": PIXELS}]
    rows.append({"image": PIXELS, "boxes": [[np.nan] * 4], "labels": [pd.NA], "score": [None]})
    table = pd.DataFrame(rows)
    for records in (table, table.to_dict("records"), (row for _, row in table.iterrows())):
        data = from_records(records, fields=["score"], image_fields=["day"])
        assert [(one.image_id, one.names, one.fields["score"], one.image_fields["day"]) for one in data] == [
            (7, ["cat"], [None], "2020-01-02T00:00:00"),
            (1, [], [], None),
            (2, [], [], None),
        ]


def test_a_hugging_face_dataset(monkeypatch):
    for name in ("HF_HUB_OFFLINE", "HF_DATASETS_OFFLINE"):
        monkeypatch.setenv(name, "1")
    import datasets

    columns = {"image": [{"bytes": encoded(Image.fromarray(PIXELS)), "path": None}], "boxes": [GOOD["boxes"]]}
    source = datasets.Dataset.from_dict({**columns, "labels": [[1]], "masks": [[[[4, 5, 20, 5, 20, 15, 4, 15]]]]})
    decoded = source.cast_column("image", datasets.Image())
    for records in (source, decoded, decoded.with_format("numpy")):
        record = from_records(records, categories=["dog", "cat"])[0]
        assert np.array_equal(record.image, PIXELS) and (record.names, record.masks.sum()) == (["cat"], 160)


def test_exif_orientation_is_never_settled_in_silence(caplog):
    exif = Image.Exif()
    exif[0x0112] = 6
    content = encoded(Image.fromarray(PIXELS), "JPEG", exif=exif)
    stored = Image.open(io.BytesIO(content))
    upright = ImageOps.exif_transpose(stored)
    for cells, options, expected, found in [
        ({"image": content}, {}, upright, ["EXIF_AMBIGUOUS"]),
        ({"image": content}, {"exif": "ignore"}, stored, []),
        ({"image": content, "width": 40, "height": 20}, {}, stored, ["EXIF_NOT_APPLIED"]),
        ({"image": stored}, {}, stored, ["EXIF_NOT_APPLIED"]),
        ({"image": stored}, {"exif": "apply"}, upright, []),
        ({"image": upright}, {}, upright, []),
    ]:
        data = from_records([GOOD | cells], **options)
        assert np.array_equal(data[0].image, expected) and codes(data) == found
    assert 'exif="apply"' in caplog.text


@pytest.mark.parametrize(
    ("cells", "text"),
    [
        ({"image": None}, "image must be a path"),
        ({"image": PIXELS / 255}, "must be uint8"),
        ({"image": "no such file.jpg"}, "no such file.jpg"),
        ({"image": b"not an image"}, ""),
        ({"width": 41, "height": 20}, "the image is 40x20"),
        ({"image_id": 0}, "record 0 has the id 0 too"),
        ({"boxes": [4, 5, 20, 15]}, "a list of boxes"),
        ({"boxes": [[4, 5, 3, 3]]}, "read as xyxy.*check the box format"),
        ({"boxes": [[4, 5, np.nan, 9]]}, "four finite numbers"),
        ({"boxes": None}, "neither a box nor a mask"),
        ({"labels": ["cat", "cat"]}, "boxes has 1, labels has 2"),
        ({"labels": None}, "a label must be"),
        ({"labels": ["cats"]}, 'did you mean "cat"'),
        ({"labels": [2]}, "the ids are 0, 1"),
        ({"labels": [object()]}, "of type object"),
        ({"masks": [np.ones((40, 20))]}, "look swapped"),
        ({"masks": [np.full((20, 40), 0.5)]}, "only 0 and 1"),
        ({"masks": np.ones((20, 40))}, "one mask for each instance"),
        ({"keypoints": [[1, 1, 2]]}, "there are 1 keypoints"),
        ({"mask": []}, 'did you mean "masks"'),
        ({"iscrowd": [1]}, 'did you mean "crowd"'),
    ],
)
def test_a_bad_record_is_named_by_its_index(cells, text, temporary):
    records = [GOOD, GOOD | cells, GOOD]
    categories = [{"name": "cat", "keypoints": ["nose", "tail"]}, "dog"]
    with pytest.raises(maskline.MasklineError, match=f"record 1: .*{text}") as raised:
        from_records(records, categories=categories)
    assert raised.value.kind == "data" and not list(temporary.iterdir())
    skipping = from_records(records, categories=categories, on_error="skip")
    assert (skipping.findings[0]["code"], skipping[2].names) == (raised.value.code, ["cat"])
    with pytest.raises(maskline.MasklineError):
        skipping[1]


def test_relative_boxes_refuse_pixels_and_relative_points():
    box = {"boxes": [[0.1, 0.1, 0.5, 0.5]]}
    for cells in ({}, box | {"masks": [[0.1, 0.1, 0.5, 0.1, 0.5, 0.5]]}, box | {"keypoints": [[0.2, 0.2, 2]]}):
        with pytest.raises(maskline.MasklineError, match=r"record 0: .*(far larger|must be in pixels)"):
            from_records([GOOD | cells], boxes="relative-xyxy")


def test_doubts_are_findings():
    assert codes(from_records([GOOD | {"task": 1}])) == ["UNREAD_KEY"]
    assert codes(from_records([GOOD], fields=["track"])) == ["UNKNOWN_FIELD"]
    assert codes(from_records([GOOD | {"boxes": [[0.1, 0.1, 0.5, 0.5]]}])) == ["DOUBTFUL_BOXES"]
    assert codes(from_records([GOOD | {"boxes": [[24, 5, 38, 15]]}], boxes="xywh")) == ["DOUBTFUL_BOXES"]


def test_memory_does_not_grow_with_the_images():
    tracemalloc.start()
    data = from_records({"image": np.full((256, 512, 3), level, np.uint8)} for level in range(40))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(data) == 40 and peak < 8 * 256 * 512 * 3


def test_the_folder_goes_with_the_last_view_and_paths_need_none(temporary, tmp_path):
    view = from_records([GOOD, GOOD])[1:]
    gc.collect()
    assert np.array_equal(view[0].image, PIXELS)
    del view
    Image.fromarray(PIXELS).save(tmp_path / "a.png")
    pickled = pickle.dumps(from_records([GOOD | {"image": tmp_path / "a.png"}]))
    assert not list(temporary.iterdir())
    assert pickle.loads(pickled)[0].names == ["cat"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs file locks")
def test_only_an_abandoned_folder_is_removed(temporary):
    kept = from_records([GOOD])
    abandoned = temporary / f"{_spool.PREFIX}killed"
    abandoned.mkdir()
    for folder in temporary.iterdir():
        os.utime(folder, (0, 0))
    from_records([GOOD])
    assert list(temporary.iterdir()) == [Path(kept[0].file).parent]


CHILD = """
import pickle, sys, maskline
given, record = pickle.load(sys.stdin.buffer)
own = maskline.Dataset.from_records([record])
pickle.dump((given[0].image, own), sys.stdout.buffer)
"""


def test_another_process_reads_a_copy_and_agrees_on_the_fingerprint(good, tmp_path):
    sent = pickle.dumps((from_records([GOOD]), GOOD))
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    child = subprocess.run(
        [sys.executable, "-c", CHILD], input=sent, stdout=subprocess.PIPE, env=environment, check=True
    )
    pixels, own = pickle.loads(child.stdout)
    assert np.array_equal(pixels, PIXELS) and own.fingerprint == good.fingerprint and not list(tmp_path.iterdir())
    with pytest.raises(maskline.MasklineError, match="RECORDS_GONE"):
        own[0]
    for change in ({"image": PIXELS[::-1]}, {"labels": ["dog"]}, {"boxes": [[4, 5, 20, 16]]}):
        assert from_records([GOOD | change]).fingerprint != good.fingerprint


def test_the_fingerprint_is_the_same_in_every_release(good):
    assert good.fingerprint == "a4cac951f4247b6617b71dc9944a69e1"
