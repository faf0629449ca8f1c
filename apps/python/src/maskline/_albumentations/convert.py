"""Walks the tree: our own steps first, then what Albumentations must run, then normalising."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .._python_step import python
from .arguments import Arguments
from .endings import ENDINGS
from .fallback import AlbumentationsPixels, changes_only_pixels
from .geometry import GEOMETRY, KEEP_BOX_SIZES
from .labels import LabelRules
from .nodes import Node, Refusal, read_tree
from .pixels import PIXELS
from .steps import Step, by_chance, one_of

IN_ORDER = ("Compose", "Sequential")

# These give the same before and after normalising.
MAY_FOLLOW_NORMALIZE = {"HorizontalFlip", "VerticalFlip", "RandomRotate90", "Resize", "NoOp"}


def from_albumentations(compose: Mapping[str, Any] | str | os.PathLike[str] | object) -> list[Step]:
    """The steps that do what an Albumentations pipeline does, for a Loader's `transforms`.

    `compose` is a `Compose`, the dict from `A.to_dict`, or the path of a JSON or YAML file from `A.save`.
    Pixel transforms with no counterpart run in Albumentations, in one `python` step, if no move follows them.
    Any other transform or argument with no counterpart raises a `MasklineError` with the code UNSUPPORTED_TRANSFORM.
    Where a distribution differs, the "maskline" logger warns with APPROXIMATED.
    """
    root = read_tree(compose)
    rules = LabelRules(root)
    body, ending = split_ending(list(unwrapped(root)))
    steps: list[Step] = []
    in_python: list[Step] = []
    for index, node in enumerate(body):
        try:
            steps += checked(node, rules, first=index == 0)
        except Refusal as refusal:
            in_python = [python_step(body[index:], refusal)]
            break
    if not (rules.after_each and steps):
        steps += copy.deepcopy(rules.box_filter)
    return steps + in_python + ending


def unwrapped(node: Node) -> Iterator[Node]:
    """Opens the containers that always run in order, and leaves out what never runs."""
    if node.name in IN_ORDER and node.chance == 1:
        for child in node.children or ():
            yield from unwrapped(child)
    elif node.chance > 0:
        yield node


def split_ending(nodes: Sequence[Node]) -> tuple[list[Node], list[Step]]:
    body: list[Node] = []
    ending: list[Step] = []
    for node in nodes:
        if node.name in ENDINGS and node.chance == 1:
            ending += counterpart(node)
        elif ending and any(leaf.name not in MAY_FOLLOW_NORMALIZE for leaf in node.leaves()):
            raise node.refusal("it comes after normalising, which is the last step here; move it before that")
        elif stray := next((leaf for leaf in node.leaves() if leaf.name in ENDINGS), None):
            raise stray.refusal("a batch has one form, so this and all that holds it need p=1, outside any OneOf")
        else:
            body.append(node)
    return body, ending


def checked(node: Node, rules: LabelRules, *, first: bool) -> list[Step]:
    """Albumentations filters boxes after every transform. Only the first, and those that resize boxes, matter."""
    steps = by_chance(node.chance, forced(node, rules))
    resizes_boxes = any(leaf.name in GEOMETRY and leaf.name not in KEEP_BOX_SIZES for leaf in node.leaves())
    return steps + copy.deepcopy(rules.box_filter) if rules.after_each and (first or resizes_boxes) else steps


def forced(node: Node, rules: LabelRules) -> list[Step]:
    """The steps for when the node runs."""
    if node.name == "OneOf":
        options = [child for child in node.children or () if child.p > 0]
        return one_of([forced(child, rules) for child in options], [child.p for child in options])
    if node.name not in IN_ORDER:
        return counterpart(node)
    children = [one for child in node.children or () for one in unwrapped(child)]
    return [step for index, child in enumerate(children) for step in checked(child, rules, first=index == 0)]


def counterpart(node: Node) -> list[Step]:
    convert = GEOMETRY.get(node.name) or PIXELS.get(node.name) or ENDINGS.get(node.name)
    if convert is None:
        raise node.refusal("it has no counterpart")
    given = Arguments(node)
    steps = convert(given)
    given.expect_all_read()
    return steps


def python_step(nodes: Sequence[Node], refusal: Refusal) -> Step:
    """One step for the node that was refused and for all after it, since none of ours can follow a `python` step."""
    others = (leaf for node in nodes for leaf in node.leaves() if not changes_only_pixels(leaf))
    obstacle = next(others, None)
    if obstacle is None:
        return python(AlbumentationsPixels(nodes))
    if refusal.node.name in GEOMETRY or (refusal.node is obstacle and obstacle.name in PIXELS):
        raise refusal
    if not all(map(changes_only_pixels, refusal.node.leaves())):
        raise refusal.node.refusal(f"{refusal.reason}, and only what needs nothing but the image can run in Python")
    raise refusal.node.refusal(f"{refusal.reason}. Albumentations can run it if you move it after {obstacle}")
