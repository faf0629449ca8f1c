import gc
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import maskline
import pytest
from support import is_running, node_pid, open_loader, wait_until_gone

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="looks at /proc")

START = """
import os, signal, sys, time
import maskline
from support import digest, node_pid, open_loader
loader = open_loader(sys.argv[1], workers=1)
batch = next(iter(loader))
print(node_pid(loader), flush=True)
"""


@pytest.fixture
def start(shapes, tmp_path):
    """Runs a script in a process group of its own, and afterwards checks that Node and all files are gone."""
    started = []
    in_shm = set(os.listdir("/dev/shm"))

    def run(script):
        child = subprocess.Popen(
            [sys.executable, "-c", START + script, shapes],
            env={**os.environ, "TMPDIR": str(tmp_path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        started.append((child, int(child.stdout.readline())))
        return started[-1]

    yield run
    for child, node in started:
        child.kill()
        child.communicate()
        wait_until_gone(node)
    assert not list(tmp_path.iterdir())
    assert set(os.listdir("/dev/shm")) <= in_shm


def test_node_ends_when_python_is_killed_though_a_forked_child_lives(start):
    child, node = start("os.fork(); print('forked', flush=True); sys.stdin.read()")
    child.stdout.readline()
    assert is_running(node)
    child.kill()
    wait_until_gone(node)


def test_killing_both_leaves_no_file(start):
    child, node = start("sys.stdin.read()")
    os.kill(node, signal.SIGSTOP)
    child.kill()
    os.kill(node, signal.SIGKILL)
    assert child.wait() == -signal.SIGKILL


def test_exit_without_close(start):
    child, node = start("")
    assert child.wait(60) == 0
    assert not is_running(node)


def test_ctrl_c_reaches_python_alone(start):
    script = """
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    os.killpg(0, signal.SIGINT)
    time.sleep(60)
except KeyboardInterrupt:
    print(len(list(loader)), flush=True)
for _ in loader:
    os.killpg(0, signal.SIGINT)
"""
    child, node = start(script)
    assert child.stdout.readline() == "6\n"
    assert child.wait(60) == -signal.SIGINT
    assert not is_running(node)


def test_a_forked_child_keeps_its_batch_and_leaves_the_loader_alone(start):
    script = """
before = digest(batch)
reading, writing = os.pipe()
if os.fork() == 0:
    os.read(reading, 1)
    try:
        list(loader)
    except maskline.MasklineError as error:
        print(error.code, digest(batch) == before, flush=True)
    sys.exit()
del batch
for _ in range(3):
    for _ in loader:
        pass
os.write(writing, b"x")
os.wait()
print(len(list(loader)))
"""
    child, _ = start(script)
    assert child.stdout.read().split() == ["FORKED", "True", "6"]


def test_garbage_collection_closes_everything(shapes):
    gc.collect()
    descriptors, threads = set(os.listdir("/proc/self/fd")), threading.active_count()
    loader = open_loader(shapes, workers=1)
    next(iter(loader))
    node = node_pid(loader)
    del loader
    assert not is_running(node)
    assert len(os.listdir("/proc/self/fd")) <= len(descriptors) and threading.active_count() <= threads


def test_node_has_no_socket_and_python_notices_its_death(shapes):
    with open_loader(shapes, workers=1) as loader:
        batches = iter(loader)
        next(batches)
        folder = Path(f"/proc/{node_pid(loader)}/fd")
        # 1 and 2 are whatever the tests were given. Images open and close meanwhile.
        opened = [os.path.realpath(link) for link in folder.iterdir() if link.name not in ("1", "2")]
        assert any("pipe:" in name for name in opened)
        assert not any("socket:" in name for name in opened)

        os.kill(node_pid(loader), signal.SIGKILL)
        with pytest.raises(maskline.MasklineError, match=r"NODE_DIED.*signal 9"):
            list(batches)
    with pytest.raises(maskline.MasklineError, match="LOADER_CLOSED"):
        iter(loader)
