from __future__ import annotations

import reprlib
from typing import Any

LONGEST_VALUE = 80
LONGEST_MESSAGE = 1600


class MasklineError(Exception):
    """Any failure of a loader, on either side. Test `code`, which is stable.

    `kind` says whose fault it is: "data", "usage" for a wrong option or call, or "run".
    """

    def __init__(self, code: str, message: str, kind: str = "usage") -> None:
        super().__init__(code, message, kind)
        self.code = code
        self.message = message
        self.kind = kind
        self.stage: str | None = None
        self.file: str | None = None
        self.image_id: int | str | None = None
        self.annotation_id: int | str | None = None
        self.expected: Any = None
        self.actual: Any = None
        self.node_stack: str | None = None

    def __str__(self) -> str:
        place = {"file": self.file, "image": self.image_id, "annotation": self.annotation_id}
        named = ", ".join(f"{name} {value!r}" for name, value in place.items() if value is not None)
        stage = f"{self.stage}: " if self.stage else ""
        return f"[{self.code}] {stage}{self.message}" + (f" ({named})" if named else "")


def error_from_node(fields: dict[str, Any]) -> MasklineError:
    reason, half = fields["reason"], LONGEST_MESSAGE // 2
    # It may quote an option of any size, which `actual` still holds. Causes come first, and advice last.
    if len(reason) > LONGEST_MESSAGE:
        reason = f"{reason[:half]} ... {reason[-half:]}"
    error = MasklineError(fields["code"], reason, fields.get("kind", "run"))
    error.stage, error.file = fields.get("stage"), fields.get("file")
    error.image_id, error.annotation_id = fields.get("imageId"), fields.get("annotationId")
    error.expected, error.actual = fields.get("expected"), fields.get("actual")
    error.node_stack = fields.get("stack")
    if "cause" in fields:
        error.__cause__ = error_from_node(fields["cause"])
    return error


def bad_option(name: str, expected: str, actual: object) -> MasklineError:
    error = MasklineError("BAD_OPTION", f"{name} must be {expected}, but is {describe(actual)}")
    error.expected, error.actual = expected, actual
    return error


def describe(value: object) -> str:
    """Short, whatever the value holds."""
    kind = type(value).__name__
    shape = getattr(value, "shape", None)
    if isinstance(shape, tuple) and shape:
        return f"of type {kind} and shape {list(shape)}"
    if isinstance(value, str | bytes | dict | list | tuple | set):
        text = repr(value[: LONGEST_VALUE + 1]) if isinstance(value, str | bytes) else reprlib.repr(value)
        return text if len(text) <= LONGEST_VALUE else f"a {kind} of length {len(value)}"
    text = repr(value)
    return text if len(text) <= LONGEST_VALUE and not text.startswith("<") else f"of type {kind}"
