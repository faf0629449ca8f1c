"""A tiny model and tiny datasets for Ultralytics. As a script, one rank of a training on gloo."""

import json
import os
import sys
from pathlib import Path
from unittest import mock

import numpy as np
from PIL import Image, ImageDraw

COLORS = [(220, 40, 40), (40, 200, 60), (50, 70, 230)]
IMAGES = 8
HEADS = {"detect": ["Detect", ["nc"]], "segment": ["Segment", ["nc", 4, 8]], "pose": ["Pose", ["nc", "kpt_shape"]]}
HEADS["obb"] = ["OBB", ["nc", 1]]
QUICK = {"imgsz": 64, "batch": 4, "nbs": 4, "device": "cpu", "amp": False, "plots": False, "verbose": False}


def write_dataset(folder, task):
    """Each image but the last has one diamond left of the middle, in its class's colour. Gives the data.yaml."""
    for kind in ("images", "labels"):
        (folder / kind).mkdir(parents=True)
    for index in range(IMAGES):
        size = np.array([(64, 48), (96, 128)][index % 2])
        x, y, label = 0.25, 0.3 + 0.05 * index, index % 3
        points = np.array([[x - 0.15, y], [x, y - 0.2], [x + 0.15, y], [x, y + 0.2]])
        box = [x, y, 0.3, 0.4]
        if task == "obb":
            # Slanted bars in place of diamonds.
            cos, sin = np.cos(0.4 * index + 0.1), np.sin(0.4 * index + 0.1)
            bar = np.array([[-18, -5], [18, -5], [18, 5], [-18, 5]]) @ [[cos, sin], [-sin, cos]]
            points = bar / size + [x + 0.1, y + 0.1]
        numbers = {"detect": box, "pose": [*box, x - 0.1, y, 2, x + 0.05, y, 2]}.get(task, points.ravel())
        picture = Image.new("RGB", tuple(size), (90, 90, 90))
        if index < IMAGES - 1:
            ImageDraw.Draw(picture).polygon((points * size - 0.5).ravel().tolist(), fill=COLORS[label])
            (folder / f"labels/{index}.txt").write_text(" ".join(map(str, [label, *numbers])))
        picture.save(folder / f"images/{index}.png")
    poses = {"kpt_shape": [2, 3], "flip_idx": [1, 0]} if task == "pose" else {}
    described = {"path": str(folder), "train": "images", "val": "images", "names": ["a", "b", "c"], **poses}
    (folder / "data.yaml").write_text(json.dumps(described))
    layers = [[-1, 1, "Conv", [8, 3, 2]]] * 5
    model = {"nc": 3, "kpt_shape": [2, 3], "backbone": layers, "head": [[[2, 3, 4], 1, *HEADS[task]]]}
    (folder / "model.yaml").write_text(json.dumps(model))
    return folder / "data.yaml"


def without_fonts():
    """Opening a data.yaml would download a font for plots."""
    return mock.patch("ultralytics.data.utils.check_font")


def recording(trainer_class):
    class Recording(trainer_class):
        def __init__(self, *arguments, **keywords):
            super().__init__(*arguments, **keywords)
            self.seen = {}

        def preprocess_batch(self, batch):
            copied = {name: value.clone() if hasattr(value, "clone") else value for name, value in batch.items()}
            self.seen.setdefault(self.epoch, []).append(copied)
            return super().preprocess_batch(batch)

    return Recording


def train_one_rank(folder):
    """Ultralytics starts ranks only on GPUs, so this stands in for the parts of it that name a device."""
    import torch
    from maskline.ultralytics import DetectionTrainer

    class OnCpu(torch.nn.parallel.DistributedDataParallel):
        def __init__(self, model, device_ids, **options):
            super().__init__(model, **options)

    torch.nn.parallel.DistributedDataParallel = OnCpu
    rank = int(os.environ["RANK"])
    torch.distributed.init_process_group("gloo", f"file://{folder}/group", rank=rank, world_size=2)
    files = {"data": str(folder / "data.yaml"), "model": str(folder / "model.yaml"), "project": str(folder)}
    trainer = recording(DetectionTrainer)(overrides={**QUICK, **files, "epochs": 2, "close_mosaic": 1})
    trainer.world_size, trainer._setup_ddp = 2, lambda: None
    # Its last validation, unlike those after each epoch, asks for the current GPU.
    trainer.final_eval = lambda: None
    trainer.train()
    report = {
        "files": [[file for batch in epoch for file in batch["im_file"]] for epoch in trainer.seen.values()],
        "most": max(int(batch["batch_idx"].long().bincount(minlength=1).max()) for batch in trainer.seen[1]),
        "weights": sum(float(each.detach().double().abs().sum()) for each in trainer.model.parameters()),
    }
    (folder / f"rank-{rank}.json").write_text(json.dumps(report))
    torch.distributed.destroy_process_group()


if __name__ == "__main__":
    with without_fonts():
        train_one_rank(Path(sys.argv[1]))
