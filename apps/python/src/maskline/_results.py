"""Collects a model's predictions as COCO results. Node does all of the geometry."""

from __future__ import annotations

import json
import os
import pathlib
import tempfile
from collections.abc import Callable, Mapping, Sequence, Sized
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._arguments import (
    FLAG,
    LABELS,
    NAME,
    NUMBER,
    PATH,
    SHARE,
    Path,
    checked,
    given,
    one_of,
    optional,
    optional_integer,
    with_camel_keys,
)
from ._batch import Batch
from ._batch_data import Boxes, Labels, to_numpy
from ._detr import Head, HeadKind, detections, infer_head, known_head, read_outputs
from ._errors import MasklineError, bad_option, describe
from ._evaluation import score
from ._loader import Loader
from ._log import OncePerCode
from ._mask2former import instances, read_queries
from ._ranks import torch_distributed
from ._tile_merge import Entries, merge_tiles

Gather = Callable[[Entries], Sequence[Entries]]


class CocoResults:
    """Maps predictions back to their source images, with the dataset's own image and category ids.

    Add batches while the loader is open. What the tiles of a tiled dataset show of one object becomes one result,
    if the parts have an IoU of at least `min_agreement` in the strip that their tiles share.
    """

    def __init__(self, loader: Loader, *, min_agreement: float = 0.5) -> None:
        if not hasattr(loader, "_connection"):
            raise bad_option("loader", "a maskline.Loader", loader)
        self._loader = loader
        self._min_agreement = checked("min_agreement", min_agreement, SHARE)
        self._unmerged: Entries = []
        self._merged: Entries | None = None
        self.dropped = 0
        """This rank's detections that were left out, since their boxes have no area on the image."""
        self._log = OncePerCode()
        # For each epoch and step that was added, the loader's loop at that time.
        self._added: dict[int, dict[int, object]] = {}
        self._inferred_head: Head | None = None

    @property
    def entries(self) -> Entries:
        """This rank's results so far. Its tiles are merged when this is read, and those of all ranks by `write`."""
        if self._merged is None:
            self._merged = merge_tiles(self._unmerged, self._min_agreement)
        return self._merged

    @entries.setter
    def entries(self, entries: Entries) -> None:
        self._unmerged, self._merged = entries, None

    def reset(self) -> None:
        """Forgets all results, for the next validation."""
        self.entries, self.dropped = [], 0
        self._log = OncePerCode()
        self._inferred_head = None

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
        `rotated_boxes` [N,5] in canvas pixels may stand beside `boxes` or for them, and give each a `rotated_box`.
        """
        _expect_one_each(batch, "predictions", predictions)
        options = given(
            boxes=optional("boxes", boxes, NAME) or batch.format.boxes,
            labels=optional("labels", labels, LABELS) or batch.format.labels,
            maskThreshold=checked("mask_threshold", mask_threshold, NUMBER),
            keypointMirror=None if keypoint_mirror is None else _indices("keypoint_mirror", keypoint_mirror),
        )
        grid = given(
            over=optional("masks_over", masks_over, one_of("canvas", "image", "box")),
            stride=optional("mask_stride", mask_stride, NUMBER),
        )
        added: Entries = []
        offered = 0
        for image, prediction in enumerate(predictions):
            image_id = batch.image_ids[image]
            request = {**_geometry(batch, image), **_lists(prediction, image_id), "options": options}
            offered += len(request["scores"])
            masks = None if prediction.get("masks") is None else _masks(prediction["masks"], image_id)
            if masks is not None:
                request["masks"] = {"type": masks.dtype.name, "dims": masks.shape, **grid}
            added += self._loader._connection.call("mapBack", request, masks)["results"]
        self._notice_second_pass(batch)
        self._unmerged += added
        self._merged = None
        self.dropped += offered - len(added)

    def add_torchvision(
        self,
        batch: Batch,
        outputs: Sequence[Mapping[str, Any]],
        *,
        labels: Labels = "from-one",
        mask_threshold: float = 0.5,
    ) -> None:
        """Takes what a torchvision detector returned for `batch.to_torchvision(labels=labels)`."""
        _expect_one_each(batch, "outputs", outputs)
        if optional("labels", labels, LABELS) == "from-one":
            # RetinaNet and FCOS also score the background's label.
            outputs = [_without_background(output) for output in outputs]
        self.add(batch, outputs, boxes="xyxy", labels=labels, masks_over="image", mask_threshold=mask_threshold)

    def add_detr(
        self,
        batch: Batch,
        outputs: Any,
        *,
        labels: Labels | None = None,
        head: HeadKind | None = None,
        top_k: int | None = None,
    ) -> None:
        """Takes the `logits` and `pred_boxes` that a model of the DETR family gave for `batch.to_detr(labels=labels)`.

        A "softmax" `head` ends in a class for "no object"; a "sigmoid" one scores each class alone. `top_k` is the
        number of detections kept in an image. For Hugging Face's models, both default to their post-processors'.
        """
        _expect_batch(batch)
        labels = optional("labels", labels, LABELS) or batch.format.labels
        head = optional("head", head, one_of("softmax", "sigmoid"))
        logits, boxes = read_outputs(outputs, len(batch))
        chosen = known_head(outputs)
        if head and not (chosen and chosen.kind == head):
            chosen = Head(head)
        if chosen is None:
            # Once, so that all batches are read alike.
            chosen = self._inferred_head or infer_head(logits, labels, batch._category_ids, self._log)
            self._inferred_head = chosen
        chosen = Head(chosen.kind, optional_integer("top_k", top_k, 1, 2**31) or chosen.top_k)
        predictions: list[Mapping[str, Any]] = [detections(*one, chosen) for one in zip(logits, boxes, strict=True)]
        if labels == "from-one":
            predictions = [_without_background(prediction) for prediction in predictions]
        self.add(batch, predictions, boxes="relative-cxcywh", labels=labels)

    def add_mask2former(
        self, batch: Batch, outputs: Any, *, labels: Labels | None = None, top_k: int | None = None
    ) -> None:
        """Takes the logits of classes and masks that Mask2Former gave for `batch.to_mask2former(labels=labels)`.

        `top_k` instances are kept in an image: by default, as many as there are queries.
        """
        _expect_batch(batch)
        labels = optional("labels", labels, LABELS) or batch.format.labels
        top_k = optional_integer("top_k", top_k, 1, 2**31)
        classes, masks = read_queries(outputs, len(batch))
        stride = max(round(max(batch.format.canvas) / max(masks.shape[2:])), 1)
        images = zip(classes, masks, batch.sizes.tolist(), strict=True)
        predictions: list[Mapping[str, Any]] = [instances(*image, stride, top_k) for image in images]
        if labels == "from-one":
            predictions = [_without_background(prediction) for prediction in predictions]
        self.add(batch, predictions, boxes="xyxy", labels=labels, mask_stride=stride)

    def write(
        self,
        path: Path,
        *,
        gather: Gather | None = None,
        masks_only: bool = False,
    ) -> Entries:
        """Merges the results of all ranks, and returns them. Every rank must call this; rank 0 writes the file.

        `gather` gives each rank the lists of all ranks, as mpi4py's `allgather` does. Default: torch.distributed.
        `masks_only` leaves out `bbox`, by whose area pycocotools would otherwise tell small masks from large ones.
        """
        checked("path", path, PATH)
        gather = self._gatherer(gather)
        merged = self._of_all_ranks(gather, masks_only)
        try:
            if self._loader.rank == 0:
                _write_atomically(pathlib.Path(path), json.dumps(merged))
        finally:
            # No rank goes on before the file is there.
            gather([])
        return merged

    def evaluate(
        self,
        type: Literal["bbox", "segm", "keypoints"] = "bbox",
        *,
        max_detections: int | None = None,
        sigmas: Sequence[float] | None = None,
        skip_unknown: bool = False,
        on_error: Literal["fail", "skip"] = "fail",
        gather: Gather | None = None,
        masks_only: bool = False,
    ) -> dict[str, Any]:
        """COCO's metrics of all ranks' results, on the loader's dataset. Every rank must call this, and gets the same.

        `stats` is the list that pycocotools gives, `metrics` has the same by name, `classes` has both for each
        category, and `table` is the usual text. `gather` and `masks_only` are as for `write`.
        """
        return score(
            self._loader.dataset,
            self._of_all_ranks(self._gatherer(gather), masks_only),
            type=type,
            max_detections=max_detections,
            sigmas=sigmas,
            skip_unknown=skip_unknown,
            on_error=on_error,
        )

    def _gatherer(self, gather: Gather | None) -> Gather:
        if gather is not None and not callable(gather):
            raise bad_option("gather", "a function", gather)
        return _gather_alone if self._loader.world_size == 1 else gather or self._gather_with_torch

    def _of_all_ranks(self, gather: Gather, masks_only: bool) -> Entries:
        masks_only = checked("masks_only", masks_only, FLAG)
        if gather is _gather_alone:
            merged = list(self.entries)
        else:
            # The tiles of one image may lie on several ranks.
            gathered = [entry for entries in gather(self._unmerged) for entry in entries]
            merged = merge_tiles(gathered, self._min_agreement)
        return _without_boxes(merged) if masks_only else merged

    def _notice_second_pass(self, batch: Batch) -> None:
        """Several views of an image are legal: from one batch, or from other loaders in the same epoch."""
        if not self._unmerged:
            self._added.clear()
        loop = self._loader._loop
        first_loop = self._added.setdefault(batch.epoch, {}).setdefault(batch.step, loop)
        if len(self._added) > 1 or first_loop is not loop:
            text = "these results now hold a second pass over the dataset, whose detections will count as duplicates"
            self._log.warn("RESULTS_REPEATED", f"{text}; call reset() before each validation")

    def _gather_with_torch(self, entries: Entries) -> Sequence[Entries]:
        distributed = torch_distributed()
        ranks = self._loader.world_size
        if not (distributed and distributed.get_world_size() == ranks):
            reason = f"results lie on {ranks} ranks; call torch.distributed.init_process_group first, or give gather"
            raise MasklineError("CANNOT_MERGE", reason)
        gathered: list[Entries] = [[] for _ in range(ranks)]
        distributed.all_gather_object(gathered, entries)
        return gathered


def _gather_alone(entries: Entries) -> Sequence[Entries]:
    return [entries]


def _expect_batch(batch: Batch) -> None:
    if not hasattr(batch, "to_canvas"):
        raise bad_option("batch", "a maskline.Batch", batch)


def _expect_one_each(batch: Batch, name: str, predictions: Any) -> None:
    _expect_batch(batch)
    is_list = isinstance(predictions, Sized) and not isinstance(predictions, Mapping)
    if not (is_list and len(predictions) == len(batch) and all(hasattr(one, "get") for one in predictions)):
        expected = f"a list of {len(batch)} dicts, one for each image"
        raise MasklineError("BAD_PREDICTION", f"{name} must be {expected}, but is {describe(predictions)}")


def _indices(name: str, values: Any) -> NDArray[Any]:
    indices = to_numpy(values)
    if indices.ndim != 1 or indices.dtype.kind not in "fiu":
        raise bad_option(name, "a list of indices", values)
    return indices


def _geometry(batch: Batch, image: int) -> dict[str, Any]:
    height, width = batch.format.canvas
    return {
        "imageId": json.dumps(batch.image_ids[image]),
        "canvas": {"height": height, "width": width},
        "size": batch.sizes[image],
        "sourceSize": batch.source_sizes[image],
        "toCanvas": batch.to_canvas[image].reshape(-1),
        **given(tileWindow=None if batch.tile_windows is None else batch.tile_windows[image]),
    }


def _lists(prediction: Mapping[str, Any], image_id: int | str) -> dict[str, NDArray[Any]]:
    lists = {}
    boxes = [name for name in ("boxes", "rotated_boxes") if prediction.get(name) is not None] or ["boxes"]
    for name in (*boxes, "scores", "labels", *(["keypoints"] if prediction.get("keypoints") is not None else [])):
        values = to_numpy(prediction.get(name))
        if values.dtype.kind not in "fiu" or not np.isfinite(values).all():
            raise _bad_prediction(f"a prediction must have {name}, all finite numbers", image_id)
        lists[name] = values.reshape(-1)
    return with_camel_keys(lists)


def _masks(values: Any, image_id: int | str) -> NDArray[Any]:
    masks = to_numpy(values)
    if masks.dtype.kind not in "fiub":
        raise _bad_prediction(f"masks must be an array of numbers or booleans, but is {describe(values)}", image_id)
    return masks.astype(np.float32, copy=False) if masks.dtype.kind == "f" else np.asarray(masks != 0).view(np.uint8)


def _bad_prediction(reason: str, image_id: int | str) -> MasklineError:
    error = MasklineError("BAD_PREDICTION", reason)
    error.image_id = image_id
    return error


def _without_background(output: Mapping[str, Any]) -> Mapping[str, Any]:
    kept = to_numpy(output.get("labels")) != 0
    return output if kept.all() else {name: to_numpy(values)[kept] for name, values in output.items()}


def _without_boxes(entries: Entries) -> Entries:
    for entry in entries:
        if "segmentation" not in entry:
            raise _bad_prediction("masks_only needs a mask in every result, but one has none", entry["image_id"])
    return [{key: value for key, value in entry.items() if key != "bbox"} for entry in entries]


def _write_atomically(path: pathlib.Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = pathlib.Path(folder, path.name)
        draft.write_text(text, encoding="utf-8")
        os.replace(draft, path)
