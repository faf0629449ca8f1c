"""Trains a small detector on generated shapes, with Ultralytics' loader and with ours, over three seeds.

Usage: same_map.py NEW_FOLDER
"""

import json
import sys
from pathlib import Path

import numpy as np
from maskline.ultralytics import DetectionTrainer
from PIL import Image, ImageDraw
from ultralytics import YOLO

SEEDS = (0, 1, 2)
SPLITS = {"train": 256, "val": 128}
CORNERS = {"triangle": 3, "square": 4, "disc": 24}
SIZE = 64
TRAINING = {"epochs": 30, "close_mosaic": 5, "imgsz": SIZE, "batch": 16, "nbs": 16, "optimizer": "AdamW", "lr0": 0.01}
QUIET = {"device": "cpu", "amp": False, "plots": False, "val": False, "save": False, "warmup_bias_lr": 0}
# Channels and stride.
LAYERS = ((16, 2), (24, 2), (32, 2), (32, 1), (32, 1))


def write_image(folder: Path, split: str, index: int, random: np.random.Generator) -> None:
    """A shape in each half. Colour says nothing of the class."""
    size = np.array([SIZE, SIZE * 3 // 4])
    picture = Image.fromarray(random.integers(20, 70, (size[1], size[0], 3), dtype=np.uint8))
    rows = []
    for x in (SIZE / 4, SIZE * 3 / 4):
        label = int(random.integers(len(CORNERS)))
        corners = list(CORNERS.values())[label]
        angles = (np.arange(corners) + 0.5) * 2 * np.pi / corners
        offsets = random.uniform(10, 15) * np.stack([np.sin(angles), np.cos(angles)], 1)
        points = offsets + np.array([x, random.uniform(15, size[1] - 15)])
        ImageDraw.Draw(picture).polygon(points.ravel().tolist(), fill=tuple(random.integers(140, 256, 3).tolist()))
        start, end = points.min(0) / size, points.max(0) / size
        rows.append(" ".join(map(str, [label, *(start + end) / 2, *(end - start)])))
    picture.save(folder / f"images/{split}/{index}.png")
    (folder / f"labels/{split}/{index}.txt").write_text("\n".join(rows))


def write_task(folder: Path) -> None:
    random = np.random.default_rng(0)
    for split, count in SPLITS.items():
        for kind in ("images", "labels"):
            (folder / kind / split).mkdir(parents=True)
        for index in range(count):
            write_image(folder, split, index, random)
    splits = {split: f"images/{split}" for split in SPLITS}
    (folder / "data.yaml").write_text(json.dumps({"path": str(folder), **splits, "names": list(CORNERS)}))
    backbone = [[-1, 1, "Conv", [channels, 3, stride]] for channels, stride in LAYERS]
    model = {"nc": len(CORNERS), "backbone": backbone, "head": [[[len(LAYERS) - 1], 1, "Detect", ["nc"]]]}
    (folder / "model.yaml").write_text(json.dumps(model))


def main(folder: Path) -> None:
    write_task(folder)
    trainers = {"Ultralytics": None, "Maskline": DetectionTrainer}
    scores: dict[str, list[float]] = {name: [] for name in trainers}
    for seed in SEEDS:
        for name, trainer in trainers.items():
            model = YOLO(folder / "model.yaml", task="detect")
            files = {"data": str(folder / "data.yaml"), "project": str(folder / "runs")}
            box = model.train(trainer=trainer, seed=seed, **files, **TRAINING, **QUIET).box
            scores[name].append(100 * box.map)
            print(f"RESULT {name}, seed {seed}: mAP50-95 {100 * box.map:.1f}, mAP50 {100 * box.map50:.1f}", flush=True)
    for name, values in scores.items():
        print(f"RESULT {name}: mAP50-95 {np.mean(values):.1f}, deviation {np.std(values, ddof=1):.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
