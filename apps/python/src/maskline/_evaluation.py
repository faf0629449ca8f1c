"""Has Node score results against a dataset."""

from __future__ import annotations

import json
import pathlib
import tempfile
from collections.abc import Mapping, Sequence
from typing import Any

from ._arguments import json_object, with_camel_keys
from ._dataset import Dataset
from ._errors import MasklineError
from ._log import warn


def score(dataset: Dataset, entries: Sequence[Mapping[str, Any]], **options: Any) -> dict[str, Any]:
    """An option that is None has Node's default."""
    sent: dict[str, Any] = {}
    for name, value in options.items():
        if value is not None:
            sent |= with_camel_keys(json_object(name, {name: value}))
    with tempfile.TemporaryDirectory(prefix="maskline-results-") as folder:
        file = pathlib.Path(folder, "results.json")
        file.write_text(json.dumps(entries), encoding="utf-8")
        try:
            reply, _ = dataset._plan.ask("evaluate", results=str(file), options=sent)
        except MasklineError as error:
            if error.file == str(file):
                error.file = None
            raise
    for finding in reply["findings"]:
        warn("{code} ({count})".format_map(finding), "{message}. {advice}".format_map(finding))
    return {**reply["figures"], "findings": reply["findings"]}
