import hashlib
import time
from pathlib import Path

import maskline
import numpy as np

BIG_ID = 9007199254740993
CATEGORY_IDS = [3, 7, 20]
EMPTY_IMAGE = 105
CHECKOUT = Path(__file__).resolve().parents[3]
SHARED_COCO = CHECKOUT.parent / "shared/data/coco"


def open_loader(dataset, **given):
    """Six batches an epoch, whose images are large enough for shared memory."""
    settings = {"batch_size": 2, "workers": 0, "seed": 3}
    if not given.keys() & {"pipeline", "recipe", "transforms"}:
        settings |= {"recipe": "lsj", "options": {"size": 192}}
    return maskline.Loader(dataset, **settings | given)


def digest(batch):
    content = hashlib.sha256(repr((batch.image_ids, batch.annotation_ids)).encode())
    for tensor in (batch.images, batch.masks, batch.boxes, batch.labels):
        content.update(np.asarray(tensor).tobytes())
    return content.hexdigest()


def address(array):
    return array.__array_interface__["data"][0]


def is_shared(array):
    """Asks the kernel, not the client."""
    for line in Path("/proc/self/maps").read_text().splitlines():
        span, permissions = line.split()[:2]
        start, end = (int(bound, 16) for bound in span.split("-"))
        if start <= address(array) < end:
            return permissions.endswith("s")
    raise AssertionError("the array is not mapped")


def node_pid(loader):
    return loader._connection._node._process.pid


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def wait_until_gone(pid):
    deadline = time.monotonic() + 30
    while is_running(pid):
        assert time.monotonic() < deadline, f"process {pid} is still there"
        time.sleep(0.02)
