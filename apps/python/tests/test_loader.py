import json
import pickle
import shutil
import subprocess
from itertools import islice

import maskline
import numpy as np
import pytest
from PIL import Image
from pycocotools.coco import COCO
from safetensors.numpy import load_file
from support import BIG_ID, CATEGORY_IDS, CHECKOUT, digest, open_loader


def test_batches_hold_what_pillow_and_pycocotools_read(shapes):
    coco = COCO(shapes)
    seen = []
    with open_loader(shapes, recipe="identity", masks="dense", eval=True, batch_size=5) as loader:
        assert len(loader) == 3
        assert [category["id"] for category in loader.categories] == CATEGORY_IDS
        for batch in loader:
            seen += batch.image_ids
            for index, image_id in enumerate(batch.image_ids):
                height, width = batch.sizes[index]
                picture = Image.open(shapes.parent / "images" / coco.imgs[image_id]["file_name"])
                assert np.array_equal(batch.images[index, :, :height, :width].transpose(1, 2, 0), picture)
                owned = range(batch.offsets[index], batch.offsets[index + 1])
                for row, annotation in zip(owned, coco.imgToAnns[image_id], strict=True):
                    assert np.array_equal(batch.masks[row, :height, :width], coco.annToMask(annotation))
                    assert CATEGORY_IDS[batch.labels[row]] == annotation["category_id"]
        assert loader.stats()["samples"] == 12
    assert seen == [*range(100, 111), BIG_ID]


def test_batches_and_checkpoints_equal_the_command_lines(shapes, loader, tmp_path):
    flags = ["--recipe", "lsj", "--set", "size=192", "--batch-size", "2", "--seed", "3", "--workers", "0"]
    output = ["--max-batches", "2", "--out", tmp_path / "out", "--checkpoint", tmp_path / "at.json"]
    subprocess.run(["node", CHECKOUT / "apps/cli/bin/maskline.cjs", "run", shapes, *flags, *output], check=True)
    for batch in islice(loader, 2):
        stored = load_file(tmp_path / f"out/batch-{batch.step:06}.safetensors")
        for name in ("images", "masks", "boxes", "labels", "crowd", "offsets", "sizes", "keypoints"):
            assert np.array_equal(getattr(batch, name), stored[name])
    assert loader.state_dict() == json.loads((tmp_path / "at.json").read_text())


def test_each_loop_reads_a_whole_new_epoch(loader, epochs):
    assert {len(epoch) for epoch in epochs} == {6}
    assert epochs[0] != epochs[1]
    abandoned = iter(loader)
    assert digest(next(abandoned)) == epochs[0][0]
    assert [digest(batch) for batch in loader] == epochs[1]
    with pytest.raises(maskline.MasklineError, match="STALE_LOOP"):
        next(abandoned)
    assert loader.epoch == 2
    next(iter(loader))
    loader.set_epoch(2)
    assert [digest(batch) for batch in loader] == epochs[2]
    loader.set_epoch(np.int64(0))
    assert [digest(batch) for batch in loader] == epochs[0]


def test_a_state_counts_the_batches_that_the_loop_was_given(shapes, loader, epochs):
    with open_loader(shapes, workers=1) as earlier:
        earlier.set_epoch(1)
        assert len(list(islice(earlier, 2))) == 2
    state = json.loads(json.dumps(earlier.state_dict()))
    assert (state["epoch"], state["batch"]) == (1, 2)
    next(iter(loader))
    loader.load_state_dict(state)
    loader.set_epoch(1)
    assert [digest(batch) for batch in loader] == epochs[1][2:]
    batches = iter(loader)
    first = digest(next(batches))
    with pytest.raises(maskline.MasklineError, match=r"CHECKPOINT_MISMATCH.*seed was 4"):
        loader.load_state_dict({**state, "fingerprint": {**state["fingerprint"], "seed": 4}})
    assert [first, *map(digest, batches)] == epochs[2]


def test_epochs_that_are_cut_short_resume_exactly_as_the_manual_saves_them(loader, epochs):
    def train(steps):
        seen, states = [], []
        for epoch in range(loader.epoch, 4):
            seen.append([digest(batch) for batch in islice(loader, steps)])
            loader.set_epoch(epoch + 1)
            states.append(json.loads(json.dumps(loader.state_dict())))
        return seen, states

    for steps in (3, 6):
        loader.set_epoch(0)
        seen, states = train(steps)
        assert seen == [epoch[:steps] for epoch in epochs[:4]]
        loader.load_state_dict(states[1])
        assert train(steps) == (seen[2:], states[2:])


def test_each_warning_is_logged_once(tmp_path, caplog):
    for folder in ("images", "labels"):
        (tmp_path / folder).mkdir()
    (tmp_path / "classes.txt").write_text("cat\n")
    for index in range(3):
        Image.fromarray(np.full((16, 16), 4000, np.uint16)).save(tmp_path / f"images/{index}.png")
        (tmp_path / f"labels/{index}.txt").write_text("0 0.5 0.5 0.5 0.5\n")
    with open_loader(tmp_path, recipe="identity", masks="dense", batch_size=1) as loader:
        assert len([*loader, *loader]) == 6
    assert sorted(message.split(": ")[1] for message in caplog.messages) == ["MASK_FROM_BOX", "SIXTEEN_BIT_IMAGE"]
    assert loader.stats()["warnings"]["MASK_FROM_BOX"]["count"] == 6


@pytest.fixture
def damaged(shapes, tmp_path):
    shutil.copytree(shapes.parent, tmp_path, dirs_exist_ok=True)
    (tmp_path / "images/11.png").write_text("no image")
    return tmp_path / shapes.name


def test_an_error_has_its_code_and_sample_and_comes_at_its_batch(damaged):
    seen = []
    with open_loader(damaged, eval=True, workers=1) as loader, pytest.raises(maskline.MasklineError) as raised:
        seen.extend(batch.step for batch in loader)
    error = pickle.loads(pickle.dumps(raised.value))
    assert seen == [0, 1, 2, 3, 4]
    assert loader.state_dict()["batch"] == 5
    assert (error.kind, error.image_id) == ("data", BIG_ID)
    assert error.file.endswith("11.png")
    assert error.code in str(error) and "11.png" in str(error)


def test_skipping_the_last_image_does_not_run_into_the_next_epoch(damaged, caplog):
    with open_loader(damaged, eval=True, batch_size=1, on_error="skip") as loader:
        for epoch in range(2):
            assert [batch.epoch for batch in loader] == [epoch] * 11
            assert len(caplog.messages) == 1
    only_bad = open_loader(damaged, eval=True, on_error="skip", rank=11, world_size=12)
    with only_bad, pytest.raises(maskline.MasklineError, match="NO_USABLE_SAMPLE"):
        list(only_bad)


def test_a_missing_or_old_node_says_what_to_install(shapes, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(maskline.MasklineError, match=r"NODE_NOT_FOUND.*install Node\.js 20"):
        open_loader(shapes)
    (tmp_path / "node").write_text("#!/bin/sh\necho v18.19.0\n")
    (tmp_path / "node").chmod(0o755)
    with pytest.raises(maskline.MasklineError, match=r"NODE_TOO_OLD.*v18\.19\.0"):
        open_loader(shapes)
