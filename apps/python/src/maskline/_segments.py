"""Python's side of shared memory: one sparse file without a name, in segments that each hold a batch."""

from __future__ import annotations

import contextlib
import ctypes
import mmap
import os
import sys
import tempfile
import weakref
from collections import deque

import numpy as np
from numpy.typing import NDArray

from ._node import address_space_is_limited

# Address space only, and as large as a batch may be. Node gives a segment real pages as it needs them.
SEGMENT_BYTES = 1 << 32
MFD_CLOEXEC = 1


def create_segments(count: int) -> Segments | None:
    """None where there is no shared memory."""
    if sys.platform != "linux" or sys.maxsize < SEGMENT_BYTES or address_space_is_limited():
        return None
    for create in (_memory_file, _unlinked_file):
        with contextlib.suppress(OSError), contextlib.ExitStack() as on_failure:
            descriptor = create()
            on_failure.callback(os.close, descriptor)
            os.ftruncate(descriptor, count * SEGMENT_BYTES)
            on_failure.pop_all()
            return Segments(descriptor, count)
    return None


def _memory_file() -> int:
    """Not limited by the size of /dev/shm. Through libc, since some builds of Python lack `os.memfd_create`."""
    create = getattr(ctypes.CDLL(None), "memfd_create", None)
    descriptor: int = create(b"maskline", MFD_CLOEXEC) if create else -1
    if descriptor < 0:
        raise OSError("memfd_create is not available")
    return descriptor


def _unlinked_file() -> int:
    with tempfile.TemporaryFile(dir="/dev/shm") as file:
        return os.dup(file.fileno())


class Segments:
    """Lends segments out as arrays, and learns from their deaths which ones Node may fill again."""

    def __init__(self, descriptor: int, count: int) -> None:
        self.descriptor = descriptor
        self.count = count
        self._maps: dict[int, mmap.mmap] = {}
        self._lent: set[int] = set()
        # Finalizers append to this, on any thread and at any moment.
        self._returned: deque[int] = deque()
        # For each forked child: a pipe that ends with it, and the segments that it may be reading.
        self._forks: list[tuple[int, set[int]]] = []

    def lend(self, segment: int, length: int) -> NDArray[np.uint8]:
        """Every view, slice and tensor that is made from the array keeps it alive, and so keeps the segment."""
        self._lent.add(segment)
        array = np.frombuffer(self._map(segment), np.uint8, length)
        weakref.finalize(array, self._returned.append, segment).atexit = False
        return array

    def take_released(self) -> list[int]:
        returned = {self._returned.popleft() for _ in range(len(self._returned))}
        for fork in list(self._forks):
            if _has_ended(fork[0]):
                self._forks.remove(fork)
                os.close(fork[0])
        in_children = returned & {segment for _, segments in self._forks for segment in segments}
        self._returned.extend(in_children)
        self._lent -= returned - in_children
        return sorted(returned - in_children)

    def hold_for_child(self) -> int | None:
        """Before a fork, which copies arrays but not shared pages. The child must keep the descriptor open."""
        if not self._lent:
            return None
        reading, writing = os.pipe()
        os.set_blocking(reading, False)
        self._forks.append((reading, set(self._lent)))
        return writing

    def free_idle(self) -> None:
        """Once Node has gone. Otherwise one batch that is kept would keep the pages of all segments."""
        self.take_released()
        for segment in set(range(self.count)) - self._lent:
            with contextlib.suppress(OSError):
                self._map(segment).madvise(mmap.MADV_REMOVE)

    def close(self) -> None:
        """Arrays stay valid: each holds its own mapping."""
        self._maps.clear()
        os.close(self.descriptor)
        while self._forks:
            os.close(self._forks.pop()[0])

    def _map(self, segment: int) -> mmap.mmap:
        if segment not in self._maps:
            self._maps[segment] = mmap.mmap(self.descriptor, SEGMENT_BYTES, offset=segment * SEGMENT_BYTES)
        return self._maps[segment]


def _has_ended(pipe: int) -> bool:
    try:
        return os.read(pipe, 1) == b""
    except BlockingIOError:
        return False
