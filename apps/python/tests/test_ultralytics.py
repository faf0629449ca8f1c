import json
import pickle
import sys
from importlib.util import find_spec
from pathlib import Path

import maskline
import numpy as np
import pytest
import ultralytics_support
from ultralytics_support import COLORS, IMAGES, QUICK, recording, without_fonts, write_dataset

pytestmark = pytest.mark.skipif(find_spec("ultralytics") is None, reason="needs ultralytics")

TRAINERS = {"detect": "DetectionTrainer", "segment": "SegmentationTrainer", "pose": "PoseTrainer", "obb": "OBBTrainer"}
STILL = dict.fromkeys(["mosaic", "translate", "scale", "hsv_h", "hsv_s", "hsv_v", "fliplr", "workers"], 0)
STILL |= {"imgsz": 64, "batch": IMAGES, "augmentations": []}


@pytest.fixture(scope="module")
def adapter(tmp_path_factory):
    """Ultralytics reads these at its import."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("YOLO_CONFIG_DIR", str(tmp_path_factory.mktemp("settings")))
        for name, value in {
            "YOLO_OFFLINE": "true",
            "YOLO_AUTOINSTALL": "false",
            "NO_ALBUMENTATIONS_UPDATE": "1",
        }.items():
            patch.setenv(name, value)
        import maskline.ultralytics

        with without_fonts():
            yield maskline.ultralytics


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return {task: write_dataset(tmp_path_factory.mktemp(task), task) for task in TRAINERS}


def train(trainer, file, folder, *, task="detect", model=None, stop_after=None, **hyperparameters):
    from ultralytics import YOLO

    def stop(trainer):
        if trainer.epoch == stop_after:
            trainer.train_loader.close()
            raise InterruptedError

    yolo = YOLO(model or file.with_name("model.yaml"), task=task)
    yolo.add_callback("on_model_save", stop)
    yolo.train(data=str(file), trainer=recording(trainer), project=folder, name="run", **QUICK | hyperparameters)
    return yolo.trainer


def their_batch(file, hyperparameters):
    from ultralytics.cfg import get_cfg
    from ultralytics.data import build_yolo_dataset
    from ultralytics.data.utils import check_det_dataset

    described = check_det_dataset(str(file))
    dataset = build_yolo_dataset(get_cfg(overrides=hyperparameters), described["train"], IMAGES, described)
    return dataset.collate_fn([dataset[index] for index in range(len(dataset))])


def our_batch(adapter, file, hyperparameters):
    with adapter.training_loader(file, hyperparameters) as loader:
        return next(iter(loader))


def rows_of(batch, image):
    """From left to right."""
    rows = np.flatnonzero(batch["batch_idx"] == image)
    return rows[np.argsort(batch["bboxes"][rows, 0].numpy())]


@pytest.mark.parametrize(
    ("task", "changes"),
    [
        ("detect", {"flipud": 1, "scale": (0.75, 0.75), "classes": [0, 2], "fraction": 0.75, "cache": True}),
        ("segment", {"copy_paste": 1, "mask_ratio": 2}),
        ("segment", {"overlap_mask": False, "mask_ratio": 1, "single_cls": True}),
        ("pose", {"fliplr": 1}),
        ("obb", {"fliplr": 1}),
        ("obb", {"scale": (1.8, 1.8)}),
    ],
)
def test_without_chance_a_batch_is_as_theirs(adapter, data, task, changes):
    hyperparameters = {**STILL, "task": task, **changes}
    ours, theirs = our_batch(adapter, data[task], hyperparameters), their_batch(data[task], hyperparameters)
    assert set(ours["im_file"]) == set(theirs["im_file"]) and len(theirs["cls"]) > 0
    for other, file in enumerate(theirs["im_file"]):
        image = ours["im_file"].index(file)
        mine, their = rows_of(ours, image), rows_of(theirs, other)
        assert ours["cls"][mine].tolist() == theirs["cls"][their].tolist()
        assert np.allclose(ours["bboxes"][mine], theirs["bboxes"][their], atol=2.01 / 64)
        assert (ours["img"][image].float() - theirs["img"][other]).abs().mean() < 2
        if task == "obb":
            assert np.allclose(ours["bboxes"][mine], theirs["bboxes"][their], atol=0.005)
        if task == "pose":
            assert np.allclose(ours["keypoints"][mine], theirs["keypoints"][their], atol=1e-3)
        for row, their_row in zip(mine, their, strict=True) if task == "segment" else ():
            if changes.get("overlap_mask", True):
                one, two = (
                    ours["masks"][image] == row - min(mine) + 1,
                    theirs["masks"][other] == their_row - min(their) + 1,
                )
            else:
                one, two = ours["masks"][row] == 1, theirs["masks"][their_row] == 1
            # Theirs include the outline's pixels.
            assert (one & two).sum() > 0.85 * one.sum() > 0.5 * two.sum()
            assert (ours["sem_masks"][image][one] == ours["cls"][row]).all()


def test_own_augmentations_come_before_the_flip(adapter, data):
    library = pytest.importorskip("albumentations")
    transforms = [library.Crop(x_max=32, y_max=64), library.InvertImg(p=1)]
    batch = our_batch(adapter, data["detect"], {**STILL, "fliplr": 1, "augmentations": transforms})
    assert batch["img"].shape == (IMAGES, 3, 64, 32) and len(batch["cls"]) == IMAGES - 1
    for image, label, (x, y, _, _) in zip(batch["batch_idx"], batch["cls"], batch["bboxes"], strict=True):
        assert (255 - batch["img"][int(image), :, int(64 * y), int(32 * x)]).tolist() == list(COLORS[int(label)])


@pytest.mark.parametrize(
    ("task", "changes"),
    [
        ("segment", {"copy_paste": 0.5, "mixup": 0.5, "cutmix": 0.5, "multi_scale": 0.1}),
        ("pose", {"degrees": 10, "shear": 5, "cls_pw": 0.5}),
        ("obb", {"degrees": 45}),
    ],
)
def test_trains_and_validates(adapter, data, tmp_path, task, changes):
    trainer_class = getattr(adapter, TRAINERS[task])
    assert pickle.loads(pickle.dumps(trainer_class)) is trainer_class
    trainer = train(trainer_class, data[task], tmp_path, task=task, epochs=1, close_mosaic=0, **changes)
    assert isinstance(trainer.train_loader, adapter.TrainingLoader) and len(trainer.seen[0]) == 2
    assert 0 < trainer.tloss[{"segment": "seg_loss", "pose": "pose_loss", "obb": "angle_loss"}[task]] < np.inf
    assert f"metrics/mAP50({dict(segment='M', pose='P', obb='B')[task]})" in trainer.metrics and trainer.best.exists()


def test_closes_the_mosaic_and_resumes_with_the_same_batches(adapter, data, tmp_path):
    run = {"trainer": adapter.DetectionTrainer, "file": data["detect"], "epochs": 3, "close_mosaic": 1, "val": False}
    whole = train(folder=tmp_path / "whole", **run)
    most = [
        max(np.bincount(batch["batch_idx"].int(), minlength=1).max() for batch in whole.seen[at]) for at in range(3)
    ]
    assert min(most[:2]) > 1 and most[2] == 1 and "metrics/mAP50(B)" in whole.metrics

    with pytest.raises(InterruptedError):
        train(folder=tmp_path / "cut", stop_after=0, **run)
    resumed = train(folder=tmp_path / "cut", model=tmp_path / "cut/run/weights/last.pt", resume=True, **run)
    assert list(resumed.seen) == [1, 2] and not whole.seen[0][0]["img"].equal(whole.seen[1][0]["img"])
    for epoch, batches in resumed.seen.items():
        for given, expected in zip(batches, whole.seen[epoch], strict=True):
            assert given["img"].equal(expected["img"]) and given["bboxes"].equal(expected["bboxes"])


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback")
@pytest.mark.forks
def test_two_ranks_share_each_epoch(adapter, warm_python, tmp_path):
    write_dataset(tmp_path, "detect")
    ranks = [{"WORLD_SIZE": "2", "GLOO_SOCKET_IFNAME": "lo", "RANK": rank, "LOCAL_RANK": rank} for rank in "01"]
    assert warm_python.run(ultralytics_support.__file__, tmp_path, environments=ranks) == [0, 0]
    first, second = (json.loads((tmp_path / f"rank-{rank}.json").read_text()) for rank in "01")
    for one, other in zip(first["files"], second["files"], strict=True):
        assert len(one) == len(other) and sorted(int(Path(file).stem) for file in one + other) == list(range(IMAGES))
    assert first["files"][0] != first["files"][1] and first["most"] == second["most"] == 1
    assert first["weights"] == second["weights"]


@pytest.mark.parametrize(("name", "value"), [("perspective", 0.001), ("bgr", 0.5), ("rect", True), ("cache", "disk")])
def test_refuses_by_name_what_it_would_ignore(adapter, data, tmp_path, name, value):
    with pytest.raises(maskline.MasklineError, match=f"{name}={value!r}"):
        train(adapter.DetectionTrainer, data["detect"], tmp_path, **{name: value})


def test_refuses_other_channels_and_tasks(adapter):
    with pytest.raises(maskline.MasklineError, match=r"task='classify'.* and channels: 4"):
        adapter.training_loader({"channels": 4}, {"task": "classify"})
