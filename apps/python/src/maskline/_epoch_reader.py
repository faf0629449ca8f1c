"""A running loader: its Node process, and its place in the epoch."""

from __future__ import annotations

import copy
import threading
import time
import weakref
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any

from ._arguments import checked, integer
from ._batch import Batch
from ._batch_data import snake_case
from ._connection import Connection
from ._delivery import Delivery
from ._errors import MasklineError, bad_option, describe
from ._log import OncePerCode, warn
from ._node_loader import NodeLoader
from ._python_runner import PythonRunner, RunningBatch
from ._python_step import Steps
from ._ranks import Ranks, spread_over_ranks
from ._threads import Threads

if TYPE_CHECKING:
    from ._device import Uploader

MOST_EPOCHS = 2**31


class EpochReader:
    """All that `Loader` does once its arguments are read."""

    def __init__(
        self,
        node: NodeLoader,
        ranks: Ranks,
        *,
        steps: Steps | None,
        uploader: Uploader | None,
        compact: bool,
        timeout: float | None,
    ) -> None:
        self._node, self._ranks, self._uploader, self._compact = node, ranks, uploader, compact
        self._functions = steps.in_python if steps else []
        self._timeout = None if timeout is None else min(timeout, threading.TIMEOUT_MAX)
        opened = self._open()
        self.workers: int = opened["workers"]
        self.categories: list[dict[str, Any]] = opened["categories"]
        """Each has an `id` and a `name`. By default a label is an index into this."""
        self.findings: list[dict[str, Any]] = opened["findings"]
        self._category_ids = tuple(category["id"] for category in self.categories)
        self._length: int = opened["length"]
        self._length_was_read = False
        self._stats: dict[str, Any] = opened["stats"]
        self._waited_seconds = 0.0
        self._checkpoint: dict[str, Any] = opened["checkpoint"]
        self._epoch = 0
        # Whether a loop has taken some of this epoch's batches, but not all.
        self._epoch_begun = False
        self._ahead: Future[Delivery | RunningBatch] | None = None
        self._loop, self._loop_has_read = object(), False
        self._log = OncePerCode()
        for finding in self.findings if self._ranks.place.rank == 0 else []:
            warn("{code} ({count})".format_map(finding), "{message} {advice}".format_map(finding))
        self._log.told.update(finding["code"] for finding in self.findings)
        self._follow_ranks()

    def __len__(self) -> int:
        """The batches of a whole epoch on this rank."""
        self._follow_ranks()
        self._length_was_read = True
        return self._length

    def __iter__(self) -> Iterator[Batch]:
        self._connection.expect_open()
        self._follow_ranks()
        if self._epoch_begun:
            self._seek(self._epoch + 1)
        self._loop, self._loop_has_read = object(), False
        return self._read_epoch(self._loop)

    @property
    def rank(self) -> int:
        self._follow_ranks()
        return self._ranks.place.rank

    @property
    def world_size(self) -> int:
        self._follow_ranks()
        return self._ranks.place.world_size

    @property
    def epoch(self) -> int:
        """Of the next batch."""
        return self._epoch

    def set_epoch(self, epoch: int) -> None:
        """Moves to the start of an epoch. Straight after `load_state_dict` into that epoch, it keeps the place."""
        epoch = int(checked("epoch", epoch, integer(0, MOST_EPOCHS)))
        self._follow_ranks()
        if epoch != self._epoch or self._epoch_begun:
            self._seek(epoch)

    def state_dict(self) -> dict[str, Any]:
        """The place after the last batch that a loop was given, as JSON. It also works after an error or `close()`.

        After a `break`, that place is inside the broken epoch: call `set_epoch(epoch + 1)` first to save the next.
        """
        return copy.deepcopy(self._checkpoint)

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """The next loop reads the rest of that epoch. A state of another dataset, pipeline or options is refused."""
        if not isinstance(state, Mapping):
            raise bad_option("the state", "what state_dict() gave", state)
        # A trainer's whole checkpoint is an easy slip, and its weights must not be sent to Node as JSON.
        if "format" not in state:
            reason = f"this is not a Maskline checkpoint: its keys are {describe(list(state))}"
            raise MasklineError("BAD_CHECKPOINT", f"{reason}; give what the loader's state_dict() gave")
        world_size = self.world_size
        spread = spread_over_ranks(dict(state), world_size) if self._ranks.is_inferred else None
        self._seek(spread or dict(state))
        if spread:
            text = f"the state is of one rank, and this run has {world_size}; they share the rest of that epoch"
            warn("CHECKPOINT_OF_ONE_RANK", f"{text}, and an epoch now has {self._length} steps")

    def stats(self) -> dict[str, Any]:
        """Counts and times up to the last batch. `waited_milliseconds` is the time that loops waited for batches."""
        stats = {snake_case(name): copy.deepcopy(value) for name, value in self._stats.items()}
        return {**stats, "waited_milliseconds": 1000 * self._waited_seconds}

    def close(self) -> None:
        """Ends the Node process. Batches stay valid."""
        self._ahead = None
        self._finalizer()

    def _open(self) -> dict[str, Any]:
        self._connection, self._threads = self._node.connect(), Threads()
        self._finalizer = weakref.finalize(self, _close, self._connection, self._threads)
        try:
            opened = self._node.open(self._connection, self._ranks.place)
            self._threads.start(max(opened["workers"], 1) if self._functions else 0)
        except BaseException:
            self.close()
            raise
        return opened

    def _follow_ranks(self) -> None:
        """A process group may start after the loader is made, as it does under Lightning."""
        if not self._connection.is_open:
            return
        if self._ranks.follow_process_group():
            self._reopen()
        if doubt := self._ranks.doubt():
            self._log.warn(*doubt)

    def _reopen(self) -> None:
        """Starts Node anew as another rank, at the same place in the epoch."""
        state, begun, length = self._checkpoint, self._epoch_begun, self._length
        self.close()
        opened = self._open()
        self.workers, self._length = opened["workers"], opened["length"]
        try:
            self._seek(spread_over_ranks(state, self._ranks.place.world_size) or state)
        except MasklineError:
            self.close()
            raise
        self._epoch_begun = begun
        if self._length_was_read or state["epoch"] or state["batch"]:
            text = f"the loader was used before the process group started, and is now {self._ranks.place}"
            warn("RANK_CHANGED", f"{text}; len(loader) was {length} and is {self._length}")

    def _aim_at_epoch(self, epoch: int) -> None:
        """As `set_epoch`, but a loop that has read nothing yet follows. Lightning makes its loop first."""
        loop = self._loop
        self.set_epoch(epoch)
        if not self._loop_has_read:
            self._loop = loop

    def _read_epoch(self, loop: object) -> Iterator[Batch]:
        self._loop_has_read |= self._loop is loop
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
        arrived = self._ahead.result()
        delivery = arrived.wait(self._timeout) if isinstance(arrived, RunningBatch) else arrived
        self._waited_seconds += time.perf_counter() - started
        for code, warning in delivery.header["stats"]["warnings"].items():
            self._log.warn(code, warning["message"])
        return delivery

    def _take_next(self) -> Batch:
        delivery = self._wait_for_next()
        batch = delivery.to_batch(self.categories, self._category_ids)
        header = delivery.header
        self._ahead = self._read_ahead() if header["mayReadAhead"] else None
        self._checkpoint, self._stats, self._epoch = header["checkpoint"], header["stats"], header["nextEpoch"]
        self._epoch_begun = self._epoch == batch.epoch
        return batch

    def _read_ahead(self) -> Future[Delivery | RunningBatch]:
        runner = PythonRunner(self._functions, self._threads, self._uploader, self._compact)
        return self._connection.submit("read", {}, runner.start)

    def _seek(self, to: int | dict[str, Any]) -> None:
        try:
            moved = self._connection.call("seek", {"to": to})
            self._move_to(moved["checkpoint"])
        except KeyboardInterrupt:
            # Node may have moved or not, so no later batch could be trusted.
            self.close()
            raise
        for mismatch in moved["mismatches"]:
            warn("CHECKPOINT_MISMATCH", f"allow_mismatch let through that {mismatch}")

    def _move_to(self, checkpoint: dict[str, Any]) -> None:
        self._checkpoint = checkpoint
        self._epoch = checkpoint["epoch"]
        self._epoch_begun = False
        self._ahead = None
        self._threads.cancel_waiting()
        self._loop = object()


def _close(connection: Connection, threads: Threads) -> None:
    try:
        connection.close()
    finally:
        threads.close()
