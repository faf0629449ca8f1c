"""The transforms that change only pixels. Each function gives steps that always run."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from .arguments import Arguments, Range
from .steps import Step, one_of, step

LEAST_SIGMA = 0.01
LARGEST_KERNEL = 255
VARIANCE_SLICES = 8


def over(ends: Range, divisor: float) -> Range:
    return [end / divisor for end in ends]


def brightness_contrast(given: Arguments) -> list[Step]:
    return step(
        "brightnessContrast",
        brightness=given.range("brightness_limit", 0.2),
        contrast=[1 + end for end in given.range("contrast_limit", 0.2)],
        relativeTo="white" if given.take("brightness_by_max", True) else "mean",
        avoidClipping=bool(given.take("ensure_safe_range")),
    )


def hue_saturation_value(given: Arguments) -> list[Step]:
    return step(
        "hsvShifts",
        hue=over(given.range("hue_shift_limit", 20), 180),
        saturation=over(given.range("sat_shift_limit", 30), 255),
        value=over(given.range("val_shift_limit", 20), 255),
    )


def color_jitter(given: Arguments) -> list[Step]:
    def gains(name: str) -> Range:
        value = given.take(name, 0.2)
        ends = (max(1 - value, 0), 1 + value) if isinstance(value, int | float) else value
        return sorted(given.to_numbers(name, ends, 2))

    ranges = {name: gains(name) for name in ("brightness", "contrast", "saturation")}
    return step("colorJitter", **ranges, hue=given.range("hue", 0.5))


def gamma(given: Arguments) -> list[Step]:
    given.skip("eps")
    return step("gamma", range=over(given.range("gamma_limit", (80, 120), low=1), 100))


def to_gray(given: Arguments) -> list[Step]:
    given.choice("num_output_channels", (3,), "images have 3 channels here")
    given.choice("method", ("weighted_average",), "use 'weighted_average'")
    return step("grayscale")


def clahe(given: Arguments) -> list[Step]:
    columns, rows = given.numbers("tile_grid_size", 2, default=8)
    return step("clahe", clipLimit=given.range("clip_limit", 4, low=1), columns=columns, rows=rows)


def gauss_noise(given: Arguments) -> list[Step]:
    if given.has("var_limit"):
        # Before 2.0 the variance is uniform, not sigma. Equally likely slices follow that curve.
        low, high = (max(end, 0) for end in given.range("var_limit", None, low=0))
        slices = VARIANCE_SLICES if low < high else 1
        ends = [math.sqrt(low + (high - low) * index / slices) for index in range(slices + 1)]
        sigmas, mean = [list(pair) for pair in pairwise(ends)], given.numbers("mean", 2, default=0)
    else:
        sigmas = [[255 * end for end in given.range("std_range", (0.2, 0.44))]]
        mean = [255 * end for end in given.range("mean_range", 0)]
    grain = {"perChannel": bool(given.take("per_channel", True)), "resolution": given.number("noise_scale_factor", 1)}
    return one_of([step("gaussianNoise", sigma=sigma, mean=mean, **grain) for sigma in sigmas])


def odd_sizes(given: Arguments) -> list[int]:
    return [max(int(end) | 1, 3) for end in given.range("blur_limit", 7, low=3)]


def motion_blur(given: Arguments) -> list[Step]:
    if given.node.version < (2,) and not given.has("angle_range"):
        given.node.differs("the line is drawn as in 2.0, by its angle, and not between two random points")
    return step(
        "motionBlur",
        size=odd_sizes(given),
        angle=given.range("angle_range", (0, 360)),
        bias=given.range("direction_range", 1),
        shift=[-0.5, 0.5] if given.take("allow_shifted", True) else [0, 0],
    )


def gaussian_blur(given: Arguments) -> list[Step]:
    smallest, largest = map(int, given.range("blur_limit", 0, low=0))
    if smallest < 0 or largest > LARGEST_KERNEL:
        raise given.bad("blur_limit", f"from 0 to {LARGEST_KERNEL}", [smallest, largest])
    sigmas = given.range("sigma_limit", (0.5, 3), low=0)

    def sigma(size: int) -> Range:
        # With no sigma, as was the default before 2.0, OpenCV takes it from the size.
        ends = sigmas if sigmas[1] > 0 else [0.3 * ((size - 1) / 2 - 1) + 0.8] * 2
        return [max(end, LEAST_SIGMA) for end in ends]

    # Any whole size is drawn, and an even one is raised. A size of 0 follows sigma.
    counts = Counter(size and size | 1 for size in range(smallest, largest + 1))
    return one_of([step("blur", sigma=sigma(size), size=size or None) for size in counts], list(counts.values()))


def sharpen(given: Arguments) -> list[Step]:
    method = given.choice("method", ("kernel", "gaussian"), "use 'kernel' or 'gaussian'")
    options: dict[str, dict[str, Any]] = {
        "kernel": {"lightness": given.range("lightness", (0.5, 1))},
        "gaussian": {"size": int(given.number("kernel_size", 5)) | 1, "sigma": given.number("sigma", 1)},
    }
    return step("sharpen", amount=given.range("alpha", (0.2, 0.5)), method=method, **options[method])


def old_ends(given: Arguments, low: str, high: str, default: tuple[float, float]) -> Range:
    """A range that 1.x gave as two arguments. With no lower end, it is one value."""
    if not given.has(high):
        return [given.number(low, default[0]), default[1]]
    upper = given.number(high)
    return [given.number(low, upper), upper]


def image_compression(given: Arguments) -> list[Step]:
    kind = given.choice("compression_type", ("jpeg", 0, "webp", 1), "use 'jpeg' or 'webp'")
    quality = given.range("quality_range", old_ends(given, "quality_lower", "quality_upper", (99, 100)))
    return step("recompress", quality=quality, format="webp" if kind in ("webp", 1) else "jpeg")


def cuts_masks(given: Arguments) -> bool:
    way_out = "pass 0 to cut masks, or None to keep them"
    return given.choice("fill_mask|mask_fill_value", (None, 0), way_out) is not None


def coarse_dropout(given: Arguments) -> list[Step]:
    height = given.range("hole_height_range", old_ends(given, "min_height", "max_height", (0.1, 0.2)))
    width = given.range("hole_width_range", old_ends(given, "min_width", "max_width", (0.1, 0.2)))
    in_pixels = height[1] >= 1
    fill = given.take("fill|fill_value", 0)
    random_fills = {"random": "noise", "random_uniform": "random-color"}
    if isinstance(fill, str) and fill not in random_fills:
        raise given.node.refusal(f"fill={fill!r} has no counterpart; use a colour, 'random' or 'random_uniform'")
    cuts = cuts_masks(given)
    return step(
        "eraseHoles",
        count=given.range("num_holes_range", old_ends(given, "min_holes", "max_holes", (1, 2))),
        width=[int(end) for end in width] if in_pixels else width,
        height=[int(end) for end in height] if in_pixels else height,
        unit="pixels" if in_pixels else "share",
        fill=random_fills[fill] if isinstance(fill, str) else Arguments(given.node, {"fill": fill}).color("fill"),
        labels="cut" if cuts else "keep",
        lowerVisibility=cuts or None,
    )


PIXELS: dict[str, Callable[[Arguments], list[Step]]] = {
    "NoOp": lambda _: [],
    "RandomBrightnessContrast": brightness_contrast,
    "HueSaturationValue": hue_saturation_value,
    "ColorJitter": color_jitter,
    "RandomGamma": gamma,
    "ToGray": to_gray,
    "CLAHE": clahe,
    "GaussNoise": gauss_noise,
    "Blur": lambda given: step("boxBlur", size=odd_sizes(given)),
    "MedianBlur": lambda given: step("medianBlur", size=odd_sizes(given)),
    "MotionBlur": motion_blur,
    "GaussianBlur": gaussian_blur,
    "Sharpen": sharpen,
    "ImageCompression": image_compression,
    "CoarseDropout": coarse_dropout,
}
