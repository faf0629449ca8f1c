"""What both sides of the Ultralytics rows share: the files, the default settings and the clock."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

from timing import BATCH_SIZE, BATCHES_PER_EPOCH, DATA, JOB, forever, serve_rates, touch

FOLDER = Path(tempfile.gettempdir(), "maskline-bench-yolo")
TASK = "detect" if JOB["masks"] == "none" else "segment"


def default_settings() -> tuple[Any, dict[str, Any]]:
    """Ultralytics' arguments and its reading of data.yaml. Call this before importing it."""
    (FOLDER / "settings").mkdir(parents=True, exist_ok=True)
    os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")
    os.environ["YOLO_CONFIG_DIR"] = str(FOLDER / "settings")
    # A plain install has no Albumentations. Where Ultralytics finds it, it adds blurs by itself.
    sys.modules["albumentations"] = None  # type: ignore[assignment]
    from ultralytics.cfg import get_cfg
    from ultralytics.data.build import build_yolo_dataset
    from ultralytics.data.utils import check_det_dataset

    file = FOLDER / "files" / TASK / "data.yaml"
    if not file.exists():
        maker = Path(__file__).with_name("yolo_files.py")
        subprocess.run([sys.executable, maker, DATA / "coco", FOLDER / "files"], check=True)
    args = get_cfg(overrides={"task": TASK, "data": str(file), "batch": BATCH_SIZE, "workers": JOB["workers"]})
    # It would fetch a font for its plots, even when told that it is offline.
    with mock.patch("ultralytics.data.utils.check_font"):
        data = check_det_dataset(str(file), autodownload=False)
    if not (file.parent / "labels/train.cache").exists():
        # It scans the labels only in its very first run, so that is not timed.
        build_yolo_dataset(args, data["train"], BATCH_SIZE, data)
    return args, data


def serve_loader(make_loader: Callable[[], Any], warm_up: float, queued: int) -> None:
    """Times the start and the first epoch, which counts towards the warm-up."""

    def step() -> int:
        batch = next(batches)
        for name in ("img", "cls", "bboxes", *(("masks", "sem_masks") if TASK == "segment" else ())):
            touch(batch[name])
        return len(batch["img"])

    started = time.perf_counter()
    loader = make_loader()
    batches = forever(loader)
    step()
    first_batch = time.perf_counter()
    images = sum(step() for _ in range(len(loader) - 1))
    elapsed = time.perf_counter() - first_batch
    start = {"firstBatchSeconds": first_batch - started, "firstEpochRate": images / elapsed}
    warm_up = max(warm_up - elapsed, 1)
    serve_rates(step, JOB["seconds"], warm_up=warm_up, multiple=BATCHES_PER_EPOCH, queued=queued, start=start)
    loader.close()
