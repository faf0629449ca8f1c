"""One transform with its default arguments, on one decoded image, as in bench/src/maskline/transform.ts."""

from functools import cache
from typing import Any

import albumentations as A
import cv2
from timing import IMAGES, JOB, serve_variants

cv2.setNumThreads(0)
image = cv2.imread(str(min(IMAGES.iterdir())), cv2.IMREAD_COLOR_RGB)


@cache
def transform_named(name: str) -> Any:
    return getattr(A, name)(p=1)


def step(name: str) -> int:
    transform_named(name)(image=image)
    return 1


serve_variants(step, JOB["seconds"] / 4, warm_up=1)
