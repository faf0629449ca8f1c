"""Scores a results file with pycocotools or hotcoco, and prints the figures, the time and the memory as JSON."""

import importlib
import json
import os
import resource
import sys
import time

MODULES = {"pycocotools": ("pycocotools.coco", "pycocotools.cocoeval"), "hotcoco": ("hotcoco", "hotcoco")}


def main(name: str, truth_file: str, results_file: str, kind: str) -> None:
    files, scores = map(importlib.import_module, MODULES[name])
    # hotcoco may print from Rust, past sys.stdout.
    output = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

    start, cpu_start = time.perf_counter(), time.process_time()
    truth = files.COCO(truth_file)
    evaluation = scores.COCOeval(truth, truth.loadRes(results_file), kind)
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    times = {"seconds": time.perf_counter() - start, "cpuSeconds": time.process_time() - cpu_start}
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(
        json.dumps({"stats": list(map(float, evaluation.stats)), "peakBytes": peak, **times}), file=output, flush=True
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
