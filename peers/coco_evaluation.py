"""Prints pycocotools' figures, table and matches for each case on standard input.

A case has `truth` and `results`, which are paths, a `type`, and perhaps `sigmas`.
"""

import contextlib
import io
import json
import sys
from typing import Any

import numpy as np
from pycocotools.coco import COCO  # type: ignore[import-untyped,unused-ignore]
from pycocotools.cocoeval import COCOeval  # type: ignore[import-untyped,unused-ignore]


def summarize(evaluation: COCOeval) -> tuple[list[float], str]:
    with contextlib.redirect_stdout(io.StringIO()) as table:
        evaluation.summarize()
    return evaluation.stats.tolist(), table.getvalue().rstrip("\n")


def score(case: dict[str, Any]) -> dict[str, Any]:
    truth = COCO(case["truth"])
    evaluation = COCOeval(truth, truth.loadRes(case["results"]), case["type"])
    if "sigmas" in case:
        evaluation.params.kpt_oks_sigmas = np.array(case["sigmas"])
    evaluation.evaluate()
    evaluation.accumulate()
    stats, table = summarize(evaluation)

    precision, recall = evaluation.eval["precision"], evaluation.eval["recall"]
    classes = []
    for label in range(len(evaluation.params.catIds)):
        evaluation.eval.update(precision=precision[:, :, [label]], recall=recall[:, [label]])
        classes.append(summarize(evaluation)[0])

    # At an IoU of 0.75 and any size: each result's place in the file, with its annotation's id, or 0 if it is false.
    cells = [cell for cell in evaluation.evalImgs if cell and cell["aRng"] == evaluation.params.areaRng[0]]
    matches = [
        [result - 1, annotation]
        for cell in cells
        for result, annotation, ignored in zip(cell["dtIds"], cell["dtMatches"][5], cell["dtIgnore"][5], strict=True)
        if not ignored
    ]
    return {"stats": stats, "table": table, "classes": classes, "matches": sorted(matches)}


def main() -> None:
    with contextlib.redirect_stdout(None):
        scores = [score(case) for case in json.load(sys.stdin)]
    json.dump(scores, sys.stdout)


if __name__ == "__main__":
    main()
