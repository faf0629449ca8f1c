"""Lets Albumentations itself run the pixel transforms that have no counterpart."""

from __future__ import annotations

import copy
import os
import random
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arguments import Arguments
from .endings import ENDINGS
from .geometry import GEOMETRY
from .nodes import NAME_KEY, Node, inherits
from .pixels import PIXELS, cuts_masks


class AlbumentationsPixels:
    """A function for a `python` step."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._transforms = copy.deepcopy([runnable(node) for node in nodes])

    def __call__(self, image: NDArray[np.uint8], rng: np.random.Generator) -> NDArray[np.uint8]:
        plain = random.Random(int(rng.integers(2**63)))
        # A transform holds its generators and its last draws, and calls come from several threads.
        for transform in copy.deepcopy(self._transforms):
            transform.set_random_state(rng, plain)
            image = transform(image=image)["image"]
        return image


def changes_only_pixels(leaf: Node) -> bool:
    """From uint8 RGB to uint8 RGB, with no other input."""
    if leaf.name in GEOMETRY or leaf.name in ENDINGS or leaf.name == "FromFloat":
        return False
    if leaf.name == "CoarseDropout":
        return not cuts_masks(Arguments(leaf))
    if leaf.name in PIXELS:
        return bool(leaf.arguments.get("num_output_channels", 3) == 3)
    transform = runnable(leaf)
    if leaf.name == "Lambda":
        return all(fn.__name__ == "noop" for target, fn in transform.custom_apply_fns.items() if target != "image")
    needs_more = set(getattr(transform, "targets_as_params", ())) - {"image"} or hasattr(transform, "metadata_key")
    return inherits(transform, "ImageOnlyTransform") and not needs_more


def runnable(node: Node) -> Any:
    if node.name == "Compose":
        # Its own checks would ask for the boxes and labels.
        transform = albumentations_for(node).Sequential([runnable(child) for child in node.children or ()], p=node.p)
    else:
        transform = restored(node) if isinstance(node.source, Mapping) else node.source
    if inherits(transform, "BasicTransform", "BaseCompose") and not hasattr(transform, "set_random_state"):
        raise node.refusal("it has no counterpart, and this release of Albumentations cannot seed it; install 2.0")
    return transform


def restored(node: Node) -> Any:
    library = albumentations_for(node)
    saved = {**node.arguments, NAME_KEY: node.name, "p": node.chance}
    saved.pop("always_apply", None)
    children = None if node.children is None else [runnable(child) for child in node.children]
    try:
        if children is None:
            transform = library.from_dict({"transform": saved})
        else:
            transform = getattr(library, saved.pop(NAME_KEY))(transforms=children, **saved)
    except Exception as cause:
        reason = f"it has no counterpart, and Albumentations {library.__version__} cannot load it ({cause!r})"
        raise node.refusal(f"{reason}; pass the Compose itself") from cause
    # Some classes save what they derive from their arguments, and derive it again.
    unknown = [name for name in getattr(transform, "invalid_args", ()) if not hasattr(transform, name)]
    if ignored := [name for name in unknown if saved.get(name) is not None]:
        reason = f"it must run in Albumentations {library.__version__}, which would ignore {', '.join(ignored)}"
        raise node.refusal(f"{reason}; use that release's arguments")
    return transform


def albumentations_for(node: Node) -> Any:
    # Its import would otherwise ask the network for a newer release.
    os.environ.setdefault("NO_ALBUMENTATIONS_UPDATE", "1")
    try:
        import albumentations
    except ImportError as cause:
        way_out = "if it changes only pixels and comes after all moves, install albumentations to run it"
        raise node.refusal(f"it has no counterpart; {way_out}") from cause
    return albumentations
