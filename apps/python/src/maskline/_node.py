"""Finds Node and the loader's entry file, and starts them."""

from __future__ import annotations

import contextlib
import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from ._errors import MasklineError

OLDEST_NODE = (20, 9)
INSTALL_NODE = "install Node.js 20.9 or later from https://nodejs.org, or with `conda install -c conda-forge nodejs`"

PASSES_DESCRIPTORS = sys.platform != "win32"
PIPE_BYTES = 1 << 20
# Longer than the loader gives its workers to stop.
EXIT_SECONDS = 4


def find_node() -> tuple[str, tuple[int, ...]]:
    node = shutil.which("node")
    if node is None:
        raise MasklineError("NODE_NOT_FOUND", f"Maskline runs on Node, but no `node` is on the PATH; {INSTALL_NODE}")
    version = subprocess.run([node, "--version"], capture_output=True, text=True, check=False).stdout.strip()
    numbers = tuple(map(int, re.findall(r"\d+", version)))
    if numbers < OLDEST_NODE:
        raise MasklineError("NODE_TOO_OLD", f"{node} gives the version {version!r}; {INSTALL_NODE}")
    return node, numbers


def address_space_is_limited() -> bool:
    """As by `ulimit -v`, which batch systems often set."""
    if sys.platform != "linux":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY


def find_app() -> Path:
    """The Node side's folder: in the wheel, or else in the checkout that this file is part of."""
    package = Path(__file__).resolve().parent
    for app in (package / "node/node_modules/maskline", package.parent.parent.parent / "cli"):
        if (app / "dist/python/main.js").is_file():
            return app / "dist/python"
    raise MasklineError("NOT_BUILT", "the Node side is not built; run `npm install && npm run build` in the checkout")


def node_command(*, has_pipeline_file: bool) -> list[str]:
    """Node and its flags, for a script to follow."""
    node, version = find_node()
    flags = ["--import", (find_app() / "bundled-imports.js").as_uri()] if has_pipeline_file else []
    if address_space_is_limited() and ((20, 15) <= version < (21,) or version >= (22, 2)):
        # With its trap handler, WebAssembly reserves 20 GB a thread.
        flags.append("--disable-wasm-trap-handler")
    return [node, *flags]


class NodeProcess:
    """It ends when `requests` closes, which the system also sees to if Python is killed."""

    def __init__(self, *, workers: int, has_pipeline_file: bool, shared_descriptor: int | None) -> None:
        command = [*node_command(has_pipeline_file=has_pipeline_file), str(find_app() / "main.js")]
        # Decoding runs in libuv's pool, whose size is fixed at the start.
        environment = {"UV_THREADPOOL_SIZE": str(min(max(2 * workers, 4), 128)), **os.environ}
        reading, writing = os.pipe()
        self.replies = io.FileIO(reading, "r")
        try:
            _enlarge(reading)
            inherited = [descriptor for descriptor in (writing, shared_descriptor) if descriptor is not None]
            self._process = subprocess.Popen(
                [*command, str(writing if PASSES_DESCRIPTORS else 1)],
                bufsize=0,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=None if PASSES_DESCRIPTORS else writing,
                pass_fds=inherited if PASSES_DESCRIPTORS else (),
                # Ctrl-C is Python's to handle: it may want to save a checkpoint, or to go on.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        finally:
            os.close(writing)
        assert self._process.stdin is not None
        self.requests = self._process.stdin
        _enlarge(self.requests.fileno())

    def stop(self) -> int:
        """Gives the exit status."""
        self.requests.close()
        try:
            return self._process.wait(EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            return self._process.wait()

    def disown(self) -> None:
        """For a forked child, whose copies of the pipes would keep Node alive after its parent."""
        self.requests.close()
        self.replies.close()
        self._process.returncode = 0


def _enlarge(pipe: int) -> None:
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
