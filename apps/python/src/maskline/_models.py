from __future__ import annotations

from typing import Any, TypeVar

from ._errors import bad_option

Model = TypeVar("Model")


def disable_resize(model: Model) -> Model:
    """Stops a torchvision detector from resizing its input, in training and evaluation. Returns the same model.

    It still normalises and pads. Call this before wrapping the model in DistributedDataParallel.
    """
    transform: Any = getattr(model, "transform", None)
    if not hasattr(transform, "resize"):
        raise bad_option("the model", "one of torchvision's detectors, not yet wrapped", type(model).__name__)
    transform.resize = _unchanged
    return model


def _unchanged(image: Any, target: Any = None) -> tuple[Any, Any]:
    return image, target
