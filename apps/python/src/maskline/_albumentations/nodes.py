"""One tree for a live pipeline and for a saved one."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._errors import MasklineError, bad_option, describe
from .._log import warn

NAME_KEY = "__class_fullname__"
DEEPEST = 32
SOURCES = "a Compose, the dict from A.to_dict, or the path of a file from A.save"


class Refusal(MasklineError):
    """The pipeline is sound, but would not do the same here."""

    node: Node
    reason: str


@dataclass(frozen=True)
class Node:
    name: str
    place: str
    p: float
    arguments: Mapping[str, Any]
    children: tuple[Node, ...] | None
    """None unless it is a container."""
    source: Any
    """The live transform, or its saved dict."""
    version: tuple[int, ...] = (2,)
    """Of the release that saved it."""

    def __post_init__(self) -> None:
        if self.name == "Compose" and self.p < 1 and any(leaf.arguments.get("always_apply") for leaf in self.leaves()):
            raise self.refusal("always_apply in a Compose with p below 1 has no counterpart; move that transform out")

    def __str__(self) -> str:
        return f"{self.name} at {self.place}" if self.place else self.name

    @property
    def chance(self) -> float:
        # Before 1.4, a Sequential took no notice of its p.
        always = self.arguments.get("always_apply") or (self.name == "Sequential" and self.version < (1, 4))
        return 1 if always else self.p

    def leaves(self) -> Iterator[Node]:
        """The transforms in it that can run."""
        if self.children is None:
            yield self
        for child in self.children or ():
            if child.chance > 0:
                yield from child.leaves()

    def refusal(self, reason: str) -> Refusal:
        error = Refusal("UNSUPPORTED_TRANSFORM", f"from_albumentations: {self}: {reason}")
        error.node, error.reason = self, reason
        return error

    def differs(self, how: str) -> None:
        warn("APPROXIMATED", f"from_albumentations: {self}: {how}")


def read_tree(source: object) -> Node:
    if isinstance(source, str | os.PathLike):
        source = read_file(Path(source))
    if isinstance(source, Mapping):
        version = tuple(map(int, re.findall(r"\d+", str(source.get("__version__", "")))[:2]))
        return saved_node(source.get("transform", source), "", version or (2,))
    if not inherits(source, "BaseCompose", "BasicTransform"):
        raise bad_option("from_albumentations: the pipeline", SOURCES, source)
    return live_node(source, "")


def read_file(path: Path) -> Mapping[str, Any]:
    is_yaml = path.suffix.lower() in (".yaml", ".yml")
    try:
        if is_yaml:
            import yaml  # type: ignore[import-untyped, unused-ignore]

        saved = (yaml.safe_load if is_yaml else json.loads)(path.read_bytes())
    except Exception as cause:
        advice = "; pip install pyyaml" if isinstance(cause, ImportError) else ""
        reason = f"cannot read {path} as {'YAML' if is_yaml else 'JSON'}: {cause}{advice}"
        raise MasklineError("BAD_OPTION", f"from_albumentations: {reason}") from cause
    if not isinstance(saved, Mapping):
        raise bad_option(f"from_albumentations: the content of {path}", "what A.save writes", saved)
    return saved


def inherits(value: object, *names: str) -> bool:
    """By name, so that Albumentations need not be imported."""
    return any(kind.__name__ in names and is_theirs(kind.__module__) for kind in type(value).__mro__)


def is_theirs(dotted: str) -> bool:
    return dotted.partition(".")[0] == "albumentations"


def short_name(dotted: str) -> str:
    """A user's class keeps its module, so it is never taken for the built-in of the same name."""
    return dotted.rpartition(".")[2] if is_theirs(dotted) else dotted


def child_place(place: str, index: int) -> str:
    if place.count(".") >= DEEPEST:
        raise MasklineError("BAD_OPTION", f"from_albumentations: containers are nested more than {DEEPEST} deep")
    return f"{place}.transforms[{index}]".lstrip(".")


def saved_node(saved: object, place: str, version: tuple[int, ...]) -> Node:
    where = f"from_albumentations: {place or 'the pipeline'}"
    if not isinstance(saved, Mapping) or not isinstance(saved.get(NAME_KEY), str):
        raise bad_option(where, f"a saved transform, with {NAME_KEY}", saved)
    arguments = dict(saved)
    name = short_name(arguments.pop(NAME_KEY))
    # A Lambda is saved as its name alone.
    p = arguments.pop("p", 1 if name in ("Compose", "Lambda") else None)
    if not isinstance(p, int | float) or not 0 <= p <= 1:
        raise bad_option(f"{where}: p of {name}", "a number from 0 to 1", p)
    inner = arguments.pop("transforms", None)
    if inner is None and name not in ("Compose", "Sequential", "OneOf"):
        return Node(name, place, p, arguments, None, saved, version)
    if not isinstance(inner, list | tuple):
        raise MasklineError("BAD_OPTION", f"{where}: {name} needs a list of transforms, but has {describe(inner)}")
    children = tuple(saved_node(one, child_place(place, index), version) for index, one in enumerate(inner))
    return Node(name, place, p, arguments, children, saved, version)


def live_node(transform: Any, place: str) -> Node:
    """Saves one transform at a time, since a Lambda or a user's class can make the whole refuse to be saved."""
    name = short_name(f"{type(transform).__module__}.{type(transform).__name__}")
    if inherits(transform, "BaseCompose"):
        children = tuple(live_node(one, child_place(place, index)) for index, one in enumerate(transform.transforms))
        return Node(name, place, transform.p, compose_arguments(transform), children, transform)
    arguments: Mapping[str, Any] = {}
    if "." not in name and name != "Lambda":
        # Those that read further images cannot be saved, and have no counterpart either.
        with suppress(NotImplementedError):
            arguments = saved_node(transform.to_dict()["transform"], place, (2,)).arguments
    return Node(name, place, getattr(transform, "p", 1), arguments, None, transform)


def compose_arguments(compose: Any) -> dict[str, Any]:
    if not inherits(compose, "Compose"):
        return {}
    params = {kind: vars(processor.params) for kind, processor in compose.processors.items()}
    return {
        "bbox_params": params.get("bboxes"),
        "keypoint_params": params.get("keypoints"),
        "additional_targets": compose.additional_targets,
        "seed": getattr(compose, "seed", None),
    }
