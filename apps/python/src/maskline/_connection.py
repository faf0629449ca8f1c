"""Requests to the Node process.

A thread of its own does the talking, so that the next batch crosses while the caller trains,
and so that Ctrl-C never cuts a message in half.
"""

from __future__ import annotations

import os
import queue
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from numpy.typing import NDArray

from ._errors import MasklineError, error_from_node
from ._node import EXIT_SECONDS, NodeProcess
from ._segments import create_segments
from ._wire import Arrays, encode, read_message, write_message

Result = TypeVar("Result")

_open: weakref.WeakSet[Connection] = weakref.WeakSet()
_fork_state = threading.local()


class Connection:
    def __init__(self, *, workers: int, has_pipeline_file: bool, segment_count: int) -> None:
        self.segments = create_segments(segment_count) if segment_count else None
        try:
            descriptor = self.segments.descriptor if self.segments else None
            self._node = NodeProcess(workers=workers, has_pipeline_file=has_pipeline_file, shared_descriptor=descriptor)
        except BaseException:
            if self.segments:
                self.segments.close()
            raise
        self._closed: MasklineError | None = None
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._work, name="maskline", daemon=True)
        self._thread.start()
        _open.add(self)

    def call(self, kind: str, body: dict[str, Any], payload: NDArray[Any] | None = None) -> dict[str, Any]:
        return self.submit(kind, body, lambda header, _: header, payload).result()

    def submit(
        self,
        kind: str,
        body: dict[str, Any],
        convert: Callable[[dict[str, Any], Arrays], Result],
        payload: NDArray[Any] | None = None,
    ) -> Future[Result]:
        """`convert` runs on the thread. It must not hold the loader, or that would never be collected."""
        self.expect_open()
        text = encode(body)
        future: Future[Result] = Future()

        def job() -> None:
            try:
                future.set_result(convert(*self._exchange(kind, text, payload)))
            except Exception as error:
                future.set_exception(error)

        self._jobs.put(job)
        return future

    @property
    def is_open(self) -> bool:
        return self._closed is None

    def expect_open(self) -> None:
        if self._closed:
            raise MasklineError(self._closed.code, self._closed.message)

    def close(self) -> None:
        if self._closed:
            return
        self._closed = MasklineError("LOADER_CLOSED", "the loader is closed; create another")
        self._jobs.put(None)
        self._node.stop()
        # The garbage collector may call this on the thread itself.
        if threading.current_thread() is not self._thread:
            self._thread.join(EXIT_SECONDS)

    def disown(self) -> None:
        self._closed = MasklineError("FORKED", "a loader works only in the process that created it; create another")
        self._node.disown()
        if self.segments:
            self.segments.close()

    def _work(self) -> None:
        while job := self._jobs.get():
            job()
            # It holds its result, and so a segment.
            del job
        _open.discard(self)
        self._node.stop()
        self._node.replies.close()
        if self.segments:
            self.segments.free_idle()
            self.segments.close()

    def _exchange(self, kind: str, body: str, payload: NDArray[Any] | None) -> tuple[dict[str, Any], Arrays]:
        released = self.segments.take_released() if self.segments else []
        try:
            write_message(self._node.requests, f'{{"type":"{kind}","released":{released},"body":{body}}}', payload)
            header, arrays = read_message(self._node.replies, self.segments)
        except (OSError, EOFError, ValueError) as cause:
            self.expect_open()
            raise _died(self._node.stop(), cause) from cause
        if "error" in header:
            raise error_from_node(header["error"])
        return header, arrays


def _died(status: int, cause: Exception) -> MasklineError:
    how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
    advice = "if memory ran out, lower memory_budget, workers or batch_size; otherwise see what it printed"
    return MasklineError("NODE_DIED", f"the Node process {how} ({cause}); {advice}", "run")


def _before_fork() -> None:
    pipes = [connection.segments.hold_for_child() for connection in list(_open) if connection.segments]
    _fork_state.pipes = [pipe for pipe in pipes if pipe is not None]


def _after_fork_in_parent() -> None:
    for pipe in _fork_state.pipes:
        os.close(pipe)


def _after_fork_in_child() -> None:
    for connection in list(_open):
        connection.disown()
    _open.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork_in_parent, after_in_child=_after_fork_in_child)
