"""Turns a loader's arguments into the parts of the request that opens it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, Protocol, runtime_checkable

from ._arguments import NAME, PATH, Kind, checked, given, json_object, optional, with_camel_keys
from ._errors import MasklineError, bad_option, describe

Path = str | os.PathLike[str]
Step = Mapping[str, Any]

PIPELINE_HEADER = {"format": "maskline-pipeline", "version": 1}


@runtime_checkable
class Dataset(Protocol):
    def _describe(self) -> Any: ...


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
        for name in [*named, *(["data_options"] if others else [])]:
            raise MasklineError("BAD_OPTION", f"a Dataset is already open; give {name} where you open it, not here")
        source = dataset._describe()
    else:
        source = optional("dataset", dataset, Kind("a path or a maskline.Dataset", PATH.fits))
    return given(dataset=source, dataOptions=others | named | given(onError=on_error))


def pipeline_request(
    *,
    recipe: str | None,
    pipeline: Path | Mapping[str, Any] | None,
    steps: list[Step] | None,
    options: Mapping[str, Any] | None,
    collate: Mapping[str, Any] | None,
    masks: str | None,
) -> tuple[dict[str, Any], dict[str, Any]]:
    """What names the pipeline, and what the Node loader is told about it."""
    choice = given(recipe=optional("recipe", recipe, NAME), pipeline=_read_pipeline(pipeline))
    settings = json_object("options", options)
    output = _read_collate(collate, masks)
    if steps is not None:
        for name in choice:
            raise MasklineError("BAD_OPTION", f"give transforms or a {name}, not both")
        if settings:
            raise MasklineError("BAD_OPTION", "options are a recipe's; with transforms, give them to a step or collate")
        train = json_object("transforms", {"train": steps})
        return {"pipeline": {**PIPELINE_HEADER, **train, "collate": output}}, {}
    if "hooks" in output:
        raise MasklineError("BAD_OPTION", "collate takes hooks only with transforms; a recipe or pipeline has its own")
    # A module's options are its own, and may well be in snake case.
    return choice, {"options": settings if "pipeline" in choice else with_camel_keys(settings), "collate": output}


def read_steps(transforms: object) -> list[Step]:
    expected = "a list of steps, such as [T.flip(), T.resize(size=320)]"
    if not isinstance(transforms, list | tuple):
        raise bad_option("transforms", expected, transforms)
    for index, step in enumerate(transforms):
        if not isinstance(step, Mapping) or "use" not in step:
            reason = f"transforms must be {expected}, but transforms[{index}] is {describe(step)}"
            advice = "; call it if it is one of maskline.transforms, or else wrap it in T.python" * callable(step)
            raise MasklineError("BAD_OPTION", reason + advice)
    return [dict(step) for step in transforms]


def may_import(pipeline: object) -> bool:
    """Whether a pipeline may load the user's modules. As data, it names them as `specifier#export`."""
    return isinstance(pipeline, str) or "#" in repr(pipeline)


def _read_pipeline(pipeline: object) -> Any:
    if isinstance(pipeline, Mapping) and pipeline.keys() & {"format", "train", "eval"}:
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
