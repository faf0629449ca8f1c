"""The job, and timing in the same way as bench/src/maskline/timing.ts."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

JOB: dict[str, Any] = json.loads(sys.argv[1])
DATA = Path(JOB["data"])
ANNOTATIONS = DATA / "coco/annotations/instances.json"
IMAGES = DATA / "coco/images"
BATCH_SIZE = 8
BATCHES_PER_EPOCH = 16
MEAN = (0.485, 0.456, 0.406)
STD = (0.229, 0.224, 0.225)

Item = TypeVar("Item")


def serve_variants(
    step: Callable[[str], int],
    seconds: float,
    warm_up: float = 2,
    multiple: int = 1,
    queued: int = 0,
    start: dict[str, float] | None = None,
) -> None:
    def measure(variant: str, at_least: float, multiple: int) -> dict[str, Any]:
        made_ahead = sum(step(variant) for _ in range(queued))
        started = time.perf_counter()
        steps = items = 0
        while steps == 0 or steps % multiple != 0 or time.perf_counter() - started < at_least:
            items += step(variant)
            steps += 1
        elapsed = time.perf_counter() - started
        time.sleep(1.5 * queued * elapsed / steps)
        return {"rate": items / elapsed, "items": made_ahead + items, **({"start": start} if start else {})}

    warm = set()
    for variant in map(str.strip, sys.stdin):
        answer = measure(variant, seconds, multiple) if variant in warm else measure(variant, warm_up, 1)
        warm.add(variant)
        print("answer", json.dumps(answer), flush=True)


def serve_rates(step: Callable[[], int], seconds: float, **timing: Any) -> None:
    serve_variants(lambda _: step(), seconds, **timing)


def forever(loader: Iterable[Item]) -> Iterator[Item]:
    while True:
        yield from loader


def touch(tensor: Any) -> None:
    """Reads a byte of each page, so that memory which is not really there yet is paid for."""
    np.asarray(tensor).reshape(-1).view(np.uint8)[::4096].sum()
