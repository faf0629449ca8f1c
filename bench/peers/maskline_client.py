"""Maskline's own Python client, on a pipeline that bench/src/maskline/loader.ts runs in Node, or on a peer's steps."""

from pathlib import Path
from typing import Any

import maskline
from maskline import transforms as T
from timing import ANNOTATIONS, BATCH_SIZE, BATCHES_PER_EPOCH, JOB, MEAN, STD, forever, serve_rates, touch

# Bytes and bits are what a GPU is sent. Finishing them is the GPU's work, so it is not timed.
compact = JOB.get("compact", False)


def as_rf_detr(size: int) -> dict[str, Any]:
    """Its crops are square. Ours draw each side from the same range."""
    crop = [T.resize_shortest_edge([400, 500, 600]), T.random_crop(side_range=(384, 600), if_smaller="trim")]
    steps = [
        T.with_probability(crop, probability=0.5),
        T.resize(size),
        T.flip(),
        T.normalize(mean=MEAN, std=STD, scale="0-1"),
    ]
    return {
        "transforms": steps,
        "collate": {"boxes": "relative-cxcywh", "crowds": "drop"},
        "data_options": {"ignore_masks": JOB["masks"] == "none"},
    }


def pipeline() -> dict[str, Any]:
    if JOB["geometry"] == "rf-detr":
        return as_rf_detr(JOB["size"])
    if JOB["geometry"] == "typical":
        from typical_pipeline import typical_pipeline

        return {"transforms": T.from_albumentations(typical_pipeline())}
    return {
        "pipeline": Path(__file__).parent.parent / "dist/maskline/pipeline.js",
        "options": {"geometry": JOB["geometry"], "bytes": compact},
    }


loader = maskline.Loader(
    ANNOTATIONS,
    **pipeline(),
    masks="bits" if compact else JOB["masks"],
    batch_size=BATCH_SIZE,
    workers=JOB["workers"],
)


def step() -> int:
    batch = next(batches)
    touch(batch.images)
    if JOB["masks"] != "none":
        touch(batch.mask_bits if compact else batch.masks)
    return BATCH_SIZE


with loader:
    batches = forever(loader)
    serve_rates(step, JOB["seconds"], warm_up=JOB["warmUp"], multiple=BATCHES_PER_EPOCH, queued=2 * JOB["workers"] + 4)
