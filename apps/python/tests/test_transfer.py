import os
import shutil
import subprocess
import sys
from itertools import chain, islice

import maskline
import numpy as np
import pytest
import torch
from maskline._device import Uploader
from support import address, digest, is_shared, open_loader

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="shared memory is for Linux")

NOISY_PIPELINE = """
import { writeSync } from 'node:fs';
import { collator } from '@maskline/collate';
import { definePipeline, transform } from '@maskline/core';
import { pipe } from 'rxjs';

const ramp = (samples, format, allocate) => {
  const bytes = allocate('ramp', 400000, false);
  const data = new Int32Array(bytes.buffer, bytes.byteOffset, 100000);
  data.forEach((_, index) => (data[index] = index));
  return { myRamp: { type: 'int32', data, dims: [100000] } };
};
console.log('loaded');
export default definePipeline(({ raw }) => {
  if (raw) writeSync(1, 'raw');
  const chatter = transform('chatter', (sample) => (console.log('sample'), sample));
  return { transforms: pipe(chatter), collate: collator({ hooks: [ramp] }) };
});
"""

# Prints whether each batch's images were shared, and its digest.
READER = """
import sys
from support import digest, is_shared, open_loader
{prepare}
with open_loader(sys.argv[1], workers=1) as loader:
    for batch in list(loader):
        print(is_shared(batch.images), digest(batch))
"""


def endless(loader):
    return chain.from_iterable(iter(lambda: loader, None))


@pytest.fixture(scope="module")
def expected(epochs):
    return list(chain.from_iterable(epochs))


@pytest.mark.parametrize("workers", [0, 2])
def test_segments_are_reused_also_after_seeks_and_writes(shapes, expected, workers):
    addresses = set()
    with open_loader(shapes, workers=workers) as loader:
        for _ in range(15):
            loader.set_epoch(0)
            for batch, wanted in zip(loader, expected[:3], strict=False):
                assert is_shared(batch.images) and digest(batch) == wanted
                addresses.add(address(batch.images))
                batch.masks[:] = 9
    assert len(addresses) <= 2 * workers + 9


def test_keeping_every_batch_gives_right_data_also_after_close(shapes, expected):
    with open_loader(shapes, workers=2) as loader:
        kept = list(islice(endless(loader), 30))
    assert [digest(batch) for batch in kept] == expected
    assert {is_shared(batch.images) for batch in kept} == {True, False}


@pytest.mark.parametrize("device", [None, "cpu"])
def test_a_slice_alone_holds_its_segment(shapes, device):
    with open_loader(shapes, device=device) as loader:
        batches = endless(loader)
        batch = next(batches)
        view = batch.images[1, :, ::2].reshape(3, 96, 192)[0]
        view = torch.from_numpy(view) if device is None else view.detach()
        copy = view.clone()
        del batch
        assert is_shared(view.numpy())
        assert all(is_shared(np.asarray(batch.images)) for batch in islice(batches, 20))
    assert torch.equal(view, copy)


def test_closing_frees_all_pages_but_those_in_use(shapes):
    with open_loader(shapes, workers=1) as loader:
        watcher = os.dup(loader._connection.segments.descriptor)
        kept = list(loader)[2].images
        before = os.fstat(watcher).st_blocks * 512
    after = os.fstat(watcher).st_blocks * 512
    os.close(watcher)
    assert kept.nbytes <= after < before / 3


def read_in_child(shapes, prepare, launcher=()):
    command = [*launcher, sys.executable, "-c", READER.format(prepare=prepare), shapes]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=120).stdout.splitlines()
    return {line.split()[0] == "True" for line in lines}, [line.split()[1] for line in lines]


def test_a_system_that_refuses_shared_memory_gets_the_pipe(shapes, expected):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (65536, 65536))"
    assert read_in_child(shapes, limit) == ({False}, expected[:6])


@pytest.mark.parametrize(("has_memfd", "shared"), [(True, {True}), (False, {True, False})])
def test_a_dev_shm_of_two_megabytes(shapes, expected, has_memfd, shared):
    # The mount exists only in the child's own namespace.
    launcher = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=2m tmpfs /dev/shm && exec "$@"', "sh"]
    if not shutil.which("unshare") or subprocess.run([*launcher, "true"], check=False).returncode:
        pytest.skip("needs user namespaces")
    without = "import maskline; maskline._segments._memory_file = maskline._segments._unlinked_file"
    assert read_in_child(shapes, "" if has_memfd else without, launcher) == (shared, expected[:6])


@pytest.mark.parametrize("like_windows", [False, True])
def test_a_pipeline_file_may_print_and_needs_no_node_modules(shapes, tmp_path, monkeypatch, capfd, like_windows):
    monkeypatch.setattr(maskline._node, "PASSES_DESCRIPTORS", not like_windows)
    file = tmp_path / "my pipeline.mjs"
    file.write_text(NOISY_PIPELINE)
    options = {"raw": not like_windows}
    with open_loader(shapes, pipeline=file, options=options, workers=1, shared_memory=not like_windows) as loader:
        ramps = [batch.extra["myRamp"] for batch in loader]
    assert np.array_equal(ramps, [np.arange(100000)] * 6)
    assert is_shared(ramps[0]) != like_windows
    printed = "".join(capfd.readouterr())
    assert "loaded" in printed and "sample" in printed
    if not like_windows:
        file.write_text(NOISY_PIPELINE.replace("'loaded'", "'edited'"))
        edited = open_loader(shapes, pipeline=file, options=options)
        with edited, pytest.raises(maskline.MasklineError, match="the pipeline differs"):
            edited.load_state_dict(loader.state_dict())


DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"))]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"layout": "hwc", "normalize": "detectron2", "stride": 1, "maskStride": 3},
        {"normalize": "none", "dtype": "float32", "masks": "bits"},
    ],
)
def test_compact_batches_equal_float_ones_within_a_level(shapes, options, device, monkeypatch):
    sent = []
    upload = Uploader.start

    def record(uploader, arrays):
        sent.append(arrays)
        return upload(uploader, arrays)

    monkeypatch.setattr(Uploader, "start", record)
    given = {"recipe": "mask-rcnn", "options": {"size": 131, **options}, "batch_size": 3}
    with open_loader(shapes, **given) as plain, open_loader(shapes, **given, device=device, compact=True) as compact:
        for wanted, batch in zip(plain, compact, strict=True):
            assert batch.format == wanted.format and batch.images.dtype == torch.float32
            assert batch.images.device.type == batch.boxes.device.type == device
            level = 1 / min(batch.format.std or [1])
            assert np.abs(batch.images.cpu().numpy() - wanted.images).max() <= level
            name = "masks" if wanted.mask_bits is None else "mask_bits"
            assert np.array_equal(getattr(batch, name).cpu(), getattr(wanted, name))
            assert compact.state_dict() == plain.state_dict()
    assert {(arrays["images"].dtype.name, "masks" in arrays) for arrays in sent} == {("uint8", False)}
