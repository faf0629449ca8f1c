import gc
import os
import signal
import threading

import maskline
import numpy as np
import pytest
from maskline._python_step import python
from PIL import Image
from support import digest, open_loader

FLIP = {"use": "flip"}
NORMALIZE = {"use": "normalize", "mean": [90.5, 116.3, 140.7], "std": [50.4, 57.1, 70.4], "scale": "0-255"}
BGR = {**NORMALIZE, "order": "bgr"}


def noise(image, rng):
    return image ^ rng.integers(0, 256, image.shape, np.uint8)


def python_threads():
    return {thread for thread in threading.enumerate() if thread.name == "maskline-python"}


@pytest.mark.parametrize(
    ("last", "given"),
    [
        ([BGR], {"collate": {"stride": 32, "mask_stride": 3}}),
        ([NORMALIZE], {"collate": {"layout": "hwc"}, "device": "cpu", "shared_memory": False}),
        ([BGR], {"device": "cpu", "compact": True}),
        ([BGR], {"collate": {"dtype": "float32", "defer_normalization": True, "layout": "hwc"}}),
    ],
)
def test_the_function_sees_the_files_pixels_and_an_identity_changes_no_byte(shapes, last, given):
    seen = []

    def identity(image, rng):
        assert image.flags.c_contiguous
        seen.append(image.copy())
        return image

    batches = []
    for steps in (last, [python(identity), *last]):
        with open_loader(shapes, transforms=steps, masks="dense", shuffle=False, batch_size=4, **given) as loader:
            batches.append(next(iter(loader)))
    plain, edited = batches
    assert digest(edited) == digest(plain)
    assert (edited.format, edited.masks.shape, edited.mask_bits) == (plain.format, plain.masks.shape, None)
    for index in range(4):
        np.testing.assert_array_equal(seen[index], Image.open(shapes.parent / f"images/{index}.png"), strict=True)


class Switch:
    """A step whose function tests set, so that they share one start of Node."""

    def __init__(self):
        self.fn = noise

    def __call__(self, image, rng):
        return self.fn(image, rng)


@pytest.fixture(scope="module")
def shared(shapes):
    switch = Switch()
    steps = [python(switch), python(lambda image, rng: 255 - image), BGR]
    with open_loader(shapes, transforms=steps, shuffle=False, workers=2, on_error="skip", masks="dense") as loader:
        yield loader, switch


@pytest.fixture
def loader_with(shared):
    loader, switch = shared

    def use(fn):
        loader.set_epoch(9)
        switch.fn = fn
        loader.set_epoch(0)
        return loader

    return use


def test_functions_follow_each_other_and_their_result_is_normalised_and_padded(loader_with):
    batch = next(iter(loader_with(lambda image, rng: np.broadcast_to(np.uint8([255, 155, 55]), image.shape))))
    expected = (np.array([200, 100, 0]) - BGR["mean"]) / BGR["std"]
    assert batch.images.shape == (2, 3, 160, 160)
    np.testing.assert_allclose(batch.images[0, :, :120].T, np.broadcast_to(expected, (160, 120, 3)), atol=1e-5)
    assert not batch.images[0, :, 120:].any()
    assert not batch.images[1, :, :, 120:].any()


def test_draws_depend_on_the_position_alone(shapes, loader_with):
    def draw(image, rng):
        return np.broadcast_to(rng.integers(0, 256, 3, np.uint8), image.shape)

    def colors(batches):
        return [tuple(image[:, 0, 0]) for batch in batches for image in batch.images]

    loader = loader_with(draw)
    first, second = colors(loader), colors(loader)
    assert len({*first, *second}) == 24
    loader.set_epoch(1)
    next(iter(loader))
    state = loader.state_dict()
    steps = [python(draw), python(lambda image, rng: 255 - image), BGR]
    same = {"transforms": steps, "shuffle": False, "masks": "dense"}
    with open_loader(shapes, **same) as resumed:
        resumed.load_state_dict(state)
        assert colors(resumed) == second[2:]
    with open_loader(shapes, rank=1, world_size=2, **same) as rank:
        assert len(set(colors(rank)) & set(first)) == 6


def test_it_runs_in_parallel_and_ahead_of_the_loop(loader_with):
    together, ended = threading.Barrier(2), threading.Semaphore(0)

    def meet(image, rng):
        together.wait(30)
        ended.release()
        return image

    next(iter(loader_with(meet)))
    assert all(ended.acquire(timeout=30) for _ in range(4))


def test_an_exception_names_the_image_at_its_own_batch_and_is_never_skipped(loader_with):
    def picky(image, rng):
        return image if image.shape[0] != 133 else {}["missing"]

    loader = loader_with(picky)
    batches = iter(loader)
    next(batches)
    with pytest.raises(maskline.MasklineError, match=r"transforms\[0\] .*KeyError.*3\.png', image 103") as raised:
        next(batches)
    assert isinstance(raised.value.__cause__, KeyError)
    assert loader.state_dict()["batch"] == 1


@pytest.mark.parametrize(
    ("fn", "message"),
    [
        (lambda image, rng: None, "its result is None"),
        (lambda image, rng: image / 2, "its dtype is float64"),
        (lambda image, rng: image[::2], r"shape \[120, 160, 3\], but its shape is \[60, 160, 3\]"),
    ],
)
def test_a_wrong_result_is_refused(loader_with, fn, message):
    with pytest.raises(maskline.MasklineError, match=f"{message}.*image 100"):
        next(iter(loader_with(fn)))


@pytest.fixture
def interrupts():
    """A shell starts its background jobs with Ctrl-C ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("interrupts")
def test_a_function_that_hangs_can_be_interrupted_and_times_out_and_threads_end_with_the_loader(shapes):
    others, go_on = python_threads(), threading.Event()

    def hang(image, rng):
        if not go_on.is_set():
            os.kill(os.getpid(), signal.SIGINT)
        go_on.wait(60)
        return image

    loader = open_loader(shapes, transforms=[python(hang)], shuffle=False)
    with pytest.raises(KeyboardInterrupt):
        next(iter(loader))
    # Node's share of the timeout stays long, for a busy machine.
    loader._timeout = 0.05
    with pytest.raises(maskline.MasklineError, match=r"TIMEOUT.*image 100"):
        next(iter(loader))
    loader._timeout = None
    go_on.set()
    assert next(iter(loader)).image_ids == [100, 101]
    assert python_threads() > others
    del loader
    gc.collect()
    assert python_threads() == others


def test_a_later_step_is_named_by_its_own_position(shapes):
    steps = [FLIP, python(noise), {**NORMALIZE, "allowUnusual": "yes"}]
    with pytest.raises(maskline.MasklineError, match=r"transforms\[2\] \(normalize\): allow_unusual must be"):
        open_loader(shapes, transforms=steps)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"transforms": [python(noise), FLIP]}, r"transforms\[0\].*move it after transforms\[1\]"),
        ({"transforms": [NORMALIZE, python(noise)]}, r"transforms\[1\].*put normalize last"),
        ({"transforms": [{"use": "oneOf", "steps": [python(noise)]}]}, "cannot run inside another step"),
        ({"pipeline": {"train": [python(noise)]}}, "use transforms"),
    ],
)
def test_a_misplaced_function_is_refused_with_advice(given, message):
    with pytest.raises(maskline.MasklineError, match=message):
        maskline.Loader(None, **given)
