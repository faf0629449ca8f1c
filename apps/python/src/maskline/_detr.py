"""Reads the class scores of the DETR family, whose heads are of two kinds."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._batch_data import Id, Labels, to_numpy
from ._errors import MasklineError, describe
from ._log import OncePerCode

HeadKind: TypeAlias = Literal["softmax", "sigmoid"]


class Head(NamedTuple):
    kind: HeadKind
    top_k: int | None = None
    """The detections to keep in an image. None keeps as many as there are queries."""


# By how the names of transformers' output classes begin, and as the models' own post-processors read them.
HEADS = {
    **dict.fromkeys(["Detr", "Yolos", "TableTransformer"], Head("softmax")),
    **dict.fromkeys(["ConditionalDetr", "DabDetr", "DeformableDetr", "Deta", "LwDetr"], Head("sigmoid", 100)),
    **dict.fromkeys(["RTDetr", "RTDetrV2", "DFine", "Deimv2", "RfDetr"], Head("sigmoid")),
}
OUTPUT_CLASS = re.compile(r"(\w+?)(?:ObjectDetection|InstanceSegmentation|Segmentation)Output")

NAME_THE_HEAD = 'pass head="softmax" if the last class is "no object", as in DETR, or head="sigmoid" as in RT-DETR'


def output_fields(outputs: Any, *names: str) -> list[NDArray[Any]]:
    """Of a dict or an object."""
    keyed = outputs if isinstance(outputs, Mapping) else {}
    found = [keyed[name] if name in keyed else getattr(outputs, name, None) for name in names]
    if any(values is None for values in found):
        raise MasklineError("BAD_PREDICTION", f"outputs must have {' and '.join(names)}, but is {describe(outputs)}")
    return [to_numpy(values) for values in found]


def sigmoid(logits: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(np.exp(-np.logaddexp(0, -logits)))


def read_outputs(outputs: Any, images: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Logits [B,Q,classes] and boxes [B,Q,4]."""
    logits, boxes = output_fields(outputs, "logits", "pred_boxes")
    if logits.ndim != 3 or 0 in logits.shape[1:] or len(logits) != images or boxes.shape != (*logits.shape[:2], 4):
        shapes = f"[{images},Q,classes] and [{images},Q,4], but are {list(logits.shape)} and {list(boxes.shape)}"
        raise MasklineError("BAD_PREDICTION", f"logits and pred_boxes must be {shapes}")
    if logits.dtype.kind not in "fiu" or np.isnan(logits).any():
        raise MasklineError("BAD_PREDICTION", "logits must all be numbers, and none NaN")
    return logits.astype(np.float32, copy=False), boxes


def known_head(outputs: Any) -> Head | None:
    named = (OUTPUT_CLASS.fullmatch(ancestor.__name__) for ancestor in type(outputs).__mro__)
    return next((HEADS[match[1]] for match in named if match and match[1] in HEADS), None)


def infer_head(logits: NDArray[Any], labels: Labels, category_ids: Sequence[Id], log: OncePerCode) -> Head:
    """For outputs of a class that says nothing."""
    width = logits.shape[-1]
    # Most queries find nothing. A sigmoid head says so with low logits, never with a high one for its last class.
    if width > 1 and np.mean((logits.argmax(-1) == width - 1) & (logits[..., -1] > 0)) > 0.5:
        return Head("softmax")
    classes = len(category_ids) + (labels == "from-one")
    if labels == "id":
        classes = max((one for one in category_ids if isinstance(one, int)), default=-1) + 1
    facts = f'the outputs have {width} classes, and labels="{labels}" needs {classes}'
    # Where the width tells nothing, softmax stays the default, unless the logits are as low as a sigmoid head's.
    if width - classes not in (0, 1) and (width < 2 or np.mean(logits.max(-1) < 0) > 0.5):
        raise MasklineError("UNKNOWN_HEAD", f"{facts}, which does not tell how to score them; {NAME_THE_HEAD}")
    head = Head("sigmoid" if width == classes else "softmax")
    log.warn("HEAD_GUESSED", f"{facts}, so they are read as a {head.kind} head's; {NAME_THE_HEAD}")
    return head


def detections(logits: NDArray[Any], boxes: NDArray[Any], head: Head) -> dict[str, NDArray[Any]]:
    """Of one image. A softmax gives each query one class; under a sigmoid, a query may be kept with several."""
    if head.kind == "sigmoid":
        best = np.argsort(-logits, axis=None, kind="stable")[: head.top_k or len(logits)]
        queries, classes = np.divmod(best, logits.shape[1])
        return {"boxes": boxes[queries], "scores": sigmoid(logits[queries, classes]), "labels": classes}
    if logits.shape[1] < 2:
        raise MasklineError("BAD_PREDICTION", 'a softmax head must have a class besides "no object", but has only one')
    weights = np.exp(logits - logits.max(1, keepdims=True))
    scores = weights[:, :-1].max(1) / weights.sum(1)
    kept = slice(None) if head.top_k is None else np.argsort(-scores, kind="stable")[: head.top_k]
    return {"boxes": boxes[kept], "scores": scores[kept], "labels": logits[kept, :-1].argmax(1)}
