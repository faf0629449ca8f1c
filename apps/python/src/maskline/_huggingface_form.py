from __future__ import annotations

import inspect
from collections.abc import Sequence
from typing import Any

from ._arguments import LABELS, optional, per_channel
from ._batch import IMAGENET_MEAN, IMAGENET_STD, Batch
from ._batch_data import Labels
from ._errors import bad_option
from ._results import CocoResults

# By `model_type`: their image processors only divide by 255.
NOT_NORMALIZED = frozenset({"rt_detr", "rt_detr_v2", "d_fine"})


class ModelForm:
    """What one of Hugging Face's models takes, and how its outputs are read."""

    def __init__(
        self,
        model: Any,
        processor: Any,
        *,
        labels: Labels | None,
        mean: Sequence[float] | None,
        std: Sequence[float] | None,
    ) -> None:
        # PEFT's wrappers take any keyword.
        model = model.get_base_model() if hasattr(model, "get_base_model") else model
        parameters = inspect.signature(model.forward).parameters
        if "pixel_values" not in parameters or not parameters.keys() & {"labels", "mask_labels"}:
            raise bad_option("the model", "a detector of the DETR family, or Mask2Former", type(model).__name__)
        self._segments = "mask_labels" in parameters
        self._takes_pixel_mask = "pixel_mask" in parameters
        self._labels: Labels | None = optional("labels", labels, LABELS)
        own_mean, own_std = _statistics(model, processor)
        self._mean = per_channel("mean", own_mean if mean is None else mean)
        self._std = per_channel("std", own_std if std is None else std)

    def inputs(self, batch: Batch) -> dict[str, Any]:
        convert = batch.to_mask2former if self._segments else batch.to_detr
        inputs = convert(labels=self._labels, mean=self._mean, std=self._std)
        if not self._takes_pixel_mask:
            del inputs["pixel_mask"]
        return inputs

    def add_outputs(self, results: CocoResults, batch: Batch, outputs: Any) -> None:
        add = results.add_mask2former if self._segments else results.add_detr
        add(batch, outputs, labels=self._labels)


def _statistics(model: Any, processor: Any) -> tuple[Sequence[float], Sequence[float]]:
    if hasattr(processor, "do_normalize"):
        if processor.do_normalize:
            return processor.image_mean, processor.image_std
    elif getattr(getattr(model, "config", None), "model_type", None) not in NOT_NORMALIZED:
        return IMAGENET_MEAN, IMAGENET_STD
    return (0, 0, 0), (1, 1, 1)
