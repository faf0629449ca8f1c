"""The transforms that decide a batch's form. They run for every image or for none."""

from __future__ import annotations

from collections.abc import Callable

from .arguments import Arguments
from .steps import Step, step


def normalization(mean: list[float], std: list[float], white: float) -> list[Step]:
    if white == 255:
        return step("normalize", mean=mean, std=std, scale="0-1")
    mean, std = ([value * white for value in values] for values in (mean, std))
    return step("normalize", mean=mean, std=std, scale="0-255", allowUnusual=True)


def normalize(given: Arguments) -> list[Step]:
    given.choice("normalization", ("standard",), "use 'standard', or normalise the batch yourself")
    mean = given.numbers("mean", 3, default=(0.485, 0.456, 0.406))
    std = given.numbers("std", 3, default=(0.229, 0.224, 0.225))
    return normalization(mean, std, given.number("max_pixel_value", 255))


def to_tensor(given: Arguments) -> list[Step]:
    # A batch has its channels first already, and its masks have none.
    given.skip("transpose_mask")
    return []


ENDINGS: dict[str, Callable[[Arguments], list[Step]]] = {
    "Normalize": normalize,
    "ToFloat": lambda given: normalization([0, 0, 0], [1, 1, 1], given.number("max_value", 255)),
    "ToTensorV2": to_tensor,
}
