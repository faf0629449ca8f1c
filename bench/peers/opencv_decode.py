"""Decoding alone with OpenCV's libjpeg-turbo, one process a core."""

from multiprocessing import Pool

import cv2
from timing import IMAGES, JOB, rate_of

FILES = [str(file) for file in IMAGES.iterdir()]


def decode_all() -> int:
    return sum(cv2.imread(file, cv2.IMREAD_COLOR_RGB) is not None for file in FILES)


def decode_rate(seconds: float) -> float:
    cv2.setNumThreads(0)
    return rate_of(decode_all, seconds)


if __name__ == "__main__":
    with Pool(JOB["workers"]) as pool:
        print(sum(pool.map(decode_rate, [JOB["seconds"]] * JOB["workers"], chunksize=1)))
