"""What the DataLoader peers share: batches built straight in shared memory, by workers that never restart."""

import math
import random
from collections.abc import Callable, Iterator
from typing import Any

import cv2
import torch
from timing import BATCH_SIZE, BATCHES_PER_EPOCH, JOB, serve_rates, touch
from torch.utils.data import DataLoader, IterableDataset

# An image [3,H,W], boxes [N,4], labels [N] and masks [N,H,W].
Example = tuple[torch.Tensor, torch.Tensor, torch.Tensor, torch.Tensor]

cv2.setNumThreads(0)
torch.set_num_threads(1)


def shared_zeros(shape: tuple[int, ...], dtype: torch.dtype) -> torch.Tensor:
    """As default_collate allocates, which saves the copy between processes. New shared memory is already zero."""
    storage = torch.UntypedStorage._new_shared(max(math.prod(shape), 1) * dtype.itemsize)  # type: ignore[no-untyped-call]
    return torch.empty(0, dtype=dtype).set_(storage)[: math.prod(shape)].view(shape)


def canvas_for(sizes: list[tuple[int, int]]) -> tuple[int, int]:
    stride = 32 if JOB["geometry"] == "mask-rcnn" else 1
    height, width = (math.ceil(max(sides) / stride) * stride for sides in zip(*sizes, strict=True))
    return height, width


def pad_and_stack(examples: list[Example]) -> list[torch.Tensor]:
    canvas = canvas_for([(image.shape[1], image.shape[2]) for image, *_ in examples])
    images = shared_zeros((len(examples), 3, *canvas), torch.float32)
    masks = shared_zeros((sum(len(example[3]) for example in examples), *canvas), torch.uint8)
    first = 0
    for index, (image, _, _, own_masks) in enumerate(examples):
        _, height, width = image.shape
        images[index, :, :height, :width] = image
        masks[first : first + len(own_masks), :height, :width] = own_masks
        first += len(own_masks)
    return [images, masks, *(torch.cat([example[part] for example in examples]) for part in (1, 2))]


def shuffled_forever(length: int) -> Iterator[int]:
    while True:
        yield from random.sample(range(length), length)


def serve_batches(
    dataset: Any, collate: Callable[[list[Any]], list[torch.Tensor]] = pad_and_stack, multiple: int = BATCHES_PER_EPOCH
) -> None:
    sampler = None if isinstance(dataset, IterableDataset) else shuffled_forever(len(dataset))
    batches = iter(DataLoader(dataset, BATCH_SIZE, sampler=sampler, num_workers=JOB["workers"], collate_fn=collate))

    def step() -> int:
        for tensor in next(batches):
            touch(tensor)
        return BATCH_SIZE

    serve_rates(step, JOB["seconds"], multiple=multiple, queued=2 * JOB["workers"])
