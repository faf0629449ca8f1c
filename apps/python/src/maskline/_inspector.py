"""The Node process that holds datasets open, so that a file is parsed once for all questions about it.

All the datasets of a Python process share one. It ends with the last of them, or after a while without a question,
and the next question starts another.
"""

from __future__ import annotations

import itertools
import os
import threading
import time
import weakref
from collections import deque
from typing import Any

from numpy.typing import NDArray

from ._connection import Connection
from ._errors import MasklineError
from ._spool import Spool
from ._wire import Arrays

IDLE_SECONDS = 300.0
STAGES = {"openDataset": "Dataset", "randomSplit": "random_split", "concatDatasets": "concat"}

_keys = itertools.count()


class Plan:
    """How Node makes a dataset: one step, and the plans of the parts that it is a view of."""

    def __init__(self, step: dict[str, Any], parts: tuple[Plan, ...] = (), spool: Spool | None = None) -> None:
        self.step = step
        self.parts = parts
        self._spool = spool
        self._key = next(_keys)
        self._inspector: Inspector | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Plan, (self.step, self.parts, self._spool)

    def describe(self) -> dict[str, Any]:
        return {**self._step_with_path(), "parts": [part.describe() for part in self.parts]}

    def open(self) -> dict[str, Any]:
        """Gives the length, categories, findings and fingerprint."""
        with _shared.lock:
            return self._hold(_shared.inspector())

    def ask(self, question: str, **details: Any) -> tuple[dict[str, Any], Arrays]:
        with _shared.lock:
            inspector = _shared.inspector()
            if self._inspector is not inspector:
                self._hold(inspector)
            return inspector.ask({"ask": question, "key": self._key, **details})

    def _step_with_path(self) -> dict[str, Any]:
        return {**self.step, "path": self._spool.records_file()} if self._spool else self.step

    def _hold(self, inspector: Inspector) -> dict[str, Any]:
        for part in self.parts:
            if part._inspector is not inspector:
                part._hold(inspector)
        parts = [part._key for part in self.parts]
        about, _ = inspector.ask({"ask": "hold", "key": self._key, "step": self._step_with_path(), "parts": parts})
        self._inspector = inspector
        weakref.finalize(self, inspector.forgotten.append, self._key)
        return about


class Inspector:
    def __init__(self) -> None:
        self.connection = Connection(workers=0, has_pipeline_file=False, segment_count=0)
        self.forgotten: deque[int] = deque()
        self.last_used = time.monotonic()
        ended = threading.Event()
        weakref.finalize(self, self.connection.close)
        weakref.finalize(self, ended.set)
        threading.Thread(target=_close_when_idle, args=(weakref.ref(self), ended), daemon=True).start()

    def ask(self, body: dict[str, Any], payload: NDArray[Any] | None = None) -> tuple[dict[str, Any], Arrays]:
        forget = [self.forgotten.popleft() for _ in range(len(self.forgotten))]
        try:
            return self.connection.submit("inspect", {**body, "forget": forget}, lambda *reply: reply, payload).result()
        except BaseException as error:
            # After Ctrl-C it may be busy for long with an answer that nobody wants.
            if not isinstance(error, MasklineError) or error.code == "NODE_DIED":
                self.connection.close()
            else:
                error.stage = STAGES.get(error.stage or "", error.stage)
            raise
        finally:
            self.last_used = time.monotonic()


def _close_when_idle(reference: weakref.ref[Inspector], ended: threading.Event) -> None:
    while not ended.wait(IDLE_SECONDS / 10):
        with _shared.lock:
            inspector = reference()
            if inspector and time.monotonic() - inspector.last_used > IDLE_SECONDS:
                inspector.connection.close()
                return
            del inspector


class Shared:
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.lock = threading.Lock()
        self._current: weakref.ref[Inspector] | None = None

    def inspector(self) -> Inspector:
        inspector = self._current() if self._current else None
        if inspector is None or not inspector.connection.is_open:
            inspector = Inspector()
            self._current = weakref.ref(inspector)
        return inspector

    def close(self) -> None:
        with self.lock:
            inspector = self._current() if self._current else None
            if inspector:
                inspector.connection.close()


def ask_without_dataset(body: dict[str, Any], payload: NDArray[Any]) -> tuple[dict[str, Any], Arrays]:
    with _shared.lock:
        return _shared.inspector().ask(body, payload)


def release_memory() -> None:
    """Ends the process now, and not after a while. Datasets stay valid: the next question starts another."""
    _shared.close()


_shared = Shared()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_shared.reset)
