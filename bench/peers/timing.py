"""The job, and timing in the same way as bench/src/maskline/timing.ts."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

JOB: dict[str, Any] = json.loads(sys.argv[1])
DATA = Path(JOB["data"])
ANNOTATIONS = DATA / "coco/annotations/instances.json"
IMAGES = DATA / "coco/images"
BATCH_SIZE = 8
BATCHES_PER_EPOCH = 16
MEAN = (0.485, 0.456, 0.406)
STD = (0.229, 0.224, 0.225)
WARM_UP_SECONDS = 2


def rate_of(step: Callable[[], int], seconds: float, round_length: int = 1) -> float:
    def run(at_least: float, steps: int) -> float:
        started = time.perf_counter()
        items = 0
        while items == 0 or time.perf_counter() - started < at_least:
            items += sum(step() for _ in range(steps))
        return items / (time.perf_counter() - started)

    run(WARM_UP_SECONDS, min(round_length, 4))
    return run(seconds, round_length)


def touch(tensor: Any) -> None:
    """Reads a byte of each page, so that memory which is not really there yet is paid for."""
    np.asarray(tensor).reshape(-1).view(np.uint8)[::4096].sum()
