from __future__ import annotations

from typing import Any

from ._arguments import given
from ._dataset import Dataset
from ._dataset_options import absolute
from ._inspector import Plan

SET_BY_OPENING = frozenset({"_length", "categories", "findings", "fingerprint"})


class UnopenedDataset(Dataset):
    """The dataset of a loader that was given a path. Trainers look at it, so only a real question may cost a parse."""

    def __init__(self, path: str | None, options: dict[str, Any], fingerprint: str) -> None:
        if options.get("images") is not None:
            options = {**options, "images": absolute("images", options["images"])}
        path = None if path is None else absolute("dataset", path)
        self._plan = Plan(given(kind="file", path=path, options=options, fingerprint=fingerprint))

    def __getattr__(self, name: str) -> Any:
        if name not in SET_BY_OPENING:
            raise AttributeError(f"'Dataset' object has no attribute {name!r}")
        self._open(self._plan)
        return self.__dict__[name]
