from __future__ import annotations

import copy
import logging
import math
import operator
import os
import time
import weakref
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal

from ._batch import Batch
from ._connection import Connection
from ._delivery import Delivery, receive, snake_case
from ._errors import MasklineError, bad_option
from ._ranks import MOST_WORKERS, host_cores, resolve_rank, share_of_cores
from ._segments import SEGMENT_BYTES

if TYPE_CHECKING:
    import torch

    from ._device import Uploader

Path = str | os.PathLike[str]

# Beyond Node's prefetch: the batch being read, the one read ahead, and a few that the caller may hold.
SPARE_SEGMENTS = 8

logger = logging.getLogger("maskline")


class Loader:
    """Batches from a Node process that this starts and owns. Each `for` over it reads one epoch.

    `dataset` is an annotation file or a folder, or None for the demo. `options` are the recipe's or the pipeline
    file's, and `data_options` the dataset's; both keep their JavaScript names, such as `skipEmpty`.
    Tensors are NumPy arrays, unless a torch `device` is given. `timeout` is in seconds, and `memory_budget` in bytes.
    """

    def __init__(
        self,
        dataset: Path | None,
        *,
        images: Path | None = None,
        format: str | None = None,
        split: str | None = None,
        data_options: Mapping[str, Any] | None = None,
        recipe: str | None = None,
        pipeline: Path | None = None,
        options: Mapping[str, Any] | None = None,
        masks: Literal["dense", "bits", "rle", "none"] | None = None,
        eval: bool = False,
        batch_size: int = 8,
        seed: int = 0,
        shuffle: bool | None = None,
        repeat_threshold: float | None = None,
        rank: int | None = None,
        world_size: int | None = None,
        workers: int | None = None,
        prefetch: int | None = None,
        memory_budget: float | None = None,
        on_error: Literal["fail", "skip"] = "fail",
        error_budget: float | None = None,
        timeout: float | None = 120,
        allow_mismatch: bool = False,
        device: str | torch.device | None = None,
        compact: bool | None = None,
        shared_memory: bool = True,
    ) -> None:
        self.rank, self.world_size = resolve_rank(rank, world_size)
        # Node chooses the default, but its thread pool and the shared file must be sized before it starts.
        most_workers = share_of_cores() if workers is None else _count("workers", workers, MOST_WORKERS)
        if memory_budget is not None and not (isinstance(memory_budget, Real) and 1 <= memory_budget < math.inf):
            raise bad_option("memory_budget", "a positive number of bytes, or None", memory_budget)
        ahead = 2 * most_workers + 1 if prefetch is None else _count("prefetch", prefetch, 1024)
        if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
            raise bad_option("timeout", "a positive number of seconds, or None", timeout)
        self._uploader = None if device is None else _create_uploader(device)
        if compact and self._uploader is None:
            raise bad_option("compact", "False without a device, since torch finishes such batches", compact)
        if compact is None:
            compact = self._uploader is not None and self._uploader.device.type != "cpu"
        loader_options = _given(
            options=dict(options or {}),
            collate=_given(masks=masks),
            evaluation=eval,
            batchSize=batch_size,
            seed=seed,
            shuffle=shuffle,
            repeatThreshold=repeat_threshold,
            rank=self.rank,
            worldSize=self.world_size,
            workers=None if workers is None else most_workers,
            prefetch=prefetch,
            memoryBudget=memory_budget,
            onError=on_error,
            errorBudget=error_budget,
            timeout=timeout and timeout * 1000,
            allowMismatch=allow_mismatch,
        )
        data = {**(data_options or {}), **_given(images=images, format=format, split=split, onError=on_error)}
        request = _given(dataset=dataset, dataOptions=data, recipe=recipe, pipeline=pipeline, compact=compact)

        self._connection = Connection(
            workers=most_workers,
            has_pipeline_file=pipeline is not None,
            segment_count=ahead + SPARE_SEGMENTS if shared_memory else 0,
        )
        self._finalizer = weakref.finalize(self, self._connection.close)
        if file := self._connection.segments:
            request["sharedFile"] = {"descriptor": file.descriptor, "count": file.count, "segmentBytes": SEGMENT_BYTES}
        try:
            opened = self._connection.call("open", {**request, "cores": host_cores(), "loader": loader_options})
        except BaseException:
            self.close()
            raise

        self.workers: int = opened["workers"]
        self.categories: list[dict[str, Any]] = opened["categories"]
        """Each has an `id` and a `name`. By default a label is an index into this."""
        self.findings: list[dict[str, Any]] = opened["findings"]
        self._category_ids = tuple(category["id"] for category in self.categories)
        self._length: int = opened["length"]
        self._stats: dict[str, Any] = opened["stats"]
        self._waited_seconds = 0.0
        self._checkpoint: dict[str, Any] = opened["checkpoint"]
        self._epoch = 0
        # Whether a loop has taken some of this epoch's batches, but not all.
        self._epoch_begun = False
        self._ahead: Future[Delivery] | None = None
        self._loop = object()
        for finding in self.findings if self.rank == 0 else []:
            logger.warning("maskline: {code} ({count}): {message} {advice}".format_map(finding))

    def __len__(self) -> int:
        """The batches of a whole epoch on this rank."""
        return self._length

    def __iter__(self) -> Iterator[Batch]:
        self._connection.expect_open()
        if self._epoch_begun:
            self._seek(self._epoch + 1)
        self._loop = object()
        return self._read_epoch(self._loop)

    def __enter__(self) -> Loader:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def epoch(self) -> int:
        """Of the next batch."""
        return self._epoch

    def set_epoch(self, epoch: int) -> None:
        """Moves to the start of an epoch. Straight after `load_state_dict` into that epoch, it keeps the place."""
        if _count("epoch", epoch, 2**31) != self._epoch or self._epoch_begun:
            self._seek(epoch)

    def state_dict(self) -> dict[str, Any]:
        """The place after the last batch that a loop was given, as JSON. It also works after an error or `close()`."""
        return copy.deepcopy(self._checkpoint)

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """The next loop reads the rest of that epoch. A state of another dataset, pipeline or options is refused."""
        if not isinstance(state, Mapping):
            raise bad_option("the state", "what state_dict() gave", state)
        self._seek(dict(state))

    def stats(self) -> dict[str, Any]:
        """Counts and times up to the last batch. `waited_milliseconds` is the time that loops waited for batches."""
        stats = {snake_case(name): copy.deepcopy(value) for name, value in self._stats.items()}
        return {**stats, "waited_milliseconds": 1000 * self._waited_seconds}

    def close(self) -> None:
        """Ends the Node process. Batches stay valid."""
        self._ahead = None
        self._finalizer()

    def _read_epoch(self, loop: object) -> Iterator[Batch]:
        epoch = self._epoch
        if self._length == 0:
            self._seek(epoch + 1)
        more = self._length > 0
        while more:
            if self._loop is not loop:
                raise MasklineError("STALE_LOOP", "a newer loop, set_epoch or load_state_dict has moved the loader")
            header = self._wait_for_next().header
            if header["epoch"] != epoch:
                # Evaluation skipped all that was left of this epoch.
                self._checkpoint = {**self._checkpoint, "epoch": header["epoch"], "batch": 0}
                self._epoch, self._epoch_begun = header["epoch"], False
                return
            more = header["nextEpoch"] == epoch
            yield self._take_next()

    def _wait_for_next(self) -> Delivery:
        self._connection.expect_open()
        self._ahead = self._ahead or self._read_ahead()
        started = time.perf_counter()
        delivery = self._ahead.result()
        self._waited_seconds += time.perf_counter() - started
        return delivery

    def _take_next(self) -> Batch:
        delivery = self._wait_for_next()
        batch = delivery.to_batch(self._category_ids)
        header = delivery.header
        self._ahead = self._read_ahead() if header["mayReadAhead"] else None
        self._checkpoint, self._stats, self._epoch = header["checkpoint"], header["stats"], header["nextEpoch"]
        self._epoch_begun = self._epoch == batch.epoch
        return batch

    def _read_ahead(self) -> Future[Delivery]:
        return self._connection.submit("read", {}, partial(receive, self._uploader))

    def _seek(self, to: int | dict[str, Any]) -> None:
        try:
            moved = self._connection.call("seek", {"to": to})
            self._move_to(moved["checkpoint"])
        except KeyboardInterrupt:
            # Node may have moved or not, so no later batch could be trusted.
            self.close()
            raise
        for mismatch in moved["mismatches"]:
            logger.warning("maskline: CHECKPOINT_MISMATCH: allow_mismatch let through that %s", mismatch)

    def _move_to(self, checkpoint: dict[str, Any]) -> None:
        self._checkpoint = checkpoint
        self._epoch = checkpoint["epoch"]
        self._epoch_begun = False
        self._ahead = None
        self._loop = object()


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _count(name: str, value: int, most: int) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__") or not 0 <= value <= most:
        raise bad_option(name, f"an integer from 0 to {most}", value)
    return operator.index(value)


def _create_uploader(device: str | torch.device) -> Uploader:
    try:
        from ._device import Uploader
    except ModuleNotFoundError as error:
        reason = "a device needs PyTorch: run `pip install torch`, or leave device out for NumPy arrays"
        raise MasklineError("TORCH_NOT_FOUND", reason) from error
    return Uploader(device)
