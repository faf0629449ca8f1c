"""Threads for the user's code. Unlike `ThreadPoolExecutor`'s, one that hangs keeps neither `close` nor exit waiting."""

from __future__ import annotations

import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

Result = TypeVar("Result")

# A thread that is inside a C++ library when Python exits can abort the process, so calls get time to end.
GRACE_SECONDS = 2


class Threads:
    """Tasks start in the order of their submission, so one may wait for those before it."""

    def __init__(self) -> None:
        self._tasks: queue.SimpleQueue[tuple[Future[Any], Callable[[], Any]] | None] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._closed = False

    def start(self, count: int) -> None:
        for _ in range(count):
            thread = threading.Thread(target=self._work, name="maskline-python", daemon=True)
            thread.start()
            self._threads.append(thread)

    def submit(self, task: Callable[[], Result]) -> Future[Result]:
        future: Future[Result] = Future()
        self._tasks.put((future, task))
        if self._closed:
            future.cancel()
        return future

    def cancel_waiting(self) -> None:
        with suppress(queue.Empty):
            while waiting := self._tasks.get_nowait():
                waiting[0].cancel()
            self._tasks.put(None)

    def close(self) -> None:
        self._closed = True
        self.cancel_waiting()
        self._tasks.put(None)
        deadline = time.monotonic() + GRACE_SECONDS
        # The garbage collector may call this on one of them.
        for thread in set(self._threads) - {threading.current_thread()}:
            thread.join(max(deadline - time.monotonic(), 0))

    def _work(self) -> None:
        while waiting := self._tasks.get():
            _run(*waiting)
            # It holds a batch, and a function that may hold the loader.
            del waiting
        self._tasks.put(None)


def _run(future: Future[Result], task: Callable[[], Result]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(task())
        except BaseException as error:
            future.set_exception(error)
