"""torchvision v2 with its COCO wrapper, as its guide advises: uint8 tensors until the last step."""

from typing import Any

import torch
from batching import Example, serve_batches, shared_zeros
from timing import ANNOTATIONS, IMAGES, JOB, MEAN, STD
from torchvision import datasets, io, tv_tensors
from torchvision.transforms import v2

TO_FLOAT = v2.Compose([v2.ToDtype(torch.float32, scale=True), v2.Normalize(MEAN, STD, inplace=True)])
GEOMETRIES = {
    "mask-rcnn": [v2.Resize(800, max_size=1333)],
    "lsj": [v2.ScaleJitter((1024, 1024), (0.1, 2.0)), v2.RandomCrop(1024, pad_if_needed=True)],
    "square": [v2.Resize((550, 550))],
}


class Instances:
    def __init__(self, annotations: str, images: str, geometry: list[Any]) -> None:
        coco = datasets.CocoDetection(images, annotations)
        self.coco = datasets.wrap_dataset_for_transforms_v2(coco, target_keys=("boxes", "labels", "masks"))
        self.transform = v2.Compose([v2.ToImage(), *geometry, TO_FLOAT])
        self.sanitize = v2.SanitizeBoundingBoxes()

    def __len__(self) -> int:
        return len(self.coco)

    def __getitem__(self, index: int) -> Example:
        image, target = self.transform(*self.coco[index])
        if "boxes" not in target:
            return image, torch.zeros(0, 4), torch.zeros(0, dtype=torch.int64), torch.zeros(0, *image.shape[1:])
        # Only a crop can remove an instance, and sanitising copies every mask.
        if JOB.get("geometry") == "lsj":
            target = self.sanitize(target)
        return image, target["boxes"].as_subclass(torch.Tensor), target["labels"], target["masks"]


class Crops:
    """Pixels only: it moves no boxes."""

    def __init__(self) -> None:
        self.files = sorted(IMAGES.iterdir())
        self.crop = v2.RandomCrop(224, pad_if_needed=True)

    def __len__(self) -> int:
        return len(self.files)

    def __getitem__(self, index: int) -> list[torch.Tensor]:
        image = tv_tensors.Image(io.decode_image(str(self.files[index]), mode="RGB"))
        # 16 crops hold more pixels than the image, so normalising first is cheaper.
        image = TO_FLOAT(image.contiguous())
        return [self.crop(image) for _ in range(16)]


def stack_crops(views: list[list[torch.Tensor]]) -> list[torch.Tensor]:
    crops = [crop.as_subclass(torch.Tensor) for group in views for crop in group]
    return [torch.stack(crops, out=shared_zeros((len(crops), 3, 224, 224), torch.float32))]


if __name__ == "__main__":
    if JOB["geometry"] == "crops":
        serve_batches(Crops(), stack_crops)
    else:
        serve_batches(
            Instances(str(ANNOTATIONS), str(IMAGES), [v2.RandomHorizontalFlip(), *GEOMETRIES[JOB["geometry"]]])
        )
