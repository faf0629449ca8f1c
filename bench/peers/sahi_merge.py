"""Merges the fragments that bench/src/tile-merge.ts sends with SAHI, and scores that beside Maskline's merge."""

import contextlib
import json
import sys
from collections import defaultdict
from typing import Any

from pycocotools import mask
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from sahi.postprocess.combine import GreedyNMMPostprocess, NMMPostprocess
from sahi.prediction import ObjectPrediction

Results = list[dict[str, Any]]

REQUEST = json.load(sys.stdin)
with contextlib.redirect_stdout(None):
    TRUTH = COCO(REQUEST["truth"])


def merge_with_sahi(postprocess: Any, with_masks: bool) -> Results:
    images = defaultdict(list)
    for fragment in REQUEST["fragments"]:
        x, y, width, height = fragment["bbox"]
        prediction = ObjectPrediction(
            bbox=[x, y, x + width, y + height],
            category_id=fragment["category_id"],
            category_name=str(fragment["category_id"]),
            score=fragment["score"],
            segmentation=fragment["polygons"] if with_masks else None,
            full_shape=fragment["segmentation"]["size"],
        )
        images[fragment["image_id"]].append(prediction)
    return [result_of(one, image) for image, predictions in images.items() for one in postprocess(predictions)]


def result_of(prediction: ObjectPrediction, image: int) -> dict[str, Any]:
    result = {"image_id": image, "category_id": prediction.category.id, "score": prediction.score.value}
    if prediction.mask:
        size = TRUTH.imgs[image]["height"], TRUTH.imgs[image]["width"]
        result["segmentation"] = mask.merge(mask.frPyObjects(prediction.mask.segmentation, *size))
    return {**result, "bbox": prediction.bbox.to_xywh()}


def average_precision(results: Results, kind: str) -> str:
    with contextlib.redirect_stdout(None):
        evaluation = COCOeval(TRUTH, TRUTH.loadRes([dict(one) for one in results]), kind)
        evaluation.evaluate()
        evaluation.accumulate()
        evaluation.summarize()
    return f"{evaluation.stats[0]:.3f}"


def report(name: str, with_masks: Results, boxes_alone: Results) -> None:
    scores = [average_precision(*one) for one in [(with_masks, "segm"), (with_masks, "bbox"), (boxes_alone, "bbox")]]
    print("|", " | ".join([name, str(len(with_masks)), *scores]), "|", flush=True)


print("| Merge | Results | Mask AP | Box AP | Box AP, given no masks |\n| --- | --- | --- | --- | --- |")
report("Maskline", REQUEST["withMasks"], REQUEST["boxesAlone"])
# The first has the defaults of `get_sliced_prediction`.
for name, kind in {"SAHI, GREEDYNMM": GreedyNMMPostprocess, "SAHI, NMM": NMMPostprocess}.items():
    postprocess = kind(match_threshold=0.5, match_metric="IOS", class_agnostic=False)
    report(name, merge_with_sahi(postprocess, True), merge_with_sahi(postprocess, False))
unmerged = [{key: value for key, value in one.items() if key != "polygons"} for one in REQUEST["fragments"]]
report("None", unmerged, unmerged)
