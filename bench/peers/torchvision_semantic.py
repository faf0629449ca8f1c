"""The steps of the `semantic` recipe in torchvision v2, with one resize. Its maps stay uint8, where ours are int32."""

import random

import torch
from batching import serve_batches, shared_zeros
from class_map_files import VOID, class_maps
from timing import IMAGES, JOB
from torchvision import io, tv_tensors
from torchvision.transforms import v2
from torchvision_loader import TO_FLOAT

SIZE = 512
RESIZE = v2.RandomShortestSize(list(range(SIZE // 2, 2 * SIZE + 1)))
AFTER_CROP = v2.Compose([v2.RandomHorizontalFlip(), v2.RandomPhotometricDistort(p=JOB["color"]), TO_FLOAT])


def draw_crop(classes: torch.Tensor) -> tuple[int, int, int, int]:
    """torchvision has no class-ratio crop. Only the map is looked at until one is found."""
    _, height, width = classes.shape
    for _ in range(10 if max(height, width) > SIZE else 1):
        top, left = (random.randint(0, max(side - SIZE, 0)) for side in (height, width))
        areas = classes[0, top : top + SIZE, left : left + SIZE].flatten().bincount()[:VOID]
        if areas.max() < 0.75 * areas.sum():
            break
    return top, left, min(height, SIZE), min(width, SIZE)


class Scenes:
    def __init__(self) -> None:
        self.files = sorted(IMAGES.iterdir())
        self.maps = class_maps()

    def __len__(self) -> int:
        return len(self.files)

    def __getitem__(self, index: int) -> tuple[torch.Tensor, torch.Tensor]:
        file = self.files[index]
        image = tv_tensors.Image(io.decode_image(str(file), mode="RGB"))
        classes = tv_tensors.Mask(io.decode_image(str(self.maps / f"{file.stem}.png")))
        image, classes = RESIZE(image, classes)
        region = draw_crop(classes)
        image, classes = AFTER_CROP(v2.functional.crop(image, *region), v2.functional.crop(classes, *region))
        return image.as_subclass(torch.Tensor), classes.as_subclass(torch.Tensor)[0]


def pad_and_stack(examples: list[tuple[torch.Tensor, torch.Tensor]]) -> list[torch.Tensor]:
    images = shared_zeros((len(examples), 3, SIZE, SIZE), torch.float32)
    maps = shared_zeros((len(examples), SIZE, SIZE), torch.uint8).fill_(VOID)
    for index, (image, classes) in enumerate(examples):
        height, width = classes.shape
        images[index, :, :height, :width] = image
        maps[index, :height, :width] = classes
    return [images, maps]


serve_batches(Scenes(), pad_and_stack)
