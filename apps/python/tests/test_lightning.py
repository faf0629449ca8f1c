import json

import numpy as np
import pytest
import torch
from lightning.pytorch.callbacks import ModelCheckpoint
from lightning_support import fit
from support import digest, open_loader

pytestmark = pytest.mark.filterwarnings("ignore:::lightning", "ignore:::lightning_utilities")


@pytest.fixture(scope="module")
def validation(shapes):
    with open_loader(shapes, recipe="identity", eval=True, batch_size=5) as loader:
        yield loader


def test_to_makes_tensors_of_all_arrays_and_moves_those_that_a_device_loader_moves(shapes):
    with open_loader(
        shapes, recipe="retinanet", options={"size": 64, "targets": "torchvision"}, masks="dense"
    ) as loader:
        batch = next(iter(loader))
    on_cpu, moved = batch.to("cpu"), batch.to(torch.device("meta"))
    assert digest(on_cpu) == digest(batch) and isinstance(batch.images, np.ndarray)
    assert np.shares_memory(on_cpu.images.numpy(), batch.images)
    devices = {name: value.device.type for name, value in vars(moved).items() if hasattr(value, "shape")}
    assert devices == {
        **dict.fromkeys(["images", "boxes", "labels", "crowd", "masks", "keypoints"], "meta"),
        **dict.fromkeys(["sizes", "source_sizes", "to_canvas", "slots", "offsets"], "cpu"),
    }
    assert {tensor.device.type for tensor in moved.extra.values()} == {"meta"}
    assert on_cpu.to("meta").images.is_meta


def test_validation_is_whole_after_a_sanity_check_and_logs_by_batch_size(loader, validation, shapes, epochs, tmp_path):
    module = fit(tmp_path, loader, validation, max_epochs=2, enable_checkpointing=False)
    assert module.trained == epochs[0] + epochs[1]
    file = json.loads(shapes.read_text())
    ids = [image["id"] for image in file["images"]]
    assert module.validated == ids[:10] + ids + ids
    assert module.trainer.callback_metrics["instances"] == pytest.approx(len(file["annotations"]) / len(ids))


@pytest.mark.parametrize("steps", [6, 4])
@pytest.mark.parametrize("validates", [False, True])
def test_a_resume_from_the_default_checkpoint_goes_on(loader, validation, epochs, tmp_path, steps, validates):
    loaders = [loader, validation][: 1 + validates]
    first = fit(tmp_path, *loaders, max_epochs=2, limit_train_batches=steps)
    (checkpoint,) = tmp_path.rglob("*.ckpt")
    loader.set_epoch(0)
    second = fit(tmp_path, *loaders, max_epochs=4, limit_train_batches=steps, resume=checkpoint)
    assert first.trained + second.trained == [one for epoch in epochs[:4] for one in epoch[:steps]]


@pytest.mark.parametrize(
    ("saving", "settings"),
    [
        ({"every_n_train_steps": 1}, {"limit_val_batches": 0}),
        ({"every_n_train_steps": 1}, {"limit_train_batches": 3}),
        ({"every_n_train_steps": 1}, {"limit_val_batches": 0, "accumulate_grad_batches": 4}),
        ({"save_on_train_epoch_end": False}, {"val_check_interval": 3}),
        ({"save_on_train_epoch_end": False}, {"val_check_interval": 2, "limit_train_batches": 4}),
    ],
)
def test_a_resume_from_any_step_goes_on(loader, validation, epochs, tmp_path, saving, settings):
    settings = {"max_epochs": 3, "num_sanity_val_steps": 0, "limit_val_batches": 1, **settings}
    saver = ModelCheckpoint(tmp_path, "{step}", save_top_k=-1, auto_insert_metric_name=False, **saving)
    whole = fit(tmp_path, loader, validation, callbacks=saver, **settings).trained
    assert whole == [one for epoch in epochs[:3] for one in epoch[: settings.get("limit_train_batches")]]
    checkpoints = sorted(tmp_path.glob("*.ckpt"), key=lambda file: int(file.stem))
    assert len(checkpoints) >= 6
    for checkpoint in checkpoints[:4]:
        progress = torch.load(checkpoint)["loops"]["fit_loop"]["epoch_loop.batch_progress"]
        loader.set_epoch(0)
        resumed = fit(tmp_path, loader, validation, resume=checkpoint, enable_checkpointing=False, **settings)
        assert resumed.trained == whole[progress["total"]["ready"] :], checkpoint.name
