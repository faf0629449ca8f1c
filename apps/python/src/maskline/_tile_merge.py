"""Has Node join the fragments that tiles show of each object."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from typing import Any

from ._connection import Connection

Entries = list[dict[str, Any]]


def merge_tiles(entries: Entries, min_agreement: float) -> Entries:
    """A fragment is an entry with a `tile`. Any other is passed on. A list with no fragment is returned itself."""
    images = defaultdict(list)
    for entry in entries:
        if "tile" in entry:
            images[entry["image_id"]].append(entry)
    if not images:
        return entries
    merged = [entry for entry in entries if "tile" not in entry]
    # The loader's own process may have ended by now.
    with contextlib.closing(Connection(workers=0, has_pipeline_file=False, segment_count=0)) as connection:
        for image_id, fragments in images.items():
            # Ids stay here, since Node would round a large one.
            categories = list(dict.fromkeys(fragment["category_id"] for fragment in fragments))
            places = {category: place for place, category in enumerate(categories)}
            sent = [{**one, "image_id": 0, "category_id": places[one["category_id"]]} for one in fragments]
            found = connection.call("mergeTiles", {"results": sent, "minAgreement": min_agreement})["results"]
            merged += [{**one, "image_id": image_id, "category_id": categories[one["category_id"]]} for one in found]
    return merged
