"""Uploads batches ahead of their use, and finishes compact ones on the device."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ._batch_data import BatchData, BatchFormat, snake_case
from ._errors import bad_option
from ._wire import Arrays

# Python slices with these, and reading them back from a GPU would make it wait.
STAY_ON_CPU = frozenset({"sizes", "sourceSizes", "toCanvas", "slots", "offsets", "tileWindows"})


class Uploader:
    def __init__(self, device: str | torch.device) -> None:
        self.device = _read_device(device)
        self._stream: torch.cuda.Stream | None = None
        if self.device.type == "cuda":
            if not torch.cuda.is_available():
                raise bad_option("device", '"cpu" or None, since torch finds no CUDA device', str(device))
            # The current device is a setting of the thread, and uploads start on another.
            if self.device.index is None:
                self.device = torch.device("cuda", torch.cuda.current_device())
            self._stream = torch.cuda.Stream(self.device)  # type: ignore[no-untyped-call]

    def start(self, arrays: Arrays) -> Upload:
        """Runs on the connection's thread, while the caller trains on the batch before."""
        tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
        if self._stream is None:
            # Only CUDA may be used from two threads at once. Other devices get their batch in `finish`.
            return Upload(tensors, self.device)
        with torch.cuda.device(self.device), torch.cuda.stream(self._stream):
            for name in tensors.keys() - STAY_ON_CPU:
                # Pinning copies, which frees the segment. torch reuses a pinned block only after its upload has ended.
                tensors[name] = pinned(tensors[name]).to(self.device, non_blocking=True)
            return Upload(tensors, self.device, self._stream.record_event())


def pinned(tensor: Tensor) -> Tensor:
    """`Tensor.pin_memory` would copy with all of torch's threads, on the cores that the workers need."""
    copy = torch.empty(tensor.shape, dtype=tensor.dtype, device="cpu", pin_memory=True)
    copy.numpy()[...] = tensor.numpy()
    return copy


@dataclass(frozen=True)
class Upload:
    tensors: dict[str, Tensor]
    device: torch.device
    done: torch.Event | torch.cuda.Event | None = None

    def finish(self, batch_format: BatchFormat, steps: Mapping[str, bool]) -> tuple[dict[str, Tensor], BatchFormat]:
        """Runs on the caller's thread and stream, so only the batch in use takes its full size on the device."""
        tensors = dict(self.tensors)
        if self.done is None:
            tensors |= {name: tensors[name].to(self.device) for name in tensors.keys() - STAY_ON_CPU}
        else:
            stream = torch.cuda.current_stream(self.device)
            stream.wait_event(self.done)
            for name in tensors.keys() - STAY_ON_CPU:
                # Or the allocator could give the memory to the next upload while this stream still reads it.
                tensors[name].record_stream(stream)
        if steps.get("toFloat"):
            tensors["images"] = tensors["images"].float()
        if steps.get("normalize") and batch_format.mean and batch_format.std:
            planes = as_chw(tensors["images"], batch_format)
            for channel, (mean, std) in enumerate(zip(batch_format.mean, batch_format.std, strict=True)):
                planes[:, channel].sub_(mean).div_(std)
            clear_padding(planes, tensors["sizes"].tolist())
            batch_format = replace(batch_format, normalized=True)
        if steps.get("unpackMasks"):
            tensors["masks"] = unpack_bits(tensors.pop("maskBits"), batch_format)
        return tensors, batch_format


def moved_tensors(batch: BatchData, device: str | torch.device, non_blocking: bool) -> dict[str, Any]:
    """The fields of a batch that hold arrays, as a loader with this device gives them."""
    target = _read_device(device)

    def move(array: Any) -> Tensor:
        return torch.as_tensor(array).to(target, non_blocking=non_blocking)

    arrays = {name: value for name, value in vars(batch).items() if isinstance(value, np.ndarray | Tensor)}
    staying = {snake_case(name) for name in STAY_ON_CPU}
    moved = {name: torch.as_tensor(array) if name in staying else move(array) for name, array in arrays.items()}
    return {**moved, "extra": {name: move(array) for name, array in batch.extra.items()}}


def _read_device(device: str | torch.device) -> torch.device:
    try:
        return torch.device(device)
    except (RuntimeError, TypeError) as error:
        raise bad_option("device", 'a torch device, such as "cpu" or "cuda"', device) from error


def as_chw(images: Tensor, batch_format: BatchFormat) -> Tensor:
    return images if batch_format.layout == "chw" else images.permute(0, 3, 1, 2)


def clear_padding(images: Tensor, sizes: Sequence[Sequence[int]]) -> None:
    for image, (height, width) in zip(images, sizes, strict=True):
        image[..., height:, :].zero_()
        image[..., :height, width:].zero_()


def unpack_bits(bits: Tensor, batch_format: BatchFormat) -> Tensor:
    width = -(-batch_format.canvas[1] // batch_format.mask_stride)
    shifts = torch.arange(8, dtype=torch.uint8, device=bits.device)
    return (bits.unsqueeze(-1) >> shifts).bitwise_and_(1).flatten(-2)[..., :width].contiguous()
