"""Turns a reply from Node into a batch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ._batch import Batch, BatchFormat, Id
from ._batch_data import snake_case
from ._wire import Arrays

if TYPE_CHECKING:
    from ._device import Upload, Uploader


@dataclass(frozen=True)
class Delivery:
    """A batch that was read ahead, and may still be on its way to the device."""

    header: dict[str, Any]
    is_crowd: list[int]
    is_stuff: list[int]
    labels: list[int]
    tensors: Arrays | Upload

    def to_batch(self, categories: Sequence[dict[str, Any]], category_ids: Sequence[Id]) -> Batch:
        header = self.header
        tensors: dict[str, Any]
        batch_format = _read_format(header["format"])
        if isinstance(self.tensors, dict):
            tensors = dict(self.tensors)
        else:
            tensors, batch_format = self.tensors.finish(batch_format, header.get("unfinished", {}))
        extra = {name: tensors.pop(name) for name in header["extra"]}
        return Batch(
            **{snake_case(name): tensor for name, tensor in tensors.items()},
            extra=extra,
            image_ids=header["imageIds"],
            annotation_ids=header["annotationIds"],
            files=header.get("files", []),
            fields=header.get("fields", {}),
            image_fields=header.get("imageFields", {}),
            negative_labels=header.get("negativeLabels"),
            not_exhaustive_labels=header.get("notExhaustiveLabels"),
            format=batch_format,
            epoch=header["epoch"],
            step=header["step"],
            _is_crowd=self.is_crowd,
            _is_stuff=self.is_stuff,
            _label_list=self.labels,
            _category_ids=category_ids,
            _categories=categories,
        )


def receive(uploader: Uploader | None, header: dict[str, Any], arrays: Arrays) -> Delivery:
    is_stuff = arrays["stuff"].tolist() if "stuff" in arrays and "stuff" not in header["extra"] else []
    is_crowd, labels = arrays["crowd"].tolist(), arrays["labels"].tolist()
    return Delivery(header, is_crowd, is_stuff, labels, uploader.start(arrays) if uploader else arrays)


def _read_format(fields: dict[str, Any]) -> BatchFormat:
    normalization = fields.get("normalization")
    return BatchFormat(
        canvas=(fields["canvas"]["height"], fields["canvas"]["width"]),
        layout=fields["layout"],
        order=normalization["order"] if normalization else "rgb",
        boxes=fields["boxes"],
        labels=fields["labels"],
        mask_stride=fields["maskStride"],
        mean=tuple(normalization["mean"]) if normalization else None,
        std=tuple(normalization["std"]) if normalization else None,
        normalized=fields["normalized"],
        ignore_label=fields.get("ignoreLabel"),
    )
