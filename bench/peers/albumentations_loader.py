"""Albumentations on OpenCV's decoder, with one resize a sample. It does not antialias."""

from typing import Any

import albumentations as A
import cv2
import numpy as np
import torch
from batching import Example, serve_batches
from pycocotools.coco import COCO
from timing import ANNOTATIONS, IMAGES, JOB
from typical_pipeline import typical_pipeline, with_boxes


def pipeline(portrait: bool) -> Any:
    if JOB["geometry"] == "typical":
        return typical_pipeline()
    geometry = {
        "mask-rcnn": [A.LongestMaxSize(max_size_hw=(1333, 800) if portrait else (800, 1333))],
        "lsj": [
            A.LongestMaxSize(max_size=list(range(102, 2049))),
            A.RandomCrop(1024, 1024, pad_if_needed=True, pad_position="top_left"),
        ],
        "square": [A.Resize(550, 550)],
    }[JOB["geometry"]]
    return with_boxes([A.HorizontalFlip(), *geometry])


class Instances:
    def __init__(self) -> None:
        self.coco = COCO(ANNOTATIONS)
        self.images = list(self.coco.imgs.values())
        self.pipelines = {portrait: pipeline(portrait) for portrait in (False, True)}

    def __len__(self) -> int:
        return len(self.images)

    def __getitem__(self, index: int) -> Example:
        entry = self.images[index]
        annotations = self.coco.imgToAnns[entry["id"]]
        inputs = {
            "image": cv2.imread(str(IMAGES / entry["file_name"]), cv2.IMREAD_COLOR_RGB),
            "bboxes": np.array([one["bbox"] for one in annotations], np.float32).reshape(-1, 4),
            "kept": np.arange(len(annotations)),
        }
        if annotations:
            inputs["masks"] = np.stack([np.ascontiguousarray(self.coco.annToMask(one)) for one in annotations])
        out = self.pipelines[entry["height"] > entry["width"]](**inputs)
        kept = np.asarray(out["kept"], int)
        masks = out.get("masks", np.zeros((0, *out["image"].shape[:2]), np.uint8))
        return (
            torch.from_numpy(out["image"]).permute(2, 0, 1),
            torch.tensor(out["bboxes"]).reshape(-1, 4),
            torch.tensor([annotations[i]["category_id"] for i in kept], dtype=torch.int64),
            torch.from_numpy(masks if len(kept) == len(masks) else masks[kept]),
        )


serve_batches(Instances())
