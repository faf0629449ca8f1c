"""Decoding alone with OpenCV's libjpeg-turbo, one process a core."""

from multiprocessing import Pool

import cv2
from timing import IMAGES, JOB, serve_rates

FILES = [str(file) for file in IMAGES.iterdir()]


def decode_all(files: list[str]) -> int:
    return sum(cv2.imread(file, cv2.IMREAD_COLOR_RGB) is not None for file in files)


if __name__ == "__main__":
    with Pool(JOB["workers"], cv2.setNumThreads, (0,)) as pool:
        serve_rates(lambda: sum(pool.map(decode_all, [FILES] * JOB["workers"], chunksize=1)), JOB["seconds"])
