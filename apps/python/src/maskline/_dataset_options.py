"""A Dataset's keywords, as the options that Node takes and checks."""

from __future__ import annotations

import difflib
import os
from collections.abc import Iterable, Mapping
from typing import Any

from ._arguments import PATH, checked, given, json_object, with_camel_keys
from ._errors import MasklineError

COMMON = (
    *("exif", "white_level", "on_error", "fields", "image_fields", "keypoint_pairs"),
    *("merge_categories", "select_categories", "pin_categories", "clear_crowds", "ignore_masks"),
)
OF_FILES = (
    *COMMON,
    *("images", "format", "split", "box_format", "difficult", "allow_outside_files"),
    *("classes", "void", "maps"),
    *("tiles", "tile_overlap", "keep_empty_tiles", "tile_pool"),
)


def absolute(name: str, path: Any) -> str:
    """Not normalised, since `..` after a link does not undo it. An empty path stays, for Node to refuse."""
    text: str = checked(name, path, PATH)
    return text and os.path.join(os.getcwd(), text)


def nearest(name: object, known: Iterable[str]) -> str:
    """A question to put in a message, or nothing if no name is near."""
    near = difflib.get_close_matches(str(name).lower(), list(known), n=1)
    return f" (did you mean {near[0]!r}?)" if near else ""


def data_options(keywords: Mapping[str, Any], known: tuple[str, ...]) -> dict[str, Any]:
    options: dict[str, Any] = {}
    if keywords.get("void", 0) is None:
        # Elsewhere None asks for the default, which here would be the opposite of what it says.
        keywords = {**keywords, "void": "none"}
    for name, value in given(**keywords).items():
        if name not in known:
            reason = f"there is no keyword {name!r}{nearest(name, known)}; the data options are {', '.join(known)}"
            raise MasklineError("BAD_OPTION", reason)
        is_path = name in ("images", "maps") or (name == "classes" and PATH.fits(value))
        options |= json_object(name, {name: absolute(name, value) if is_path else value})
    return with_camel_keys(options)
