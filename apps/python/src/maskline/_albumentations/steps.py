"""Builds steps of the pipeline format."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from .. import _steps
from .._steps import Step as Step

TAKE_PROBABILITY = {
    "flip",
    "flipVertical",
    "perspective",
    "brightnessContrast",
    "hsvShifts",
    "gamma",
    "grayscale",
    "blur",
    "boxBlur",
    "medianBlur",
    "motionBlur",
    "sharpen",
    "gaussianNoise",
    "clahe",
    "recompress",
    "eraseHoles",
}


def step(use: str, **options: Any) -> list[Step]:
    """A list of one step, since a transform of theirs may become none or several."""
    return [_steps.step(use, **options)]


def by_chance(probability: float, steps: list[Step]) -> list[Step]:
    if probability == 1 or not steps:
        return steps
    first = steps[0]
    if len(steps) == 1 and first["use"] in TAKE_PROBABILITY and first.get("probability", 1) == 1:
        return [{**first, "probability": probability}]
    return step("withProbability", probability=probability, steps=steps)


def one_of(branches: Sequence[list[Step]], weights: Sequence[float] = ()) -> list[Step]:
    if len(branches) <= 1:
        return branches[0] if branches else []
    steps = [branch[0] if len(branch) == 1 else {"use": "sequence", "steps": branch} for branch in branches]
    return step("oneOf", steps=steps, weights=list(weights) if len(set(weights)) > 1 else None)
