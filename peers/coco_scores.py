"""Prints pycocotools' box and mask AP. Standard input holds `truth`, a path, and `results`, a results file's text."""

import contextlib
import json
import sys

from pycocotools.coco import COCO  # type: ignore[import-untyped,unused-ignore]
from pycocotools.cocoeval import COCOeval  # type: ignore[import-untyped,unused-ignore]


def average_precision(truth: COCO, results: str, kind: str) -> float:
    evaluation = COCOeval(truth, truth.loadRes(json.loads(results)), kind)
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    return float(evaluation.stats[0])


def main() -> None:
    request = json.load(sys.stdin)
    with contextlib.redirect_stdout(None):
        truth = COCO(request["truth"])
        scores = {kind: average_precision(truth, request["results"], kind) for kind in ("bbox", "segm")}
    json.dump(scores, sys.stdout)


if __name__ == "__main__":
    main()
