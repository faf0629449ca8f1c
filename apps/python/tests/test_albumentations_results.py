"""Converted pipelines against Albumentations itself. One loader runs them all, each in epochs of its own."""

import random
from types import SimpleNamespace

import albumentations as A
import maskline
import numpy as np
import pytest
from maskline._albumentations import from_albumentations
from scipy.stats import ks_2samp

pytestmark = pytest.mark.filterwarnings("ignore:ShiftScaleRotate is a special case", "ignore:Got processor for")

ROUNDS = 7


def fixed(value):
    return (value, value)


def case(*transforms, levels=1, **box_params):
    """`levels` bounds 99% of the pixels' differences."""
    boxes = A.BboxParams("pascal_voc", label_fields=["kept"], **box_params)
    return SimpleNamespace(compose=A.Compose(list(transforms), bbox_params=boxes), levels=levels)


def fixed_cases():
    motion = {"angle_range": fixed(30), "direction_range": fixed(0.5), "allow_shifted": False}
    shift = {"shift_limit_x": fixed(0), "shift_limit_y": fixed(0)}
    return {
        "nothing": case(A.NoOp(), levels=0),
        "flips": case(A.HorizontalFlip(p=1), A.VerticalFlip(p=1), A.HorizontalFlip(p=0), levels=0),
        "resize": case(A.Resize(70, 90)),
        "longest": case(A.LongestMaxSize(101)),
        "longest by side": case(A.LongestMaxSize(max_size_hw=(60, 100))),
        "smallest": case(A.SmallestMaxSize(77)),
        "pad": case(A.PadIfNeeded(151, 170, fill=(10, 20, 30)), levels=0),
        "pad to stride": case(A.PadIfNeeded(None, None, 32, 32, position="top_left", fill=114), levels=0),
        "centre": case(A.CenterCrop(61, 87), levels=0),
        "padded centre": case(A.CenterCrop(141, 131, pad_if_needed=True, fill=9), levels=0),
        "padded random crop": case(A.RandomCrop(171, 180, pad_if_needed=True), levels=0),
        "crop": case(A.Crop(20, 10, 100, 90), levels=0),
        "visibility": case(A.Crop(25, 0, 100, 90), min_visibility=0.7, levels=0),
        # Theirs resamples twice, so only the labels can agree.
        "area before enlarging": case(A.Resize(60, 80), A.Resize(60, 160), min_area=300, levels=255),
        "area at the end": case(A.NoOp(), A.Resize(200, 200), min_area=2300, check_each_transform=False),
        "rotate": case(A.Rotate(fixed(25), fill=(110, 110, 110), p=1), levels=2),
        "shift, scale, rotate": case(A.ShiftScaleRotate(0, fixed(0.2), fixed(-15), **shift, fill=110, p=1), levels=2),
        "shift": case(A.Resize(50, 100), A.Affine(translate_percent={"x": 0.1, "y": -0.2}, p=1)),
        "shear x": case(A.Affine(scale=0.8, shear={"x": 12, "y": 0}, fill=110, p=1), levels=2),
        "two scales": case(
            A.Affine(scale={"x": fixed(0.7), "y": fixed(1.2)}, rotate=fixed(20), fill=110, p=1), levels=2
        ),
        "shear y": case(A.Affine(shear={"x": 0, "y": 12}, fill=110, p=1), levels=2),
        "brightness": case(A.RandomBrightnessContrast(fixed(0.1), fixed(-0.3), p=1)),
        "brightness by mean": case(A.RandomBrightnessContrast(fixed(0.2), fixed(0.2), False, p=1), levels=2),
        "hsv": case(A.HueSaturationValue(fixed(15), fixed(20), fixed(-10), p=1), levels=4),
        "jitter": case(A.ColorJitter(fixed(0.9), fixed(0.8), fixed(0.7), fixed(0), p=1), levels=3),
        "hue": case(A.ColorJitter(0, 0, 0, fixed(0.1), p=1), levels=4),
        "gamma": case(A.RandomGamma(fixed(140), p=1)),
        "grey": case(A.ToGray(p=1)),
        "clahe": case(A.CLAHE(fixed(2), (2, 4), p=1), levels=4),
        "box blur": case(A.Blur(fixed(5), p=1)),
        "median": case(A.MedianBlur(fixed(5), p=1), levels=0),
        "motion": case(A.MotionBlur(fixed(7), **motion, p=1)),
        "gaussian": case(A.GaussianBlur(0, fixed(1.5), p=1)),
        "cut gaussian": case(A.GaussianBlur(fixed(3), fixed(2), p=1)),
        "sharpen": case(A.Sharpen(fixed(0.3), fixed(0.8), p=1)),
        "jpeg": case(A.ImageCompression(quality_range=fixed(30), p=1), levels=0),
        "normalize": case(A.Normalize(), A.HorizontalFlip(p=1), levels=1e-5),
        "normalize levels": case(A.Normalize((120, 110, 100), 60, max_pixel_value=1), levels=1e-5),
        "to float": case(A.ToFloat(), levels=1e-6),
    }


def random_cases():
    blurs = A.OneOf([A.MotionBlur(p=0.2), A.MedianBlur(p=0.1), A.Blur(p=0.7), A.GaussianBlur((3, 7))], p=0.6)
    small = A.Sequential([A.Resize(40, 50), A.RandomRotate90()], p=0.1)
    return {
        "typical": case(
            A.RandomSizedBBoxSafeCrop(64, 80, erosion_rate=0.2),
            A.HorizontalFlip(),
            A.Perspective(p=0.5),
            A.RandomBrightnessContrast(),
            A.HueSaturationValue(),
        ),
        "containers": case(
            A.OneOf([small, A.LongestMaxSize([60, 70], p=0.3), A.NoOp(p=0.1)], p=0.8),
            A.Compose([A.SmallestMaxSize([30, 90]), A.VerticalFlip()], p=0.3),
        ),
        "crops": case(A.RandomCrop(90, 100), min_visibility=0.5, min_area=700),
        "resized crops": case(A.RandomResizedCrop((48, 64), scale=(0.3, 0.9), ratio=(0.5, 1.5))),
        "a scale for each axis": case(A.Affine((0.5, 1.2), balanced_scale=True, p=1)),
        "affine": case(A.Affine((0.5, 1.2), (-0.2, 0.1), rotate=(0, 40), keep_ratio=True, balanced_scale=True, p=0.8)),
        "texture": case(blurs, A.GaussNoise((0.02, 0.1), p=0.4)),
        "holes": case(A.CoarseDropout((1, 4), (3, 8), (4, 14), fill=255, p=0.8)),
    }


@pytest.fixture(scope="module")
def run(shapes):
    """Gives a case, our results, and Albumentations' for the same images."""
    cases, first_epochs, steps, start = fixed_cases() | random_cases(), {}, [], 1
    for name, one in cases.items():
        first_epochs[name] = range(start, start := start + (1 if name in fixed_names else ROUNDS))
        if converted := from_albumentations(one.compose):
            steps.append({"use": "inEpochs", "start": first_epochs[name].start, "stop": start, "steps": converted})
    # In one step, which the many samples of the random cases pass at once.
    count = sum(step["start"] <= len(fixed_names) for step in steps)
    steps[:count] = [{"use": "inEpochs", "stop": len(fixed_names) + 1, "steps": steps[:count]}]

    with maskline.Loader(shapes, transforms=steps, masks="dense", batch_size=12, shuffle=False, workers=0) as loader:
        sources = images_of(loader, 0)

        def results(name):
            compose, epochs = cases[name].compose, first_epochs[name]
            # Its own `seed` gives every transform the same draws.
            compose.set_random_state(np.random.default_rng(1), random.Random(1))
            ours = [image for epoch in epochs for image in images_of(loader, epoch)]
            return cases[name], ours, [their_result(name, compose, source) for _ in epochs for source in sources]

        yield results


def images_of(loader, epoch):
    loader.set_epoch(epoch)
    [batch] = loader
    return [
        SimpleNamespace(
            image=batch.images[index, :, :height, :width].transpose(1, 2, 0).copy(),
            boxes=batch.boxes[start:end].copy(),
            masks=batch.masks[start:end, :height, :width].copy(),
        )
        for index, ((height, width), start, end) in enumerate(
            zip(batch.sizes, batch.offsets[:-1], batch.offsets[1:], strict=True)
        )
    ]


def their_result(name, compose, source):
    # Theirs compresses with red and blue swapped.
    channels = np.s_[..., ::-1] if name == "jpeg" else np.s_[...]
    masks = {"masks": source.masks} if len(source.masks) else {}
    out = compose(image=source.image[channels], bboxes=source.boxes, kept=np.arange(len(source.boxes)), **masks)
    # Theirs keeps a box whose mask is gone, and all the masks.
    rows = [row for row, index in enumerate(out["kept"]) if out["masks"][int(index)].any()]
    kept = [out["masks"][int(out["kept"][row])] for row in rows]
    return SimpleNamespace(image=out["image"][channels], boxes=np.reshape(out["bboxes"], (-1, 4))[rows], masks=kept)


fixed_names = list(fixed_cases())


@pytest.mark.parametrize("name", fixed_names)
def test_fixed_parameters_give_the_same_result(run, name):
    one, ours, theirs = run(name)
    for our, their in zip(ours, theirs, strict=True):
        assert (our.image.shape, our.image.dtype) == (their.image.shape, their.image.dtype)
        assert np.quantile(np.abs(our.image.astype(float) - their.image), 0.99) <= one.levels
        np.testing.assert_allclose(our.boxes, their.boxes, atol=0.01)
        for our_mask, their_mask in zip(our.masks, their.masks, strict=True):
            # Outlines differ by up to a pixel.
            assert (our_mask != their_mask).sum() <= 4 * np.sqrt(their_mask.sum()) + 4


def measures(result):
    image, boxes = result.image.astype(float), result.boxes
    sides = boxes[:, 2:] - boxes[:, :2]
    return {
        "height": image.shape[0],
        "width": image.shape[1],
        "boxes": len(boxes),
        "box area": round(float(sides.prod(1).sum())),
        "box shape": round(float(np.log(sides[:, 0] / sides[:, 1]).sum()), 2),
        "box left": round(float(boxes[:, 0].sum())),
        "box top": round(float(boxes[:, 1].sum())),
        "white": (image.min(2) == 255).sum(),
        # Theirs truncates levels, so a difference of half a level must not count.
        "brightness": image.mean() // 4,
        "grain": np.abs(np.diff(image, axis=1)).mean() // 1,
    }


@pytest.mark.parametrize("name", list(random_cases()))
def test_distributions_agree(run, name):
    _, ours, theirs = run(name)
    ours, theirs = [measures(one) for one in ours], [measures(one) for one in theirs]
    # Their holes shrink boxes.
    keys = [key for key in ours[0] if name != "holes" or not key.startswith("box ")]
    chances = {key: ks_2samp([one[key] for one in ours], [one[key] for one in theirs], method="asymp") for key in keys}
    assert {key: test.pvalue for key, test in chances.items() if test.pvalue < 0.01} == {}
