"""RF-DETR's training loader with its default settings, from its own data module."""

import sys
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

import torch
from timing import ANNOTATIONS, BATCH_SIZE, BATCHES_PER_EPOCH, IMAGES, JOB, forever, serve_rates, touch


def training_loader(folder: Path) -> Any:
    # As in a plain install. Where RF-DETR finds Albumentations, it runs other steps.
    sys.modules["albumentations"] = None  # type: ignore[assignment]
    # It compiles its losses when it is imported, with a function that torch 2.16 lacks. Its loader uses none of them.
    vars(torch.jit).setdefault("script", lambda function: function)
    config, data = import_module("rfdetr.config"), import_module("rfdetr.training.module_data")

    (folder / "annotations").mkdir()
    for split in ("train2017", "val2017"):
        (folder / split).symlink_to(IMAGES)
        (folder / f"annotations/instances_{split}.json").symlink_to(ANNOTATIONS)
    model, training = (
        (config.RFDETRSmallConfig, config.TrainConfig)
        if JOB["masks"] == "none"
        else (config.RFDETRSegSmallConfig, config.SegmentationTrainConfig)
    )
    settings = training(dataset_dir=str(folder), dataset_file="coco", batch_size=BATCH_SIZE, num_workers=JOB["workers"])
    module = data.RFDETRDataModule(model(), settings)
    module.setup("fit")
    return module.train_dataloader()


def main() -> None:
    def step() -> int:
        images, targets = next(batches)
        assert images.tensors.shape == (BATCH_SIZE, 3, JOB["size"], JOB["size"]), images.tensors.shape
        for tensor in (images.tensors, *targets.fields.values()):
            touch(tensor)
        return BATCH_SIZE

    with tempfile.TemporaryDirectory() as folder:
        batches = forever(training_loader(Path(folder)))
        serve_rates(step, JOB["seconds"], multiple=BATCHES_PER_EPOCH, queued=2 * JOB["workers"])


if __name__ == "__main__":
    main()
