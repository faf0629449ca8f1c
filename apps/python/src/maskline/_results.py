"""Collects a model's predictions as COCO results. Node does all of the geometry."""

from __future__ import annotations

import json
import os
import pathlib
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._batch import Batch
from ._batch_data import Boxes, Labels
from ._errors import MasklineError
from ._loader import Loader, Path

Entries = list[dict[str, Any]]


class CocoResults:
    """Maps predictions back to their source images, with the dataset's own image and category ids.

    Add batches while the loader is open.
    """

    def __init__(self, loader: Loader) -> None:
        self._loader = loader
        self.entries: Entries = []
        """This rank's results so far."""

    def add(
        self,
        batch: Batch,
        predictions: Sequence[Mapping[str, Any]],
        *,
        boxes: Boxes | None = None,
        labels: Labels | None = None,
        masks_over: Literal["canvas", "image", "box"] = "canvas",
        mask_stride: int = 1,
        mask_threshold: float = 0.5,
        keypoint_mirror: Sequence[int] | None = None,
    ) -> None:
        """Takes one mapping of arrays or tensors for each image. If any is refused, none is added.

        Each has `boxes` [N,4], `scores` [N] and `labels` [N], in the batch's formats unless `boxes` and `labels` name
        others. It may have `keypoints` [N,K,3], and `masks` [N,H,W] or [N,1,H,W], which are probabilities if they
        are floats. `masks_over` says what a mask covers: the canvas, the image without padding, or its own box.
        """
        if isinstance(predictions, Mapping) or len(predictions) != len(batch):
            raise MasklineError("BAD_PREDICTION", f"predictions must be a list of {len(batch)}, one for each image")
        options = {
            "boxes": boxes or batch.format.boxes,
            "labels": labels or batch.format.labels,
            "maskThreshold": mask_threshold,
            **({} if keypoint_mirror is None else {"keypointMirror": keypoint_mirror}),
        }
        added: Entries = []
        for image, prediction in enumerate(predictions):
            request = {**_geometry(batch, image), **_lists(prediction, batch.image_ids[image]), "options": options}
            masks = None
            if prediction.get("masks") is not None:
                masks = _to_numpy(prediction["masks"])
                masks = masks.astype(np.float32, copy=False) if masks.dtype.kind == "f" else (masks != 0).view(np.uint8)
                grid = {"over": masks_over, "stride": mask_stride}
                request["masks"] = {"type": masks.dtype.name, "dims": masks.shape, **grid}
            added += self._loader._connection.call("mapBack", request, masks)["results"]
        self.entries += added

    def add_torchvision(
        self,
        batch: Batch,
        outputs: Sequence[Mapping[str, Any]],
        *,
        labels: Labels = "from-one",
        mask_threshold: float = 0.5,
    ) -> None:
        """Takes what a torchvision detector returned for `batch.to_torchvision(labels=labels)`."""
        if labels == "from-one":
            # RetinaNet and FCOS also score the background's label.
            outputs = [_without_background(output) for output in outputs]
        self.add(batch, outputs, boxes="xyxy", labels=labels, masks_over="image", mask_threshold=mask_threshold)

    def add_detr(self, batch: Batch, outputs: Any, *, labels: Labels | None = None) -> None:
        """Takes what Hugging Face's DETR returned for `batch.to_detr(labels=labels)`: a box for each query."""
        # The last class is "no object".
        scores, classes = outputs.logits.float().softmax(-1)[..., :-1].max(-1)
        predictions = [
            {"boxes": outputs.pred_boxes[image], "scores": scores[image], "labels": classes[image]}
            for image in range(len(scores))
        ]
        self.add(batch, predictions, boxes="relative-cxcywh", labels=labels)

    def write(self, path: Path, *, gather: Callable[[Entries], Sequence[Entries]] | None = None) -> Entries:
        """Merges the results of all ranks, and returns them. Every rank must call this; rank 0 writes the file.

        `gather` gives each rank the lists of all ranks, as mpi4py's `allgather` does. Default: torch.distributed.
        """
        if self._loader.world_size == 1:
            gather = _gather_alone
        gather = gather or self._gather_with_torch
        merged = [entry for entries in gather(self.entries) for entry in entries]
        try:
            if self._loader.rank == 0:
                _write_atomically(pathlib.Path(path), json.dumps(merged))
        finally:
            # No rank goes on before the file is there.
            gather([])
        return merged

    def _gather_with_torch(self, entries: Entries) -> Sequence[Entries]:
        distributed: Any = sys.modules.get("torch.distributed")
        ranks = self._loader.world_size
        if not (distributed and distributed.is_initialized() and distributed.get_world_size() == ranks):
            reason = f"results lie on {ranks} ranks; call torch.distributed.init_process_group first, or give gather"
            raise MasklineError("CANNOT_MERGE", reason)
        gathered: list[Entries] = [[] for _ in range(ranks)]
        distributed.all_gather_object(gathered, entries)
        return gathered


def _gather_alone(entries: Entries) -> Sequence[Entries]:
    return [entries]


def _geometry(batch: Batch, image: int) -> dict[str, Any]:
    height, width = batch.format.canvas
    return {
        "imageId": json.dumps(batch.image_ids[image]),
        "canvas": {"height": height, "width": width},
        "size": batch.sizes[image],
        "sourceSize": batch.source_sizes[image],
        "toCanvas": batch.to_canvas[image].reshape(-1),
    }


def _lists(prediction: Mapping[str, Any], image_id: int | str) -> dict[str, NDArray[Any]]:
    lists = {}
    for name in ("boxes", "scores", "labels", *(["keypoints"] if prediction.get("keypoints") is not None else [])):
        values = _to_numpy(prediction[name]) if name in prediction else None
        if values is None or values.dtype.kind not in "fiu" or not np.isfinite(values).all():
            error = MasklineError("BAD_PREDICTION", f"a prediction must have {name}, all finite numbers")
            error.image_id = image_id
            raise error
        lists[name] = values.reshape(-1)
    return lists


def _to_numpy(values: Any) -> NDArray[Any]:
    if hasattr(values, "detach"):
        # NumPy has no bfloat16.
        values = values.detach().cpu()
        values = values.float() if values.is_floating_point() and values.element_size() < 4 else values
        values = values.numpy()
    return np.asarray(values)


def _without_background(output: Mapping[str, Any]) -> Mapping[str, Any]:
    kept = output["labels"] != 0
    return output if kept.all() else {name: values[kept] for name, values in output.items()}


def _write_atomically(path: pathlib.Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = pathlib.Path(folder, path.name)
        draft.write_text(text, encoding="utf-8")
        os.replace(draft, path)
