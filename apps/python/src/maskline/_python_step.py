"""The step that runs the user's own function, and where in a list of steps it may stand."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._errors import MasklineError, bad_option, describe

Step = Mapping[str, Any]
Image = NDArray[np.uint8]
ImageFunction = Callable[[Image, np.random.Generator], Image]

USE = "python"


def python(fn: ImageFunction) -> dict[str, Any]:
    """Runs `fn(image, rng)` on each image, after all other steps and before `normalize`.

    `image` is uint8 RGB of shape [H,W,3], without the batch's padding, and `fn` may edit it. It returns an array of the
    same shape and dtype. Labels do not follow, so it must move nothing. `rng` is seeded by the image's place in the
    run: draw only from it, and results repeat. Several threads call `fn` at once, ahead of the loop.
    """
    if not callable(fn):
        raise bad_option("fn", "a function of an image and a NumPy Generator", fn)
    return {"use": USE, "fn": fn}


class PlacedFunction(NamedTuple):
    position: int
    fn: ImageFunction


class Steps(NamedTuple):
    """A loader's `transforms`, divided by the process that runs them."""

    in_node: dict[int, Step]
    """By their position."""
    in_python: list[PlacedFunction]


def divide_steps(transforms: object) -> Steps:
    steps = Steps({}, [])
    for position, step in enumerate(_listed(transforms)):
        if step["use"] == USE:
            if any(uses(earlier, "normalize") for earlier in steps.in_node.values()):
                raise _misplaced(position, "comes after normalize, but takes uint8 images; put normalize last")
            steps.in_python.append(PlacedFunction(position, python(step.get("fn", step))["fn"]))
        elif uses(step, USE):
            advice = "put it at the end of transforms; for a chance, return the image as it is unless rng.random() < p"
            raise _misplaced(position, f"cannot run inside another step; {advice}")
        elif steps.in_python and step["use"] != "normalize":
            reason = f"runs on finished images, so only normalize may follow it; move it after transforms[{position}]"
            raise _misplaced(steps.in_python[0].position, reason)
        else:
            steps.in_node[position] = dict(step)
    return steps


def uses(value: object, name: str) -> bool:
    """Whether a step of that name is anywhere inside."""
    return any(isinstance(use := each.get("use"), str) and use == name for each in _mappings_in(value))


def _mappings_in(value: object) -> Iterator[Mapping[Any, Any]]:
    waiting, seen = [value], set()
    while waiting:
        each = waiting.pop()
        if isinstance(each, Mapping | list | tuple) and id(each) not in seen:
            seen.add(id(each))
            waiting.extend(each.values() if isinstance(each, Mapping) else each)
            if isinstance(each, Mapping):
                yield each


def _listed(transforms: object) -> list[Step]:
    expected = "a list of steps, such as [T.flip(), T.resize(size=320)]"
    if not isinstance(transforms, list | tuple):
        raise bad_option("transforms", expected, transforms)
    for position, step in enumerate(transforms):
        if not (isinstance(step, Mapping) and isinstance(step.get("use"), str)):
            reason = f"transforms must be {expected}, but transforms[{position}] is {describe(step)}"
            if callable(step):
                reason += "; call it if it is one of maskline.transforms, or else wrap it in T.python"
            elif isinstance(step, list):
                reason += "; spread it with *"
            raise MasklineError("BAD_OPTION", reason)
    return list(transforms)


def _misplaced(position: int, reason: str) -> MasklineError:
    return MasklineError("BAD_PIPELINE", f"transforms[{position}]: T.python {reason}")
