"""One transform with its default arguments, on one decoded image, as in bench/src/maskline/transform.ts."""

import albumentations as A
import cv2
from timing import IMAGES, JOB, serve_rates

cv2.setNumThreads(0)
image = cv2.imread(str(min(IMAGES.iterdir())), cv2.IMREAD_COLOR_RGB)
transform = getattr(A, JOB["operation"])(p=1)


def step() -> int:
    transform(image=image)
    return 1


serve_rates(step, JOB["seconds"] / 4, warm_up=1)
