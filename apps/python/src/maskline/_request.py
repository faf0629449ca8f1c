"""Turns a loader's arguments into the parts of the request that opens it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ._arguments import NAME, PATH, Kind, Path, checked, given, json_object, optional, with_camel_keys
from ._dataset import Dataset
from ._errors import MasklineError, describe
from ._python_step import USE, Steps, uses

PIPELINE_HEADER = {"format": "maskline-pipeline", "version": 1}


def data_request(
    dataset: Dataset | Path | None,
    *,
    images: Path | None,
    format: str | None,
    split: str | None,
    data_options: Mapping[str, Any] | None,
    on_error: str | None,
) -> dict[str, Any]:
    named = given(
        images=optional("images", images, PATH),
        format=optional("format", format, NAME),
        split=optional("split", split, NAME),
    )
    others = with_camel_keys(json_object("data_options", data_options))
    if isinstance(dataset, Dataset):
        if refused := ", ".join([*named, "data_options"] if others else named):
            raise MasklineError("BAD_OPTION", f"a Dataset takes its options when it is made; leave out {refused}")
        source = dataset._describe()
    else:
        source = optional("dataset", dataset, Kind("a path or a maskline.Dataset", PATH.fits))
    return given(dataset=source, dataOptions=others | named | given(onError=on_error))


def pipeline_request(
    *,
    recipe: str | None,
    pipeline: Path | Mapping[str, Any] | None,
    steps: Steps | None,
    options: Mapping[str, Any] | None,
    collate: Mapping[str, Any] | None,
    masks: str | None,
) -> tuple[dict[str, Any], dict[str, Any]]:
    """What names the pipeline, and what the Node loader is told about it."""
    choice = given(recipe=optional("recipe", recipe, NAME), pipeline=_read_pipeline(pipeline))
    settings = json_object("options", options)
    output = _read_collate(collate, masks)
    if steps is not None:
        if choice:
            raise MasklineError("BAD_OPTION", f"give transforms or a {next(iter(choice))}, not both")
        if settings:
            raise MasklineError("BAD_OPTION", "options are a recipe's; with transforms, give them to a step or collate")
        train = json_object("transforms", {"train": list(steps.in_node.values())})
        return {"pipeline": {**PIPELINE_HEADER, **train, "collate": output}}, {}
    if "hooks" in output:
        raise MasklineError("BAD_OPTION", "collate takes hooks only with transforms; a recipe or pipeline has its own")
    # A module's options are its own, and may well be in snake case.
    return choice, {"options": settings if "pipeline" in choice else with_camel_keys(settings), "collate": output}


def wording(choice: dict[str, Any], steps: Steps | None, **arguments: Any) -> dict[str, Any]:
    """What Node needs to name steps and options as the user wrote them."""
    typed = [key for name, options in arguments.items() for key in json_object(name, options)]
    pipeline = choice.get("pipeline")
    # As data, a pipeline names the user's modules as `specifier#export`.
    has_modules = isinstance(pipeline, str) or "#" in repr(pipeline)
    return given(
        typedKeys=typed, isRecipe=pipeline is None, hasModules=has_modules, stepPositions=steps and list(steps.in_node)
    )


def _read_pipeline(pipeline: object) -> Any:
    if isinstance(pipeline, Mapping) and pipeline.keys() & {"format", "train", "eval"}:
        if uses(pipeline, USE):
            raise MasklineError("BAD_PIPELINE", "a pipeline is JSON, and cannot hold T.python; use transforms")
        return json_object("pipeline", pipeline)
    return optional("pipeline", pipeline, Kind('a path, or a dict with "format", "version" and "train"', PATH.fits))


def _read_collate(collate: object, masks: object) -> dict[str, Any]:
    output = given(**with_camel_keys(json_object("collate", collate)))
    if masks is not None:
        masks = checked("masks", masks, NAME)
        if output.setdefault("masks", masks) != masks:
            reason = f"masks is {masks!r}, but collate has {describe(output['masks'])} for it; give one of them"
            raise MasklineError("BAD_OPTION", reason)
    return output
