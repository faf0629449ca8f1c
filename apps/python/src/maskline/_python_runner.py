"""Runs the user's functions on a batch that Node has sent in its compact form."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent import futures
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._delivery import Delivery, receive
from ._errors import MasklineError, describe
from ._python_step import Image, PlacedFunction
from ._threads import Threads
from ._wire import Arrays

if TYPE_CHECKING:
    from ._device import Uploader


@dataclass(frozen=True)
class PythonRunner:
    functions: Sequence[PlacedFunction]
    threads: Threads
    uploader: Uploader | None
    stays_compact: bool
    """Whether the device does what Node left unfinished."""

    def start(self, header: dict[str, Any], arrays: Arrays) -> Delivery | RunningBatch:
        """Waits for no function, so that the connection's thread is free for a seek."""
        if not self.functions:
            return receive(self.uploader, header, arrays)
        left = {} if self.stays_compact else header["unfinished"]
        floats = np.zeros(arrays["images"].shape, np.float32) if left.get("toFloat") else None
        edit = partial(self._edit, header, arrays, floats)
        edits = [self.threads.submit(partial(edit, index)) for index in range(len(header["imageIds"]))]

        def deliver() -> Delivery:
            finished = dict(arrays) if floats is None else {**arrays, "images": floats}
            if left.get("unpackMasks"):
                width = -(-header["format"]["canvas"]["width"] // header["format"]["maskStride"])
                finished["masks"] = np.unpackbits(finished.pop("maskBits"), axis=-1, count=width, bitorder="little")
            # In order, so that timing does not choose among several errors.
            for each in edits:
                each.result()
            if self.stays_compact:
                return receive(self.uploader, header, finished)
            batch_format = {**header["format"], "normalized": left["normalize"]}
            return receive(self.uploader, {**header, "format": batch_format, "unfinished": {}}, finished)

        return RunningBatch(header, edits, self.threads.submit(deliver))

    def _edit(self, header: dict[str, Any], arrays: Arrays, floats: NDArray[Any] | None, index: int) -> None:
        normalization = header["format"].get("normalization") or {}
        is_planar = header["format"]["layout"] == "chw"
        height, width = arrays["sizes"][index]

        def planes_of(images: NDArray[Any]) -> NDArray[Any]:
            planes: NDArray[Any] = images[index].transpose((0, 1, 2) if is_planar else (2, 0, 1))
            return planes[:, :height, :width]

        levels = planes_of(arrays["images"])
        rgb = levels[::-1] if normalization.get("order") == "bgr" else levels
        # Plane by plane, which is several times as quick as a transposed copy.
        image = np.stack(list(rgb), axis=-1, out=np.empty((height, width, 3), np.uint8))
        slots = arrays["slots"].tolist()
        # Views of one source share a slot.
        place = (header["epoch"], slots[index], slots[:index].count(slots[index]))
        for number, function in enumerate(self.functions):
            seeds = np.random.SeedSequence(header["checkpoint"]["fingerprint"]["seed"], spawn_key=(*place, number))
            image = _call(function, image, np.random.Generator(np.random.PCG64(seeds)), header, index)
        for channel, plane in enumerate(rgb):
            plane[...] = image[..., channel]
        if floats is not None:
            _to_floats(levels, planes_of(floats), normalization if header["unfinished"]["normalize"] else None)


@dataclass(frozen=True)
class RunningBatch:
    header: dict[str, Any]
    edits: Sequence[futures.Future[None]]
    delivery: futures.Future[Delivery]

    def wait(self, timeout: float | None) -> Delivery:
        try:
            return self.delivery.result(timeout)
        except futures.CancelledError:
            raise MasklineError("LOADER_CLOSED", "the loader is closed; create another") from None
        except futures.TimeoutError:
            index = next((index for index, edit in enumerate(self.edits) if not edit.done()), 0)
            reason = f"T.python has not finished a batch in {timeout:g} s; if it is just slow, raise timeout"
            raise _about_image(MasklineError("TIMEOUT", reason, "run"), self.header, index) from None


def _call(
    function: PlacedFunction, image: Image, rng: np.random.Generator, header: dict[str, Any], index: int
) -> Image:
    name = f"transforms[{function.position}] ({getattr(function.fn, '__name__', type(function.fn).__name__)})"
    shape = image.shape
    try:
        result: object = function.fn(image, rng)
    except BaseException as cause:
        error = MasklineError("PYTHON_STEP_FAILED", f"{name} raised {type(cause).__name__}: {cause}", "run")
        raise _about_image(error, header, index) from cause
    if isinstance(result, np.ndarray) and result.dtype == np.uint8 and result.shape == shape:
        # The next function may edit it, so it must not be an array that this one keeps.
        return image if result is image else np.array(result, order="C")
    if not isinstance(result, np.ndarray):
        returned = f"its result is {describe(result)}"
    elif result.shape != shape:
        returned = f"its shape is {list(result.shape)}; labels would not follow, so resize and crop with other steps"
    else:
        returned = f"its dtype is {result.dtype}; end with .clip(0, 255).astype(np.uint8)"
    error = MasklineError(
        "BAD_IMAGE_RETURNED", f"{name} must return a uint8 array of shape {list(shape)}, but {returned}"
    )
    raise _about_image(error, header, index)


def _to_floats(levels: NDArray[Any], floats: NDArray[Any], normalization: dict[str, Any] | None) -> None:
    """With the renderer's operations in its order, so that whole levels give its very bits."""
    if normalization is None:
        floats[...] = levels
        return
    for source, target, mean, std in zip(levels, floats, normalization["mean"], normalization["std"], strict=True):
        np.multiply(source, np.float32(1 / std), out=target, dtype=np.float32)
        target += np.float32(-mean / std)


def _about_image(error: MasklineError, header: dict[str, Any], index: int) -> MasklineError:
    error.stage, error.file, error.image_id = "python", header["files"][index], header["imageIds"][index]
    return error
