"""Compares the batches of Ultralytics' training loader and of ours, at its default hyperparameters.

Usage: agreement.py DATA_YAML detect|segment [SHEET_PNG]
"""

import itertools
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np
from maskline.ultralytics import training_loader
from PIL import Image
from ultralytics.cfg import get_cfg
from ultralytics.data import build_dataloader, build_yolo_dataset
from ultralytics.data.utils import check_det_dataset
from ultralytics.utils.torch_utils import init_seeds

BATCHES = 1024


def describe(name: str, batches: Iterable[dict[str, Any]], size: int) -> Any:
    """Prints a row, and gives four images side by side."""
    counts, sides, levels = [], [], []
    for batch in itertools.islice(batches, BATCHES):
        counts.append(np.bincount(batch["batch_idx"].int(), minlength=len(batch["img"])))
        sides.append(size * np.sqrt(batch["bboxes"][:, 2:].prod(1).numpy()))
        levels.append(batch["img"].numpy()[..., ::4, ::4].mean((1, 2, 3)))
    count, level = (np.concatenate(values) for values in (counts, levels))
    instances, brightness = (f"{each.mean():.2f} ± {each.std() / len(each) ** 0.5:.2f}" for each in (count, level))
    quartiles = np.percentile(np.concatenate(sides), [25, 50, 75]).round(1).tolist()
    print(f"{name}: {len(count)} images, instances {instances}, box sides {quartiles}, brightness {brightness}")
    return np.hstack(batch["img"].numpy()[:4].transpose(0, 2, 3, 1))


def main(file: str, task: str, sheet: str | None = None) -> None:
    init_seeds(0)
    hyp, data = get_cfg(overrides={"task": task, "workers": 0}), check_det_dataset(file)
    theirs = build_dataloader(build_yolo_dataset(hyp, data["train"], hyp.batch, data), hyp.batch, 0)
    with training_loader(data, hyp) as ours:
        loaders = {"Ultralytics": theirs, "Maskline": ours}
        rows = [describe(name, itertools.chain(*[each] * BATCHES), hyp.imgsz) for name, each in loaders.items()]
    if sheet:
        Image.fromarray(np.vstack(rows)).reduce(2).save(sheet)


if __name__ == "__main__":
    main(*sys.argv[1:])
