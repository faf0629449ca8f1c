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


def serve_rates(
    step: Callable[[], int], seconds: float, warm_up: float = 2, multiple: int = 1, queued: int = 0
) -> None:
    def measure(at_least: float, multiple: int) -> None:
        for _ in range(queued):
            step()
        started = time.perf_counter()
        steps = items = 0
        while steps % multiple != 0 or time.perf_counter() - started < at_least:
            items += step()
            steps += 1
        elapsed = time.perf_counter() - started
        time.sleep(1.5 * queued * elapsed / steps)
        print("rate", items / elapsed, flush=True)

    measure(warm_up, 1)
    for _ in sys.stdin:
        measure(seconds, multiple)


def touch(tensor: Any) -> None:
    """Reads a byte of each page, so that memory which is not really there yet is paid for."""
    np.asarray(tensor).reshape(-1).view(np.uint8)[::4096].sum()
