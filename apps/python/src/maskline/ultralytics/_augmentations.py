"""What Ultralytics has Albumentations do, between the mixes and the change of HSV."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from ultralytics.data.augment import Albumentations

from .._albumentations import from_albumentations
from .._arguments import with_camel_keys
from .._errors import MasklineError
from .._python_step import USE, Step, uses

# Of each of the four transforms that Ultralytics applies unasked.
UNASKED_CHANCE = 0.01


def filter_chance(hyp: Any, scanned: Any) -> float:
    """They apply only where Albumentations can be imported, which their dataset has tried."""
    is_on = any(isinstance(each, Albumentations) and each.transform for each in scanned.transforms.transforms)
    return UNASKED_CHANCE if is_on and getattr(hyp, "augmentations", None) is None else 0


def own_steps(hyp: Any) -> list[Step]:
    """Of the hyperparameter `augmentations`. A trainer holds each as a dict."""
    transforms = getattr(hyp, "augmentations", None)
    if not transforms:
        return []
    import albumentations

    restored = [albumentations.from_dict(each) if isinstance(each, Mapping) else each for each in transforms]
    try:
        steps = from_albumentations(albumentations.Compose(restored))
    except MasklineError as error:
        raise MasklineError(error.code, f"augmentations: {error}") from error
    if uses(steps, "normalize"):
        raise MasklineError(
            "BAD_OPTION", "augmentations: the trainer takes uint8 images; leave out Normalize and ToFloat"
        )
    return list(steps)


def recipe_with(steps: Sequence[Step], options: Mapping[str, Any]) -> list[Step]:
    """The recipe's steps, with these among them. What runs in Python can only come last."""
    command = [sys.executable, "-m", "maskline", "recipes", "yolo", "--steps"]
    for name, value in with_camel_keys(dict(options)).items():
        command += ["--set", f"{name}={json.dumps(value)}"]
    printed = subprocess.run(command, capture_output=True, text=True, check=False)
    if printed.returncode:
        raise MasklineError("BAD_OPTION", printed.stderr.strip())
    recipe = json.loads(printed.stdout)["train"]
    at = [step["use"] for step in recipe].index("hsvGains")
    in_node = [step for step in steps if step["use"] != USE]
    return [*recipe[:at], *in_node, *recipe[at:], *steps[len(in_node) :]]
