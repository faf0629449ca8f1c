"""A typical Albumentations pipeline. Albumentations runs it as it is, and Maskline converts it."""

from typing import Any

import albumentations as A
from timing import MEAN, STD


def with_boxes(transforms: list[Any]) -> Any:
    boxes = A.BboxParams("coco", label_fields=["kept"], clip=True, filter_invalid_bboxes=True)
    return A.Compose([*transforms, A.Normalize(MEAN, STD)], bbox_params=boxes)


def typical_pipeline() -> Any:
    return with_boxes(
        [
            A.RandomSizedBBoxSafeCrop(640, 640),
            A.HorizontalFlip(),
            A.Perspective(p=0.1),
            A.OneOf([A.MotionBlur(), A.MedianBlur(), A.Blur()], p=0.1),
            A.RandomBrightnessContrast(),
            A.HueSaturationValue(),
        ]
    )
