"""The temporary folder that holds a dataset's records, and those of its images that came without a file.

Each process that uses one holds a shared lock on it. The last to let go removes it, and one whose users were all killed
is removed when the next is made. Windows has no such locks, so there its maker removes it.
"""

from __future__ import annotations

import contextlib
import os
import shutil
import socket
import sys
import tempfile
import time
import zlib
from multiprocessing import util
from pathlib import Path
from typing import Any

from ._errors import MasklineError

RECORDS = "records.json"
# Another host's locks may not show in a folder that hosts share.
PREFIX = f"maskline-records-{zlib.crc32(socket.gethostname().encode()):08x}-"
# A folder is made a moment before it is locked.
ABANDONED_SECONDS = 60
# At the exit, `multiprocessing` joins a process's children before it runs finalizers below 0.
AFTER_CHILDREN = -10

_pickled: set[Spool] = set()


class Spool:
    def __init__(self, folder: Path | None = None) -> None:
        """Makes a folder, or joins the users of one."""
        if folder is None:
            _remove_abandoned()
        self.folder = folder or Path(tempfile.mkdtemp(prefix=PREFIX)).absolute()
        self.has_images = folder is not None
        lock = _lock(self.folder, alone=False)
        # Unlike `weakref.finalize`, this runs at a `multiprocessing` child's exit too, and never in a later fork.
        self.release = util.Finalize(self, _release, (self.folder, lock, folder is None), exitpriority=AFTER_CHILDREN)

    def __reduce__(self) -> tuple[Any, ...]:
        if not self.has_images and self.folder.is_dir():
            return _with_records, ((self.folder / RECORDS).read_bytes(),)
        # The copy may be loaded after this is dropped, as a new process's arguments are.
        _pickled.add(self)
        return Spool, (self.folder,)

    def records_file(self) -> str:
        if not (self.folder / RECORDS).is_file():
            reason = f"the records' images were in {self.folder}, which ended with the process that made it"
            raise MasklineError("RECORDS_GONE", f"{reason}, or is on another machine; call from_records again")
        return str(self.folder / RECORDS)

    def add_image(self, name: str, content: bytes) -> None:
        self.has_images = True
        (self.folder / name).write_bytes(content)


def _with_records(records: bytes) -> Spool:
    spool = Spool()
    (spool.folder / RECORDS).write_bytes(records)
    return spool


def _lock(folder: Path, *, alone: bool) -> int | None:
    """The descriptor that holds the lock, or None if there is none to be had."""
    if sys.platform == "win32":
        return None
    import fcntl

    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_NOFOLLOW | os.O_DIRECTORY)
    except OSError:
        return None
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB if alone else fcntl.LOCK_SH)
    except OSError:
        os.close(descriptor)
        return None
    return descriptor


def _release(folder: Path, lock: int | None, is_maker: bool) -> None:
    if lock is not None:
        os.close(lock)
        _remove_if_unused(folder)
        if folder.exists():
            # A forked child may share the lock, and will not remove it.
            util.Finalize(None, _remove_if_unused, (folder,), exitpriority=AFTER_CHILDREN)
    elif is_maker:
        shutil.rmtree(folder, ignore_errors=True)


def _remove_if_unused(folder: Path) -> None:
    if folder.name.startswith(PREFIX) and (lock := _lock(folder, alone=True)) is not None:
        shutil.rmtree(folder, ignore_errors=True)
        os.close(lock)


def _remove_abandoned() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        with contextlib.suppress(OSError):
            if time.time() - folder.stat().st_mtime > ABANDONED_SECONDS:
                _remove_if_unused(folder)
