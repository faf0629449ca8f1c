from __future__ import annotations

from typing import Any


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
    error = MasklineError(fields["code"], fields["reason"], fields.get("kind", "run"))
    error.stage, error.file = fields.get("stage"), fields.get("file")
    error.image_id, error.annotation_id = fields.get("imageId"), fields.get("annotationId")
    error.expected, error.actual = fields.get("expected"), fields.get("actual")
    error.node_stack = fields.get("stack")
    if "cause" in fields:
        error.__cause__ = error_from_node(fields["cause"])
    return error


def bad_option(name: str, expected: str, actual: object) -> MasklineError:
    error = MasklineError("BAD_OPTION", f"{name} must be {expected}, but is {actual!r}")
    error.expected, error.actual = expected, actual
    return error
