"""The transforms that move labels. Each function gives steps that always run."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import product
from typing import Any

from .arguments import Arguments, Range
from .steps import Step, one_of, step

# OpenCV's constants.
NEAREST, LINEAR, AREA, LINEAR_EXACT, NEAREST_EXACT = 0, 1, 3, 5, 6
BORDER_CONSTANT = 0

STILL: Range = [0, 0]

# Just short of the middle, so that odd room is rounded down as theirs is. centerCrop rounds as torchvision does.
MIDDLE = 0.499999


def expect_linear(given: Arguments, *others: int) -> Any:
    given.choice("mask_interpolation", (NEAREST, NEAREST_EXACT), "masks stay binary here, so leave it out")
    return given.choice("interpolation", (LINEAR, LINEAR_EXACT, *others), "use cv2.INTER_LINEAR (1)")


def antialias(given: Arguments) -> bool:
    by_area = expect_linear(given, AREA) == AREA
    if given.take("area_for_downscale") is None and not by_area:
        return False
    given.node.differs("cv2.INTER_AREA becomes Pillow's antialiased bilinear filter, which is a little softer")
    return True


def border_fill(given: Arguments) -> int | list[int]:
    way_out = "borders have one colour here, so pass cv2.BORDER_CONSTANT (0), which is the default from 2.0"
    given.choice("border_mode|mode|pad_mode", (BORDER_CONSTANT,), way_out)
    given.choice("fill_mask|mask_value|cval_mask|mask_pad_val", (0,), "no mask covers a border here, so pass 0")
    return given.color("fill|value|cval|pad_val")


def output_size(given: Arguments) -> dict[str, float]:
    height, width = given.numbers("size", 2) if given.has("size") else (given.number("height"), given.number("width"))
    given.skip("height|width")
    return {"width": width, "height": height}


def resize(given: Arguments) -> list[Step]:
    return step("resize", size=output_size(given), antialias=antialias(given))


def longest_max_size(given: Arguments) -> list[Step]:
    sizes: list[Any]
    if given.has("max_size_hw"):
        sides = given.take("max_size_hw")
        if isinstance(sides, list | tuple) and None in sides:
            raise given.node.refusal("max_size_hw with one side open has no counterpart; give both sides")
        height, width = given.to_numbers("max_size_hw", sides, 2)
        sizes = [{"width": width, "height": height}]
    else:
        sizes = given.numbers("max_size")
    smooth = antialias(given)
    # With a stride of 1, a letterbox pads nothing.
    return one_of([step("letterbox", size=size, stride=1, antialias=smooth) for size in sizes])


def smallest_max_size(given: Arguments) -> list[Step]:
    given.choice("max_size_hw", (None,), "use max_size")
    sizes = given.numbers("max_size")
    return step("resizeShortestEdge", size=sizes if len(sizes) > 1 else sizes[0], antialias=antialias(given))


def padding(given: Arguments, **extent: Any) -> list[Step]:
    position = given.choice("position|pad_position", ("center", "top_left"), "use 'center' or 'top_left'")
    return step("pad", **extent, center=position == "center", fill=border_fill(given))


def pad_if_needed(given: Arguments) -> list[Step]:
    given.skip("padding")
    stride = given.take("pad_height_divisor")
    if stride != given.take("pad_width_divisor"):
        raise given.node.refusal("pad_height_divisor and pad_width_divisor must be equal here")
    if stride is not None:
        return padding(given, stride=given.to_number("pad_height_divisor", stride))
    return padding(given, size={"width": given.number("min_width"), "height": given.number("min_height")})


def padding_for_crop(given: Arguments, size: Mapping[str, float]) -> list[Step]:
    if given.take("pad_if_needed"):
        return padding(given, size=dict(size))
    given.skip("pad_position|border_mode|fill|fill_mask")
    return []


def random_crop(given: Arguments) -> list[Step]:
    size = output_size(given)
    return padding_for_crop(given, size) + step("randomCrop", size=size, ifSmaller="error")


def center_crop(given: Arguments) -> list[Step]:
    size = output_size(given)
    middle = {"x": MIDDLE, "y": MIDDLE}
    return padding_for_crop(given, size) + step("crop", size=size, position=middle, ifSmaller="error")


def crop(given: Arguments) -> list[Step]:
    given.choice("pad_if_needed", (False,), "put a PadIfNeeded before it")
    left, top, right, bottom = map(given.number, ("x_min", "y_min", "x_max", "y_max"))
    size = {"width": right - left, "height": bottom - top}
    return padding_for_crop(given, size) + step("crop", size=size, left=left, top=top, ifSmaller="error")


def random_resized_crop(given: Arguments) -> list[Step]:
    return step(
        "randomResizedCrop",
        size=output_size(given),
        areaRange=given.range("scale", (0.08, 1)),
        aspectRange=given.range("ratio", (3 / 4, 4 / 3)),
        antialias=antialias(given),
    )


def box_safe_crop(given: Arguments) -> list[Step]:
    return step("boxSafeCrop", erosion=given.number("erosion_rate", 0))


def affine_step(given: Arguments, **options: Any) -> list[Step]:
    expect_linear(given)
    given.choice("rotate_method", ("largest_box",), "use 'largest_box', and add boxes_from_masks() for tight boxes")
    moves = {name: value for name, value in options.items() if value != ([1, 1] if name == "scale" else STILL)}
    return step("affine", **moves, fill=border_fill(given), antialias=False)


def rotate(given: Arguments) -> list[Step]:
    given.choice("crop_border", (False,), "leave it out, or crop afterwards")
    return affine_step(given, rotate=given.range("limit", 90))


def shift_scale_rotate(given: Arguments) -> list[Step]:
    shift = given.range("shift_limit", 0.0625)
    scale = [1 + end for end in given.range("scale_limit", 0.1)]
    return affine_step(
        given,
        rotate=given.range("rotate_limit", 45),
        scale=scale,
        # From 1.4, each axis has its own draw.
        scaleY=scale if given.node.version >= (1, 4) and scale[0] < scale[1] else None,
        translateX=given.range("shift_limit_x", shift),
        translateY=given.range("shift_limit_y", shift),
    )


def by_axis(given: Arguments, name: str, neutral: float) -> tuple[Range, Range]:
    value = given.take(name, neutral)
    x, y = (value.get(axis, neutral) if isinstance(value, Mapping) else value for axis in "xy")
    return sorted(given.to_numbers(name, x, 2)), sorted(given.to_numbers(name, y, 2))


def affine(given: Arguments) -> list[Step]:
    scale, scale_y = by_axis(given, "scale", 1)
    keeps_ratio = given.take("keep_ratio")
    if keeps_ratio and scale != scale_y:
        raise given.node.refusal("keep_ratio needs one range for x and y")
    scales = (
        {"scale": scale} if keeps_ratio or scale + scale_y == [scale[0]] * 4 else {"scale": scale, "scaleY": scale_y}
    )
    if by_axis(given, "translate_px", 0) != (STILL, STILL):
        raise given.node.refusal("translate_px has no counterpart; use translate_percent")
    turn = sorted(given.numbers("rotate", 2, default=0))
    shear_x, shear_y = by_axis(given, "shear", 0)
    if sum(move != STILL for move in (turn, shear_x, shear_y)) > 1:
        given.node.differs("x is sheared, then y, then the image turns; Albumentations turns, then shears both at once")
    shift_x, shift_y = by_axis(given, "translate_percent", 0)
    # An output that fits the image undoes any shift.
    frame = {"size": "expand"} if given.take("fit_output") else {"translateX": shift_x, "translateY": shift_y}
    [whole] = affine_step(given, rotate=turn, shearX=shear_x, shearY=shear_y, **scales, **frame)
    if not given.take("balanced_scale"):
        return [whole]
    return one_of(
        [[{**whole, **dict(zip(scales, ranges, strict=True))}] for ranges in product(*map(halves, scales.values()))]
    )


def halves(scale: Range) -> list[Range]:
    """What shrinks and what enlarges, which `balanced_scale` makes equally likely."""
    low, high = scale
    return [half for half in ([low, 1], [1, high]) if half[0] < half[1]] or [scale]


def perspective(given: Arguments) -> list[Step]:
    expect_linear(given)
    return step(
        "perspective",
        scale=given.range("scale", (0.05, 0.1), low=0),
        keepSize=bool(given.take("keep_size", True)),
        fitOutput=bool(given.take("fit_output")),
        fill=border_fill(given),
        probability=1,
    )


GEOMETRY: dict[str, Callable[[Arguments], list[Step]]] = {
    "HorizontalFlip": lambda _: step("flip", probability=1),
    "VerticalFlip": lambda _: step("flipVertical", probability=1),
    "RandomRotate90": lambda _: step("quarterTurn"),
    "Resize": resize,
    "LongestMaxSize": longest_max_size,
    "SmallestMaxSize": smallest_max_size,
    "PadIfNeeded": pad_if_needed,
    "RandomCrop": random_crop,
    "CenterCrop": center_crop,
    "Crop": crop,
    "RandomResizedCrop": random_resized_crop,
    "BBoxSafeRandomCrop": box_safe_crop,
    "RandomSizedBBoxSafeCrop": lambda given: box_safe_crop(given) + resize(given),
    "Rotate": rotate,
    "ShiftScaleRotate": shift_scale_rotate,
    "Affine": affine,
    "Perspective": perspective,
}

KEEP_BOX_SIZES = {"HorizontalFlip", "VerticalFlip", "RandomRotate90", "PadIfNeeded"}
CUT_BOXES = GEOMETRY.keys() - KEEP_BOX_SIZES - {"Resize", "LongestMaxSize", "SmallestMaxSize"}
