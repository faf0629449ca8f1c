"""Opens a file with pycocotools, and prints the time and peak memory as JSON."""

import contextlib
import json
import resource
import sys
import time

from pycocotools.coco import COCO


def main(path: str) -> None:
    start = time.perf_counter()
    with contextlib.redirect_stdout(None):
        coco = COCO(path)
    seconds = time.perf_counter() - start
    unit = 1 if sys.platform == "darwin" else 1024
    peak = unit * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(json.dumps({"seconds": seconds, "peakBytes": peak, "annotations": len(coco.anns)}))


if __name__ == "__main__":
    main(sys.argv[1])
