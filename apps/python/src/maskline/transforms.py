# Written by `npm run api:update` from the TypeScript option types. Edit those, not this.
"""The built-in steps, for `Loader(transforms=[...])`. Each function gives a plain dict, which the loader checks.

An option that is None takes its default. A `Range` is (low, high), and is drawn from for each sample. A `Size` is one
side or {"width": ..., "height": ...}. A `Color` is one level or (red, green, blue), from 0 to 255.
The constants are statistics, as in `normalize(**IMAGENET)`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal

from ._albumentations import from_albumentations
from ._python_step import python
from ._steps import Color, Range, Size, Statistics, Step, step

__all__ = [
    "DETECTRON2",
    "IMAGENET",
    "MINUS_ONE_TO_ONE",
    "YOLACT",
    "ZERO_TO_ONE",
    "Step",
    "affine",
    "blur",
    "box_blur",
    "box_safe_crop",
    "boxes_from_masks",
    "brightness",
    "brightness_contrast",
    "center_crop",
    "clahe",
    "class_ratio_crop",
    "color_jitter",
    "contrast",
    "copy_paste",
    "crop",
    "cutmix",
    "erase",
    "erase_holes",
    "filter_boxes",
    "five_crop",
    "flip",
    "flip_vertical",
    "from_albumentations",
    "gamma",
    "gaussian_noise",
    "grayscale",
    "hsv_gains",
    "hsv_shifts",
    "hue",
    "in_epochs",
    "in_random_order",
    "instance_crop",
    "iou_crop",
    "letterbox",
    "median_blur",
    "mixup",
    "mosaic",
    "motion_blur",
    "multi_crop",
    "normalize",
    "one_of",
    "pad",
    "perspective",
    "photometric_distort",
    "python",
    "quarter_turn",
    "random_crop",
    "random_resized_crop",
    "recompress",
    "resize",
    "resize_per_batch",
    "resize_shortest_edge",
    "retina_net_targets",
    "saturation",
    "scale_jitter",
    "sequence",
    "sharpen",
    "skip_empty",
    "ssd_targets",
    "ten_crop",
    "tiles",
    "with_probability",
    "zoom_out",
]

DETECTRON2: Statistics = {
    "mean": (103.53, 116.28, 123.675),
    "std": (1, 1, 1),
    "scale": "0-255",
    "order": "bgr",
}
"""detectron2's default backbones, which take BGR with only the mean removed."""

IMAGENET: Statistics = {
    "mean": (0.485, 0.456, 0.406),
    "std": (0.229, 0.224, 0.225),
    "scale": "0-1",
}
"""torchvision's and DETR's backbones."""

MINUS_ONE_TO_ONE: Statistics = {
    "mean": (0.5, 0.5, 0.5),
    "std": (0.5, 0.5, 0.5),
    "scale": "0-1",
}
"""Inception's and MobileNet's range."""

YOLACT: Statistics = {
    "mean": (123.68, 116.78, 103.94),
    "std": (58.4, 57.12, 57.38),
    "scale": "0-255",
}
"""YOLACT's ResNets. It lists these in BGR, but its network gets RGB."""

ZERO_TO_ONE: Statistics = {
    "mean": (0, 0, 0),
    "std": (1, 1, 1),
    "scale": "0-1",
}
"""Only divides by 255: for YOLO, and for torchvision's detectors, which normalise inside the model."""


def affine(
    *,
    rotate: Range | None = None,
    shear_x: Range | None = None,
    shear_y: Range | None = None,
    translate_x: Range | None = None,
    translate_y: Range | None = None,
    scale: Range | None = None,
    scale_y: Range | None = None,
    size: Size | Literal["expand"] | None = None,
    fill: Color | None = None,
    antialias: bool | None = None,
    min_visibility: float | None = None,
) -> Step:
    """Shears, turns and scales a sample about its centre, puts that on the output's centre, and shifts it. A turned box
    becomes the upright box around its corners; `boxes_from_masks` gives tight ones.

    Args:
        rotate: Degrees, anticlockwise.
        shear_x: Degrees, from -89 to 89. Positive leans the top to the right.
        shear_y: Degrees, from -89 to 89. Positive lifts the right side.
        translate_x: A share of the output's width, to the right. The shift is rounded to whole pixels.
        translate_y: A share of the output's height, downwards.
        scale: The factor on both sides, or with `scale_y` on the width alone.
        scale_y: The height's own factor. The two then act before the shears and the turn.
        size: The output's size, or `expand` for one that holds the whole turned image. Default: the input's.
        fill: Default black.
        antialias: Whether shrinking averages. Default: as earlier transforms, at first true.
        min_visibility: Drops an instance with less than this share of its box left, after all cuts so far. From 0 to 1.
            Default 0.
    """
    return step(
        "affine",
        rotate=rotate,
        shearX=shear_x,
        shearY=shear_y,
        translateX=translate_x,
        translateY=translate_y,
        scale=scale,
        scaleY=scale_y,
        size=size,
        fill=fill,
        antialias=antialias,
        minVisibility=min_visibility,
    )


def blur(
    *,
    sigma: Range | None = None,
    size: float | None = None,
    probability: float | None = None,
) -> Step:
    """A Gaussian blur with reflected edges. It renders the sample at its current size, so put it after shrinking.

    Args:
        sigma: In pixels of the sample's current size, from 0.01 to 42. Default 0.1 to 2.
        size: The kernel's side: odd, up to 255. By default it reaches three sigmas each way.
        probability: From 0 to 1. Default 1.
    """
    return step(
        "blur",
        sigma=sigma,
        size=size,
        probability=probability,
    )


def box_blur(
    *,
    size: Range | None = None,
    probability: float | None = None,
) -> Step:
    """Each pixel becomes the mean of a square, with reflected edges. It renders the sample.

    Args:
        size: The square's side is one of the odd numbers in this range, up to 255. Default 3 to 7.
        probability: From 0 to 1. Default 1.
    """
    return step(
        "boxBlur",
        size=size,
        probability=probability,
    )


def box_safe_crop(
    *,
    erosion: float | None = None,
    min_visibility: float | None = None,
) -> Step:
    """Cuts each side at a random place between the image's edge and the boxes, crowds' included, as Albumentations'
    BBoxSafeRandomCrop does. Stuff may be cut. Follow it with `resize` for a fixed size.

    Args:
        erosion: The share of the width and height of the boxes' union that may be cut, half at each side; a lone box
            stays whole. With no boxes, or at 1, the share of the image's sides that may go. From 0 to 1. Default 0.
        min_visibility: Drops an instance with less than this share of its box left, after all cuts so far. From 0 to 1.
            Default 0.
    """
    return step(
        "boxSafeCrop",
        erosion=erosion,
        minVisibility=min_visibility,
    )


def boxes_from_masks() -> Step:
    """Makes each box the extent of its mask from here on, so it stays tight through later crops and turns too. An
    instance without a mask keeps its box.
    """
    return step("boxesFromMasks")


def brightness(
    *,
    range: Range | None = None,
) -> Step:
    """Multiplies every level. Default range 0.875 to 1.125.

    Args:
        range: Each sample's amount is uniform in this range.
    """
    return step(
        "brightness",
        range=range,
    )


def brightness_contrast(
    *,
    brightness: Range | None = None,
    contrast: Range | None = None,
    relative_to: Literal["white", "mean"] | None = None,
    avoid_clipping: bool | None = None,
    probability: float | None = None,
) -> Step:
    """Multiplies every level by a gain, and adds an offset.

    Args:
        brightness: What is added to every level, as a share of `relative_to`. Default -0.2 to 0.2.
        contrast: What every level is multiplied by first. Default 0.8 to 1.2.
        relative_to: 255, or the image's mean level, which takes a decode. Default `white`.
        avoid_clipping: Limits the two draws so that no level would leave 0..255. Default False.
        probability: From 0 to 1. Default 1.
    """
    return step(
        "brightnessContrast",
        brightness=brightness,
        contrast=contrast,
        relativeTo=relative_to,
        avoidClipping=avoid_clipping,
        probability=probability,
    )


def center_crop(
    size: Size,
    *,
    if_smaller: Literal["pad", "trim", "error"] | None = None,
    fill: Color | None = None,
    min_visibility: float | None = None,
) -> Step:
    """Cuts out the middle. A smaller image is padded on both sides.

    Args:
        if_smaller: Where the image does not cover the crop: `pad` with `fill`, `trim` the crop, or `error`. Default
            `pad`.
        fill: Default black.
        min_visibility: Drops an instance with less than this share of its box left, after all cuts so far. From 0 to 1.
            Default 0.
    """
    return step(
        "centerCrop",
        size=size,
        ifSmaller=if_smaller,
        fill=fill,
        minVisibility=min_visibility,
    )


def clahe(
    *,
    clip_limit: Range | None = None,
    columns: float | None = None,
    rows: float | None = None,
    probability: float | None = None,
) -> Step:
    """Contrast-limited adaptive histogram equalisation of Lab's lightness. It renders the sample at its current size.

    Args:
        clip_limit: The most that a bin of a tile's histogram may hold, as a multiple of the mean bin. Default 1 to 4.
        columns: Tiles across, up to 256. Default 8.
        rows: Tiles down, up to 256. Default 8.
        probability: From 0 to 1. Default 1.
    """
    return step(
        "clahe",
        clipLimit=clip_limit,
        columns=columns,
        rows=rows,
        probability=probability,
    )


def class_ratio_crop(
    size: Size,
    *,
    max_share: float | None = None,
    trials: float | None = None,
    if_smaller: Literal["pad", "trim", "error"] | None = None,
    fill: Color | None = None,
    min_visibility: float | None = None,
) -> Step:
    """The crop of semantic segmentation: a random one that shows at least two classes, none of which dominates it.
    Void, crowds and pixels of no segment are not counted. A smaller image is padded right and below.

    Args:
        size: The crop's size in pixels. Required.
        max_share: The largest class must cover less than this share of the crop's labelled pixels. 1 takes any crop.
            Default 0.75.
        trials: The most positions to draw. If none is good, the last is taken. Default 10.
        if_smaller: Where the image does not cover the crop: `pad` with `fill`, `trim` the crop, or `error`. Default
            `pad`.
        fill: Default black.
        min_visibility: Drops an instance with less than this share of its box left, after all cuts so far. From 0 to 1.
            Default 0.
    """
    return step(
        "classRatioCrop",
        size=size,
        maxShare=max_share,
        trials=trials,
        ifSmaller=if_smaller,
        fill=fill,
        minVisibility=min_visibility,
    )


def color_jitter(
    *,
    brightness: float | Range | None = None,
    contrast: float | Range | None = None,
    saturation: float | Range | None = None,
    hue: float | Range | None = None,
) -> Step:
    """Changes brightness, contrast, saturation and hue in random order, as torchvision's ColorJitter does.

    Args:
        hue: In turns, up to 0.5 either way.
    """
    return step(
        "colorJitter",
        brightness=brightness,
        contrast=contrast,
        saturation=saturation,
        hue=hue,
    )


def contrast(
    *,
    range: Range | None = None,
) -> Step:
    """Scales each level's distance from the image's mean grey, which takes a decode. Default range 0.5 to 1.5.

    Args:
        range: Each sample's amount is uniform in this range.
    """
    return step(
        "contrast",
        range=range,
    )


def copy_paste(
    *,
    source: Literal["partner", "mirror"] | None = None,
    share: float | None = None,
    max_overlap: float | None = None,
    min_visibility: float | None = None,
    partner: Sequence[Step] | None = None,
    partners: Literal["dataset", "recent"] | None = None,
) -> Step:
    """Pastes some of a partner's objects over a sample, where they stand in the partner. They cut the masks beneath
    them. A partner of another size is first scaled to fit, at the top left. The sample's mirror image can stand in for
    it.

    Args:
        source: Whose objects are pasted: a `partner`'s, or those of the sample's own `mirror` image. Default
            `'partner'`.
        share: The chance of each of those objects to be pasted. At least one always is. Default 0.5.
        max_overlap: Pastes only objects whose box covers less than this share of each of the sample's boxes. `share` is
            then the part of those that is pasted, the least covering first, and that may be none. Default: no limit.
        min_visibility: Drops an instance with less than this share left, after all cuts and pastes so far. Default 0.
        partner: Transforms for each partner before it is mixed in. If they emit several samples, one is drawn. Default:
            none.
        partners: Where partners come from: the whole `dataset`, or the `recent` images of this rank, which a loader
            then decodes only once. Default `'dataset'`.
    """
    return step(
        "copyPaste",
        source=source,
        share=share,
        maxOverlap=max_overlap,
        minVisibility=min_visibility,
        partner=partner,
        partners=partners,
    )


def crop(
    size: Size,
    *,
    left: float | None = None,
    top: float | None = None,
    position: Mapping[Literal["x", "y"], float] | None = None,
    if_smaller: Literal["pad", "trim", "error"] | None = None,
    fill: Color | None = None,
    min_visibility: float | None = None,
) -> Step:
    """Cuts out a fixed region.

    Args:
        left: The crop's corner in pixels. Default 0, 0.
        position: In place of pixels, a share of the room to move: 0 is flush left or top, 1 flush right or bottom.
        if_smaller: Where the image does not cover the crop: `pad` with `fill`, `trim` the crop, or `error`. Default
            `pad`.
        fill: Default black.
        min_visibility: Drops an instance with less than this share of its box left, after all cuts so far. From 0 to 1.
            Default 0.
    """
    return step(
        "crop",
        size=size,
        left=left,
        top=top,
        position=position,
        ifSmaller=if_smaller,
        fill=fill,
        minVisibility=min_visibility,
    )


def cutmix(
    *,
    partner: Sequence[Step] | None = None,
    partners: Literal["dataset", "recent"] | None = None,
) -> Step:
    """Shows a partner through a random rectangle that touches none of the sample's boxes, and adds the instances in it.
    If no such rectangle is found, or it holds no instance, the sample stays as it is. Stuff is no obstacle, and is cut.
    A partner of another size is first scaled to fit, at the top left.

    Args:
        partner: Transforms for each partner before it is mixed in. If they emit several samples, one is drawn. Default:
            none.
        partners: Where partners come from: the whole `dataset`, or the `recent` images of this rank, which a loader
            then decodes only once. Default `'dataset'`.
    """
    return step(
        "cutmix",
        partner=partner,
        partners=partners,
    )


def erase(
    *,
    probability: float | None = None,
    area: Range | None = None,
    ratio: Range | None = None,
    fill: Color | Literal["noise"] | None = None,
    labels: Literal["cut", "keep"] | None = None,
    lower_visibility: bool | None = None,
) -> Step:
    """Paints over one random rectangle. If ten draws give none that is smaller than the image, nothing is erased.

    Args:
        probability: From 0 to 1. Default 0.5.
        area: The rectangle's share of the image. Default 0.02 to 0.33.
        ratio: Its height over its width, uniform in the logarithm. Default 0.3 to 3.3.
        fill: A colour before normalising, or uniform noise. Default black.
        labels: `cut` takes the rectangle out of masks, flags the keypoints under it as hidden, and drops what it covers
            whole. `keep` leaves labels as they are, as torchvision does. Default `cut`.
        lower_visibility: Multiplies `visibility` by the share of the mask that is left, or else of the box, for later
            filters. Default False.
    """
    return step(
        "erase",
        probability=probability,
        area=area,
        ratio=ratio,
        fill=fill,
        labels=labels,
        lowerVisibility=lower_visibility,
    )


def erase_holes(
    *,
    count: Range | None = None,
    width: Range | None = None,
    height: Range | None = None,
    unit: Literal["share", "pixels"] | None = None,
    fill: Color | Literal["noise", "random-color"] | None = None,
    probability: float | None = None,
    labels: Literal["cut", "keep"] | None = None,
    lower_visibility: bool | None = None,
) -> Step:
    """Paints over several random rectangles, which lie inside the image and may overlap.

    Args:
        count: How many holes, both ends included, up to 1000. Default 1 to 2.
        width: Each hole's width, in `unit`. Default 0.1 to 0.2.
        height: Each hole's height, in `unit`. Default 0.1 to 0.2.
        unit: A share of the image's side, rounded down, or whole pixels, up to that side. Default `share`.
        fill: A colour before normalising, uniform noise, or a random colour for each hole. Default black.
        probability: From 0 to 1. Default 1.
        labels: `cut` takes the rectangle out of masks, flags the keypoints under it as hidden, and drops what it covers
            whole. `keep` leaves labels as they are, as torchvision does. Default `cut`.
        lower_visibility: Multiplies `visibility` by the share of the mask that is left, or else of the box, for later
            filters. Default False.
    """
    return step(
        "eraseHoles",
        count=count,
        width=width,
        height=height,
        unit=unit,
        fill=fill,
        probability=probability,
        labels=labels,
        lowerVisibility=lower_visibility,
    )


def filter_boxes(
    *,
    min_side: float | None = None,
    min_area: float | None = None,
    max_aspect: float | None = None,
    min_visibility: float | None = None,
) -> Step:
    """Drops instances whose box is too small (`small-box`), thin (`thin-box`) or cut (`low-visibility`). Stuff stays.

    Args:
        min_side: The least width and height, in pixels. Default 0.
        min_area: The least area of the box, in pixels. Default 0.
        max_aspect: The most that the longer side may be over the shorter. Default: no limit.
        min_visibility: Drops an instance with less than this share of its box left, after all cuts so far. From 0 to 1.
            Default 0.
    """
    return step(
        "filterBoxes",
        minSide=min_side,
        minArea=min_area,
        maxAspect=max_aspect,
        minVisibility=min_visibility,
    )


def five_crop(
    size: Size,
    *,
    if_smaller: Literal["pad", "trim", "error"] | None = None,
    fill: Color | None = None,
    min_visibility: float | None = None,
) -> Step:
    """Emits the top left, top right, bottom left, bottom right and centre. They share one decode.

    Args:
        if_smaller: Where the image does not cover the crop: `pad` with `fill`, `trim` the crop, or `error`. Default
            `pad`.
        fill: Default black.
        min_visibility: Drops an instance with less than this share of its box left, after all cuts so far. From 0 to 1.
            Default 0.
    """
    return step(
        "fiveCrop",
        size=size,
        ifSmaller=if_smaller,
        fill=fill,
        minVisibility=min_visibility,
    )


def flip(
    *,
    probability: float | None = None,
) -> Step:
    """Mirrors a sample left to right. Left and right keypoints change places.

    Args:
        probability: Chance of flipping, from 0 to 1. Default 0.5.
    """
    return step(
        "flip",
        probability=probability,
    )


def flip_vertical(
    *,
    probability: float | None = None,
) -> Step:
    """Mirrors a sample top to bottom. This too turns a left hand into a right one, so keypoints change places.

    Args:
        probability: Chance of flipping, from 0 to 1. Default 0.5.
    """
    return step(
        "flipVertical",
        probability=probability,
    )


def gamma(
    *,
    range: Range | None = None,
    probability: float | None = None,
) -> Step:
    """Raises every level, as a share of 255, to a power.

    Args:
        range: The exponent, from 0.01 to 10. Above 1 darkens. Default 0.8 to 1.2.
        probability: From 0 to 1. Default 1.
    """
    return step(
        "gamma",
        range=range,
        probability=probability,
    )


def gaussian_noise(
    *,
    sigma: Range | None = None,
    mean: Range | None = None,
    per_channel: bool | None = None,
    resolution: float | None = None,
    probability: float | None = None,
) -> Step:
    """Adds normally distributed noise. It renders the sample at its current size, so put it after shrinking.

    Args:
        sigma: The standard deviation, in levels. Default 5 to 15.
        mean: In levels. Default 0 to 0.
        per_channel: Whether red, green and blue each get their own noise. Default True.
        resolution: Below 1, noise is drawn at this share of each side and enlarged, which gives a coarser grain.
            Default 1.
        probability: From 0 to 1. Default 1.
    """
    return step(
        "gaussianNoise",
        sigma=sigma,
        mean=mean,
        perChannel=per_channel,
        resolution=resolution,
        probability=probability,
    )


def grayscale(
    *,
    probability: float | None = None,
) -> Step:
    """Sets all three channels to the pixel's grey.

    Args:
        probability: From 0 to 1. Default 1.
    """
    return step(
        "grayscale",
        probability=probability,
    )


def hsv_gains(
    *,
    hue: float | None = None,
    saturation: float | None = None,
    value: float | None = None,
) -> Step:
    """YOLO's colour augmentation: a random hue shift, and random gains on saturation and value.

    Args:
        hue: Turns added to the hue. Default 0.015.
        saturation: Saturation is multiplied by 1 plus the draw. Default 0.7.
        value: Value is multiplied by 1 plus the draw. Default 0.4.
    """
    return step(
        "hsvGains",
        hue=hue,
        saturation=saturation,
        value=value,
    )


def hsv_shifts(
    *,
    hue: Range | None = None,
    saturation: Range | None = None,
    value: Range | None = None,
    probability: float | None = None,
) -> Step:
    """Adds to hue, saturation and value.

    Args:
        hue: Turns added to the hue, from -1 to 1. Default -0.1 to 0.1.
        saturation: Added to the saturation, which runs from 0 to 1. Grey stays grey. Default -0.12 to 0.12.
        value: Added to the value, which runs from 0 to 1. Default -0.08 to 0.08.
        probability: From 0 to 1. Default 1.
    """
    return step(
        "hsvShifts",
        hue=hue,
        saturation=saturation,
        value=value,
        probability=probability,
    )


def hue(
    *,
    range: Range | None = None,
) -> Step:
    """Shifts the hue, in turns from -0.5 to 0.5. Default range -0.05 to 0.05.

    Args:
        range: Each sample's amount is uniform in this range.
    """
    return step(
        "hue",
        range=range,
    )


def in_epochs(
    steps: Sequence[Step],
    *,
    start: float | None = None,
    stop: float | None = None,
) -> Step:
    """Runs the steps only in some epochs.

    Args:
        start: The first epoch, counted from 0. Default 0.
        stop: The epoch to stop before. Default: none.
    """
    return step(
        "inEpochs",
        steps=steps,
        start=start,
        stop=stop,
    )


def in_random_order(
    steps: Sequence[Step],
) -> Step:
    """Runs all the steps, shuffled for each sample."""
    return step(
        "inRandomOrder",
        steps=steps,
    )


def instance_crop(
    size: Size,
    *,
    classes: Sequence[str] | None = None,
    rarity: float | None = None,
    jitter: float | None = None,
    if_none: Literal["random", "skip"] | None = None,
    if_smaller: Literal["pad", "trim", "error"] | None = None,
    fill: Color | None = None,
    min_visibility: float | None = None,
) -> Step:
    """Cuts out a region around one instance that is not a crowd, with all of its box if that fits.

    Args:
        size: The crop's size in pixels. Required.
        classes: The names of the classes to choose from. Default: all things, or all stuff if the dataset has only
            that.
        rarity: An instance's chance is divided by the dataset's count of its class to this power: at 1, one of a class
            that is ten times rarer is ten times as likely. From 0 to 10. Default 0.
        jitter: From 0, which centres the instance as far as the image allows, to 1, which puts it anywhere. Default 1.
        if_none: With no instance to choose: a `random` crop, or `skip` the sample, except in evaluation. Default
            `random`.
        if_smaller: Where the image does not cover the crop: `pad` with `fill`, `trim` the crop, or `error`. Default
            `pad`.
        fill: Default black.
        min_visibility: Drops an instance with less than this share of its box left, after all cuts so far. From 0 to 1.
            Default 0.
    """
    return step(
        "instanceCrop",
        size=size,
        classes=classes,
        rarity=rarity,
        jitter=jitter,
        ifNone=if_none,
        ifSmaller=if_smaller,
        fill=fill,
        minVisibility=min_visibility,
    )


def iou_crop(
    *,
    thresholds: Sequence[float] | None = None,
    relative_range: Range | None = None,
    aspect_range: Range | None = None,
    trials: float | None = None,
    min_visibility: float | None = None,
) -> Step:
    """SSD's crop. It keeps the instances whose box centre is inside, and at least one of them is not a crowd. A sample
    with no such instance passes uncropped. Stuff is only cut.

    Args:
        thresholds: One is drawn, and some object's IoU with the crop must reach it. 1 means no crop.
        relative_range: Each side of the crop, as a share of the image's. Default 0.3 to 1.
        aspect_range: Width over height. Default 0.5 to 2.
        trials: Crops to try before another threshold is drawn. Default 40.
        min_visibility: Drops an instance with less than this share of its box left, after all cuts so far. From 0 to 1.
            Default 0.
    """
    return step(
        "iouCrop",
        thresholds=thresholds,
        relativeRange=relative_range,
        aspectRange=aspect_range,
        trials=trials,
        minVisibility=min_visibility,
    )


def letterbox(
    size: Size,
    *,
    enlarge: bool | None = None,
    center: bool | None = None,
    stride: float | None = None,
    fill: Color | None = None,
    antialias: bool | None = None,
) -> Step:
    """Scales a sample to fit a size, keeping its aspect ratio, and pads the rest.

    Args:
        enlarge: Whether a smaller sample is scaled up. Default True.
        center: Whether padding goes on both sides, and not only right and below. Default True.
        stride: If given, the padding is taken modulo this, so the result may be smaller than `size`.
        fill: Default grey 114.
        antialias: Whether shrinking averages (Pillow, torchvision) or not (OpenCV). Default: as earlier transforms, at
            first true.
    """
    return step(
        "letterbox",
        size=size,
        enlarge=enlarge,
        center=center,
        stride=stride,
        fill=fill,
        antialias=antialias,
    )


def median_blur(
    *,
    size: Range | None = None,
    probability: float | None = None,
) -> Step:
    """Each pixel becomes the median of a square in each channel, with repeated edges. It renders the sample.

    Args:
        size: The square's side is one of the odd numbers in this range, up to 255. Default 3 to 7.
        probability: From 0 to 1. Default 1.
    """
    return step(
        "medianBlur",
        size=size,
        probability=probability,
    )


def mixup(
    *,
    alpha: float | None = None,
    partner: Sequence[Step] | None = None,
    partners: Literal["dataset", "recent"] | None = None,
) -> Step:
    """Blends a partner over a sample, and keeps the instances of both, whole. A partner of another size is scaled to
    fit, at the top left; the rest of the sample is not blended.

    Args:
        alpha: The partner's weight is drawn from Beta(alpha, alpha): the larger, the nearer a half. Default 32.
        partner: Transforms for each partner before it is mixed in. If they emit several samples, one is drawn. Default:
            none.
        partners: Where partners come from: the whole `dataset`, or the `recent` images of this rank, which a loader
            then decodes only once. Default `'dataset'`.
    """
    return step(
        "mixup",
        alpha=alpha,
        partner=partner,
        partners=partners,
    )


def mosaic(
    size: float,
    *,
    center_range: Range | None = None,
    fill: Color | None = None,
    antialias: bool | None = None,
    partner: Sequence[Step] | None = None,
    partners: Literal["dataset", "recent"] | None = None,
) -> Step:
    """Sets a sample and three partners around a random point, the sample at the top left. Follow it with `affine({ size
    })` to come back to the training size.

    Args:
        size: Each image's longer side. The canvas is a square of twice this.
        center_range: Where the four images meet, as a share of the canvas's side. One draw for each axis. Default 0.25
            to 0.75.
        fill: Default grey 114.
        antialias: Whether shrinking averages. Default: as earlier transforms, at first true.
        partner: Transforms for each partner before it is mixed in. If they emit several samples, one is drawn. Default:
            none.
        partners: Where partners come from: the whole `dataset`, or the `recent` images of this rank, which a loader
            then decodes only once. Default `'dataset'`.
    """
    return step(
        "mosaic",
        size=size,
        centerRange=center_range,
        fill=fill,
        antialias=antialias,
        partner=partner,
        partners=partners,
    )


def motion_blur(
    *,
    size: Range | None = None,
    angle: Range | None = None,
    bias: Range | None = None,
    shift: Range | None = None,
    probability: float | None = None,
) -> Step:
    """Each pixel becomes the mean of a line of pixels, with reflected edges. It renders the sample. Labels do not move.

    Args:
        size: The line's full length is one of the odd numbers in this range, up to 255. Default 3 to 7.
        angle: In degrees, from the x axis towards the y axis. Default 0 to 360.
        bias: At 0 the line reaches both ways. Towards 1 it loses its back half, towards -1 its front half. Default -1
            to 1.
        shift: Moves the line along x and along y, each by its own draw, as a share of its reach. Default -0.5 to 0.5.
        probability: From 0 to 1. Default 1.
    """
    return step(
        "motionBlur",
        size=size,
        angle=angle,
        bias=bias,
        shift=shift,
        probability=probability,
    )


def multi_crop(
    size: Size,
    *,
    count: float,
    if_smaller: Literal["pad", "trim", "error"] | None = None,
    fill: Color | None = None,
    min_visibility: float | None = None,
) -> Step:
    """Emits crops at different random positions, which share one decode. An image with fewer positions than `count`
    repeats them, with the warning `REPEATED_CROPS`.

    Args:
        count: How many crops to make of each sample.
        if_smaller: Where the image does not cover the crop: `pad` with `fill`, `trim` the crop, or `error`. Default
            `pad`.
        fill: Default black.
        min_visibility: Drops an instance with less than this share of its box left, after all cuts so far. From 0 to 1.
            Default 0.
    """
    return step(
        "multiCrop",
        count=count,
        size=size,
        ifSmaller=if_smaller,
        fill=fill,
        minVisibility=min_visibility,
    )


def normalize(
    *,
    mean: Sequence[float],
    std: Sequence[float],
    scale: Literal["0-1", "0-255"],
    order: Literal["rgb", "bgr"] | None = None,
    allow_unusual: bool | None = None,
) -> Step:
    """Sets the mean, std and channel order that the batch is rendered with. It comes once, after all edits to pixels.

    Args:
        mean: One number for each output channel, in `order`: for `bgr`, blue comes first.
        std: In the same order and on the same scale as `mean`.
        scale: Whether mean and std describe pixels from 0 to 1 or from 0 to 255. There is no default.
        order: The order of the output's channels, and so of `mean` and `std`. Default `rgb`.
        allow_unusual: Accepts statistics that look as if they were meant for the other scale or order. Default False.
    """
    return step(
        "normalize",
        mean=mean,
        std=std,
        scale=scale,
        order=order,
        allowUnusual=allow_unusual,
    )


def one_of(
    steps: Sequence[Step],
    *,
    weights: Sequence[float] | None = None,
) -> Step:
    """Runs one of the steps.

    Args:
        weights: The relative chance of each transform. Default: all equal.
    """
    return step(
        "oneOf",
        steps=steps,
        weights=weights,
    )


def pad(
    *,
    size: Size | None = None,
    stride: float | None = None,
    border: float | Mapping[Literal["left", "top", "right", "bottom"], float] | None = None,
    center: bool | None = None,
    fill: Color | None = None,
) -> Step:
    """Adds a border, or pads to a size or to a multiple of a stride.

    Args:
        size: The least size of the result. A larger sample is not cut.
        stride: Pads each side on to a multiple of this.
        border: Pixels to add on all sides, or on each by name, before `size` and `stride` are met.
        center: Whether to reach `size` and `stride` on both sides, and not only right and below. Default False.
        fill: Default black.
    """
    return step(
        "pad",
        size=size,
        stride=stride,
        border=border,
        center=center,
        fill=fill,
    )


def perspective(
    *,
    scale: Range | None = None,
    keep_size: bool | None = None,
    fit_output: bool | None = None,
    fill: Color | None = None,
    probability: float | None = None,
) -> Step:
    """Shows a sample as a tilted camera would, by pulling four random points near its corners out to the corners, as
    Albumentations' `Perspective` does. It renders the sample, and the result cannot be mapped back to its source.

    Args:
        scale: The deviation of each corner's way inwards, as a share of the sides, drawn once an image. Default [0.05,
            0.1].
        keep_size: Stretches the result to the input's size. Default True.
        fit_output: Shows the whole image, with `fill` around it, and so cuts nothing. Default False.
        fill: The colour of canvas that shows no image. Default black.
        probability: Chance of acting, from 0 to 1. Default 0.5.
    """
    return step(
        "perspective",
        scale=scale,
        keepSize=keep_size,
        fitOutput=fit_output,
        fill=fill,
        probability=probability,
    )


def photometric_distort(
    *,
    convention: Literal["torchvision", "yolact"] | None = None,
    brightness: Range | None = None,
    contrast: Range | None = None,
    saturation: Range | None = None,
    hue: Range | None = None,
    shuffle_channels: bool | None = None,
    probability: float | None = None,
) -> Step:
    """SSD's colour distortion: each of brightness, contrast, saturation, hue and a channel shuffle, by chance.

    Args:
        convention: Whose formulas to use. In `yolact`, brightness is added, contrast is a plain gain, and saturation is
            HSV's. Default `torchvision`.
        brightness: A gain, default 0.875 to 1.125. In `yolact`, levels to add, default -32 to 32.
        contrast: Default 0.5 to 1.5.
        saturation: Default 0.5 to 1.5.
        hue: In turns. Default -0.05 to 0.05, which is 18 degrees.
        shuffle_channels: Whether red, green and blue may change places. Default True, but false in `yolact`.
        probability: The chance of each change by itself. Default 0.5.
    """
    return step(
        "photometricDistort",
        convention=convention,
        brightness=brightness,
        contrast=contrast,
        saturation=saturation,
        hue=hue,
        shuffleChannels=shuffle_channels,
        probability=probability,
    )


def quarter_turn(
    *,
    turns: float | Sequence[float] | None = None,
) -> Step:
    """Turns a sample and its canvas by right angles, without resampling.

    Args:
        turns: Anticlockwise turns of 90 degrees, or a list to draw from. Default `[0, 1, 2, 3]`.
    """
    return step(
        "quarterTurn",
        turns=turns,
    )


def random_crop(
    *,
    size: Size | None = None,
    side_range: Range | None = None,
    relative_range: Range | None = None,
    if_smaller: Literal["pad", "trim", "error"] | None = None,
    fill: Color | None = None,
    min_visibility: float | None = None,
) -> Step:
    """Cuts out a region at a random position. A smaller image is padded right and below.

    Args:
        side_range: Draws each side from these pixels, both included, and within the image if it can.
        relative_range: Draws each side as a share of the image's.
        if_smaller: Where the image does not cover the crop: `pad` with `fill`, `trim` the crop, or `error`. Default
            `pad`.
        fill: Default black.
        min_visibility: Drops an instance with less than this share of its box left, after all cuts so far. From 0 to 1.
            Default 0.
    """
    return step(
        "randomCrop",
        size=size,
        sideRange=side_range,
        relativeRange=relative_range,
        ifSmaller=if_smaller,
        fill=fill,
        minVisibility=min_visibility,
    )


def random_resized_crop(
    size: Size,
    *,
    area_range: Range | None = None,
    aspect_range: Range | None = None,
    antialias: bool | None = None,
    min_visibility: float | None = None,
) -> Step:
    """Cuts out a region of random area and shape, and stretches it to a size.

    Args:
        area_range: The crop's share of the image's area. Default 0.08 to 1.
        aspect_range: The crop's width over its height, drawn on a log scale. Default 3/4 to 4/3.
        antialias: Whether shrinking averages. Default: as earlier transforms, at first true.
        min_visibility: Drops an instance with less than this share of its box left, after all cuts so far. From 0 to 1.
            Default 0.
    """
    return step(
        "randomResizedCrop",
        size=size,
        areaRange=area_range,
        aspectRange=aspect_range,
        antialias=antialias,
        minVisibility=min_visibility,
    )


def recompress(
    *,
    quality: Range | None = None,
    format: Literal["jpeg", "webp"] | None = None,
    probability: float | None = None,
) -> Step:
    """Adds the artefacts of a lossy file, by encoding and decoding the sample at its current size.

    Args:
        quality: Integers from 1 to 100, both ends included. Default 50 to 95.
        format: Default `jpeg`.
        probability: From 0 to 1. Default 1.
    """
    return step(
        "recompress",
        quality=quality,
        format=format,
        probability=probability,
    )


def resize(
    size: Size,
    *,
    antialias: bool | None = None,
) -> Step:
    """Stretches a sample to an exact size.

    Args:
        antialias: Whether shrinking averages (Pillow, torchvision) or not (OpenCV). Default: as earlier transforms, at
            first true.
    """
    return step(
        "resize",
        size=size,
        antialias=antialias,
    )


def resize_per_batch(
    *,
    sizes: Sequence[Size],
    antialias: bool | None = None,
) -> Step:
    """Stretches all the samples of a loader's batch to one size, drawn by the seed, the epoch and the batch's position.
    Where there are no batches, as in a plain stream or an export, each slot draws its own.

    Args:
        sizes: The sizes to draw from. One that is listed twice is twice as likely. Required.
        antialias: Whether shrinking averages (Pillow, torchvision) or not (OpenCV). Default: as earlier transforms, at
            first true.
    """
    return step(
        "resizePerBatch",
        sizes=sizes,
        antialias=antialias,
    )


def resize_shortest_edge(
    size: float | Sequence[float],
    *,
    max_size: float | None = None,
    rounding: Literal["detectron2", "torchvision", "detr"] | None = None,
    antialias: bool | None = None,
) -> Step:
    """Scales a sample, keeping its aspect ratio, until its shorter side is `size` or its longer side is `max_size`.

    Args:
        size: The shorter side, or a list to draw it from for multi-scale training.
        max_size: The cap on the longer side. Default: none.
        rounding: Whose arithmetic gives the sides. They differ by a pixel. Default `detectron2`.
        antialias: Whether shrinking averages (Pillow, torchvision) or not (OpenCV). Default: as earlier transforms, at
            first true.
    """
    return step(
        "resizeShortestEdge",
        size=size,
        maxSize=max_size,
        rounding=rounding,
        antialias=antialias,
    )


def retina_net_targets(
    *,
    convention: Literal["torchvision", "keras-cv"],
    strides: Sequence[float] | None = None,
    sizes: Sequence[float] | None = None,
    scales: Sequence[float] | None = None,
    ratios: Sequence[float] | None = None,
    positive_iou: float | None = None,
    negative_iou: float | None = None,
    crowd_overlap: float | None = None,
    weights: Sequence[float] | None = None,
) -> Step:
    """A collator's hook that adds `anchors` [A,4], `anchorMatches` [B,A], `classTargets` [B,A] and `boxTargets` [B,A,4]
    for RetinaNet. Matches and classes are `BACKGROUND` or `IGNORED` where an anchor has no instance.

    Args:
        convention: Whose model the targets are for. They place, order, match and code anchors differently, so there is
            no default.
        strides: One for each level, which has ceil(side / stride) cells. Default 8, 16, 32, 64, 128.
        sizes: The base side on each level. Default: four strides.
        scales: Factors on the base side. Default: 2 to the power of 0, 1/3 and 2/3.
        ratios: Height over width in `torchvision`, and width over height in `keras-cv`. Default 0.5, 1, 2.
        positive_iou: An anchor with at least this IoU is matched. Default 0.5.
        negative_iou: An anchor below this IoU is background; between the two it is ignored. Default 0.4, or
            `positive_iou` for SSD.
        crowd_overlap: An unmatched anchor with at least this share of its area in a crowd's box is ignored. Default
            0.5.
        weights: Factors on the four deltas, in their order: 1 over the "variances". Default: the convention's.
    """
    return step(
        "retinaNetTargets",
        convention=convention,
        strides=strides,
        sizes=sizes,
        scales=scales,
        ratios=ratios,
        positiveIou=positive_iou,
        negativeIou=negative_iou,
        crowdOverlap=crowd_overlap,
        weights=weights,
    )


def saturation(
    *,
    range: Range | None = None,
) -> Step:
    """Scales each pixel's distance from its own grey. Default range 0.5 to 1.5.

    Args:
        range: Each sample's amount is uniform in this range.
    """
    return step(
        "saturation",
        range=range,
    )


def scale_jitter(
    *,
    size: Size | None = None,
    range: Range | None = None,
    rounding: Literal["detectron2", "torchvision"] | None = None,
    antialias: bool | None = None,
) -> Step:
    """Scales a sample by a random factor, keeping its aspect ratio. Follow it with `random_crop` for a fixed size.

    Args:
        size: At a factor of 1 the sample just fits this size. Without it, the factor multiplies the sample's own size.
        range: The factor is drawn from this. Default 0.1 to 2.
        rounding: Sides are rounded (`detectron2`, the default) or truncated (`torchvision`).
        antialias: Whether shrinking averages. Default: as earlier transforms, at first true.
    """
    return step(
        "scaleJitter",
        size=size,
        range=range,
        rounding=rounding,
        antialias=antialias,
    )


def sequence(
    steps: Sequence[Step],
) -> Step:
    """Runs all the steps in order, as one step."""
    return step(
        "sequence",
        steps=steps,
    )


def sharpen(
    *,
    amount: Range | None = None,
    method: Literal["kernel", "gaussian"] | None = None,
    lightness: Range | None = None,
    size: float | None = None,
    sigma: float | None = None,
    probability: float | None = None,
) -> Step:
    """Strengthens edges. It renders the sample at its current size, so put it after shrinking.

    Args:
        amount: How much of the effect shows, from 0 to 1. Default 0.2 to 0.5.
        method: `kernel` adds each pixel's difference from its eight neighbours, `gaussian` that from a blur. Default
            `kernel`.
        lightness: For `kernel`: the effect's gain on flat areas, where 1 keeps their brightness. Default 0.5 to 1.
        size: For `gaussian`: the side of the blur's kernel, odd, up to 255. Default 5.
        sigma: For `gaussian`: the blur's width in pixels. Default 1.
        probability: From 0 to 1. Default 1.
    """
    return step(
        "sharpen",
        amount=amount,
        method=method,
        lightness=lightness,
        size=size,
        sigma=sigma,
        probability=probability,
    )


def skip_empty() -> Step:
    """Leaves out samples with no instances, or only crowds. A loader then draws a substitute, so batches stay full. Put
    it after the last transform that can remove an instance. In evaluation it passes everything.
    """
    return step("skipEmpty")


def ssd_targets(
    *,
    ratios: Sequence[Sequence[float]] | None = None,
    scales: Sequence[float] | None = None,
    strides: Sequence[float] | None = None,
    grids: Sequence[Size] | None = None,
    clip: bool | None = None,
    positive_iou: float | None = None,
    negative_iou: float | None = None,
    crowd_overlap: float | None = None,
    weights: Sequence[float] | None = None,
) -> Step:
    """The same tensors as `retina_net_targets`, for SSD's default boxes.

    Args:
        ratios: For each level, its aspect ratios besides 1. Each is used both ways. Default [2], [2,3], [2,3], [2,3],
            [2], [2].
        scales: Sides as shares of the canvas: one for each level, and one more. Default 0.07, 0.15, 0.33, 0.51, 0.69,
            0.87, 1.05.
        strides: Pixels between cells on each level. Default 8, 16, 32, 64, 100, 300; with `grids`, cells are spread
            evenly.
        grids: The cells of each level. Default ceil(side / stride).
        clip: Whether a side is cut to the canvas's. Default True.
        positive_iou: An anchor with at least this IoU is matched. Default 0.5.
        negative_iou: An anchor below this IoU is background; between the two it is ignored. Default 0.4, or
            `positive_iou` for SSD.
        crowd_overlap: An unmatched anchor with at least this share of its area in a crowd's box is ignored. Default
            0.5.
        weights: Factors on the four deltas, in their order: 1 over the "variances". Default: the convention's.
    """
    return step(
        "ssdTargets",
        ratios=ratios,
        scales=scales,
        strides=strides,
        grids=grids,
        clip=clip,
        positiveIou=positive_iou,
        negativeIou=negative_iou,
        crowdOverlap=crowd_overlap,
        weights=weights,
    )


def ten_crop(
    size: Size,
    *,
    if_smaller: Literal["pad", "trim", "error"] | None = None,
    fill: Color | None = None,
    min_visibility: float | None = None,
) -> Step:
    """Emits the five crops of `five_crop`, then the five of the mirrored sample.

    Args:
        if_smaller: Where the image does not cover the crop: `pad` with `fill`, `trim` the crop, or `error`. Default
            `pad`.
        fill: Default black.
        min_visibility: Drops an instance with less than this share of its box left, after all cuts so far. From 0 to 1.
            Default 0.
    """
    return step(
        "tenCrop",
        size=size,
        ifSmaller=if_smaller,
        fill=fill,
        minVisibility=min_visibility,
    )


def tiles(
    size: Size,
    *,
    overlap: float | None = None,
    if_smaller: Literal["pad", "trim", "error"] | None = None,
    fill: Color | None = None,
    min_visibility: float | None = None,
) -> Step:
    """Emits tiles that cover a sample, row by row. The last of a row or column moves back to end at the edge.

    Args:
        overlap: The least number of pixels that neighbours share. Default 0.
        if_smaller: Where the image does not cover the crop: `pad` with `fill`, `trim` the crop, or `error`. Default
            `pad`.
        fill: Default black.
        min_visibility: Drops an instance with less than this share of its box left, after all cuts so far. From 0 to 1.
            Default 0.
    """
    return step(
        "tiles",
        size=size,
        overlap=overlap,
        ifSmaller=if_smaller,
        fill=fill,
        minVisibility=min_visibility,
    )


def with_probability(
    steps: Sequence[Step],
    *,
    probability: float,
) -> Step:
    """Runs the steps for a share of the samples.

    Args:
        probability: From 0 to 1.
    """
    return step(
        "withProbability",
        steps=steps,
        probability=probability,
    )


def zoom_out(
    *,
    range: Range | None = None,
    probability: float | None = None,
    fill: Color | None = None,
) -> Step:
    """Puts a sample at a random position on a larger canvas, as SSD does to make small objects.

    Args:
        range: The canvas's sides over the image's. One draw serves both. Default 1 to 4.
        probability: Default 0.5.
        fill: Default black.
    """
    return step(
        "zoomOut",
        range=range,
        probability=probability,
        fill=fill,
    )
