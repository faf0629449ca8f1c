"""Maskline's own Python client, on a pipeline that bench/src/maskline/loader.ts runs in Node, or on a converted one."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import maskline
from timing import ANNOTATIONS, BATCH_SIZE, BATCHES_PER_EPOCH, JOB, serve_rates, touch

# Bytes and bits are what a GPU is sent. Finishing them is the GPU's work, so it is not timed.
compact = JOB.get("compact", False)


def pipeline() -> dict[str, Any]:
    if JOB["geometry"] == "typical":
        from typical_pipeline import typical_pipeline

        return {"transforms": maskline.transforms.from_albumentations(typical_pipeline())}
    return {
        "pipeline": Path(__file__).parent.parent / "dist/maskline/pipeline.js",
        "options": {"geometry": JOB["geometry"], "bytes": compact},
    }


loader = maskline.Loader(
    ANNOTATIONS,
    **pipeline(),
    masks="bits" if compact else "dense",
    batch_size=BATCH_SIZE,
    workers=JOB["workers"],
)


def forever() -> Iterator[maskline.Batch]:
    while True:
        yield from loader


def step() -> int:
    batch = next(batches)
    touch(batch.images)
    touch(batch.mask_bits if compact else batch.masks)
    return BATCH_SIZE


with loader:
    batches = forever()
    serve_rates(step, JOB["seconds"], warm_up=30, multiple=BATCHES_PER_EPOCH, queued=2 * JOB["workers"] + 4)
