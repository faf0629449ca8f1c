"""DALI with no GPU, boxes only. Its boxes stay relative, and its batch is not copied out of the pipeline."""

from typing import Any

import numpy as np
from nvidia.dali import fn, pipeline_def, types
from timing import ANNOTATIONS, BATCH_SIZE, BATCHES_PER_EPOCH, IMAGES, JOB, MEAN, STD, serve_rates, touch


def graph() -> tuple[Any, Any, Any]:
    files, boxes, labels = fn.readers.coco(
        file_root=str(IMAGES), annotations_file=str(ANNOTATIONS), ltrb=True, ratio=True, shuffle_after_epoch=True
    )
    images = fn.decoders.image(files, device="cpu", output_type=types.RGB)
    square = JOB["geometry"] == "square"
    images = fn.resize(images, size=(550, 550)) if square else fn.resize(images, resize_shorter=800, max_size=1333)
    mirror = fn.random.coin_flip()
    mean, std = ([255 * value for value in values] for values in (MEAN, STD))
    images = fn.crop_mirror_normalize(images, mean=mean, std=std, mirror=mirror, output_layout="CHW")
    if not square:
        images = fn.pad(images, axes=(1, 2), align=(32, 32))
    return images, fn.bb_flip(boxes, ltrb=True, horizontal=mirror), labels


pipeline = pipeline_def(graph)(batch_size=BATCH_SIZE, num_threads=JOB["workers"], device_id=None)
pipeline.build()


def step() -> int:
    for image in pipeline.run()[0]:
        touch(np.asarray(image))
    return BATCH_SIZE


serve_rates(step, JOB["seconds"], multiple=BATCHES_PER_EPOCH, queued=3)
