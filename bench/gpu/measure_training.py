"""Runs the CUDA tests, then trains Mask R-CNN R50 and YOLO11n-seg, each with its own loader and with Maskline's.

It prints each epoch's time, and the share of it spent waiting for a batch to be on the device. Weights are random, and
nothing is downloaded. Without data of your own it paints some. It needs a built checkout, and the packages in
apps/python/requirements-test.txt.
"""

import argparse
import contextlib
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw
from torch.utils.data import DataLoader
from torchvision import datasets
from torchvision.models.detection import maskrcnn_resnet50_fpn
from torchvision.transforms import v2

CLIENT = Path(__file__).resolve().parents[2] / "apps/python"
COLORS = {"red": (220, 40, 40), "green": (40, 200, 60), "blue": (50, 70, 230)}
# Small enough that random weights do not diverge. The time of a step does not depend on it.
LEARNING_RATE = 1e-5


@dataclass
class Training:
    model: Any
    loader: Any
    to_inputs: Callable[[Any], Any]
    """From what the loader gives to what the model takes, on the device."""
    loss: Callable[[Any], Any]


def parse_flags() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--device", type=torch.device, default="cuda")
    parser.add_argument("--coco", type=Path, nargs=2, metavar=("JSON", "IMAGES"), help="data for Mask R-CNN")
    parser.add_argument("--yolo", type=Path, metavar="DATA_YAML", help="data with polygons for YOLO")
    parser.add_argument("--painted", type=int, default=1024, help="how many images to paint for want of those")
    parser.add_argument("--size", type=int, default=640, help="YOLO's side; Mask R-CNN's shorter side is 5/4 of it")
    parser.add_argument("--regions", type=int, default=512, help="how many Mask R-CNN trains on in an image")
    parser.add_argument("--batch-size", type=int, default=8)
    parser.add_argument("--workers", type=int, default=min(os.cpu_count() or 1, 8))
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--tests", default="test", help="runs only the device's tests whose names have this word")
    flags = parser.parse_args()
    if flags.device.type not in ("cuda", "cpu"):
        parser.error("--device must be a CUDA device or cpu")
    if flags.device.type == "cuda" and not torch.cuda.is_available():
        parser.error("torch finds no GPU. To try the script without one, pass --device cpu")
    if min(flags.painted, flags.regions, flags.batch_size, flags.epochs) < 1 or flags.size < 64 or flags.size % 32:
        parser.error("counts must be at least 1, and --size a multiple of 32 from 64")
    for path in filter(None, [*(flags.coco or []), flags.yolo]):
        if not path.exists():
            parser.error(f"{path} does not exist")
    return flags


def run_device_tests(device: torch.device, word: str) -> bool:
    """The tests that have a case for a GPU, in their case for this device."""
    files = [str(file) for file in sorted(CLIENT.glob("tests/test_*.py")) if "cuda.is_available" in file.read_text()]
    chosen = f"{device.type} and {word}"
    return bool(files) and pytest.main([*files, "-k", chosen, "--quiet", "-p", "no:cacheprovider"]) == 0


def paint_dataset(folder: Path, count: int, side: int) -> None:
    """JPEGs with about as many bytes, instances and corners as COCO's, labelled in both formats."""
    random = np.random.default_rng(0)
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    for kind in ("images", "labels"):
        (folder / kind).mkdir()
    for number in range(count):
        width, height = (side * 3 // 4, side) if number % 4 == 3 else (side, side * 3 // 4)
        grain = random.integers(70, 190, (height // 2, width // 2, 3), dtype=np.uint8)
        picture = Image.fromarray(grain).resize((width, height))
        rows = []
        for label in random.integers(len(COLORS), size=random.integers(1, 14)).tolist():
            radius = side * random.uniform(0.04, 0.16)
            centre = random.uniform(radius, np.array([width, height]) - radius)
            angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
            points = centre + radius * random.uniform(0.7, 1, (24, 1)) * np.stack([np.cos(angles), np.sin(angles)], 1)
            ImageDraw.Draw(picture).polygon(points.ravel().tolist(), fill=list(COLORS.values())[label])
            ids = {"id": len(annotations) + 1, "image_id": number + 1, "category_id": label + 1}
            box = [*points.min(0), *np.ptp(points, 0)]
            annotations.append({**ids, "bbox": box, "segmentation": [points.ravel().tolist()], "iscrowd": 0})
            rows.append(" ".join(map(str, [label, *(points / (width, height)).ravel().round(6)])))
        picture.save(folder / f"images/{number}.jpg", quality=92)
        (folder / f"labels/{number}.txt").write_text("\n".join(rows))
        images.append({"id": number + 1, "file_name": f"{number}.jpg", "width": width, "height": height})
    categories = [{"id": label + 1, "name": name} for label, name in enumerate(COLORS)]
    coco = {"info": {}, "images": images, "annotations": annotations, "categories": categories}
    (folder / "instances.json").write_text(json.dumps(coco))
    (folder / "data.yaml").write_text(json.dumps({"train": "images", "val": "images", "names": list(COLORS)}))


class TorchvisionInstances:
    """As in torchvision's reference script: a flip, and floats. The model resizes."""

    def __init__(self, annotations: Path, images: Path) -> None:
        coco = datasets.CocoDetection(images, str(annotations))
        self.labels = {category: label for label, category in enumerate(coco.coco.cats, 1)}
        self.coco = datasets.wrap_dataset_for_transforms_v2(coco, target_keys=("boxes", "labels", "masks", "iscrowd"))
        self.transform = v2.Compose([v2.ToImage(), v2.RandomHorizontalFlip(), v2.ToDtype(torch.float32, scale=True)])

    def __len__(self) -> int:
        return len(self.coco)

    def __getitem__(self, index: int) -> tuple[torch.Tensor, dict[str, torch.Tensor]]:
        image, target = v2.ToPureTensor()(self.transform(*self.coco[index]))
        boxes = target.get("boxes", torch.zeros(0, 4))
        masks = target.get("masks", torch.zeros(0, *image.shape[1:], dtype=torch.uint8))
        labels = torch.tensor([self.labels[int(one)] for one in target.get("labels", [])], dtype=torch.int64)
        kept = (boxes[:, 2:] > boxes[:, :2]).all(1) & (torch.tensor(target.get("iscrowd", [])) == 0)
        return image, {"boxes": boxes[kept], "labels": labels[kept], "masks": masks[kept]}


@contextlib.contextmanager
def mask_rcnn(flags: argparse.Namespace, with_maskline: bool) -> Iterator[Training]:
    import maskline

    annotations, images = flags.coco
    shorter, longer = flags.size * 5 // 4, flags.size * 1333 // 640

    def create(classes: int) -> Any:
        torch.manual_seed(0)
        sizes = {"min_size": shorter, "max_size": longer, "box_batch_size_per_image": flags.regions}
        return maskrcnn_resnet50_fpn(weights_backbone=None, num_classes=classes + 1, **sizes)

    def loss(inputs: Any) -> Any:
        return sum(model(*inputs).values())

    def upload(examples: Any) -> Any:
        pixels = [image.to(flags.device, non_blocking=True) for image, _ in examples]
        return pixels, [{k: v.to(flags.device, non_blocking=True) for k, v in one.items()} for _, one in examples]

    if with_maskline:
        # Without grouping by aspect, which would spare the model work and so hide the loader's part.
        options = {"size": shorter, "max_size": longer, "group_by_aspect": False}
        settings = {"batch_size": flags.batch_size, "workers": flags.workers, "device": flags.device}
        with maskline.Loader(annotations, images=images, recipe="mask-rcnn", options=options, **settings) as loader:
            model = maskline.disable_resize(create(len(loader.categories)))
            yield Training(model, loader, lambda batch: batch.to_torchvision(), loss)
    else:
        dataset: Any = TorchvisionInstances(annotations, images)
        model = create(len(dataset.labels))
        own_loader = DataLoader(
            dataset,
            flags.batch_size,
            shuffle=True,
            num_workers=flags.workers,
            collate_fn=list,
            pin_memory=flags.device.type == "cuda",
            persistent_workers=flags.workers > 0,
        )
        yield Training(model, own_loader, upload, loss)


@contextlib.contextmanager
def yolo(flags: argparse.Namespace, with_maskline: bool) -> Iterator[Training]:
    from maskline.ultralytics import training_loader
    from ultralytics.cfg import get_cfg
    from ultralytics.data.build import build_dataloader, build_yolo_dataset
    from ultralytics.data.utils import check_det_dataset
    from ultralytics.nn.tasks import SegmentationModel

    args = get_cfg(
        overrides={"task": "segment", "imgsz": flags.size, "batch": flags.batch_size, "workers": flags.workers}
    )
    # It would fetch a font for its plots, even when told that it is offline.
    with mock.patch("ultralytics.data.utils.check_font"):
        data = check_det_dataset(str(flags.yolo), autodownload=False)
    torch.manual_seed(0)
    model = SegmentationModel("yolo11n-seg.yaml", nc=data["nc"], verbose=False)
    model.args = args

    def upload(batch: dict[str, Any]) -> dict[str, Any]:
        tensors = {k: v.to(flags.device, non_blocking=True) for k, v in batch.items() if isinstance(v, torch.Tensor)}
        return {**tensors, "img": tensors["img"].float() / 255}

    if with_maskline:
        loader = training_loader(data, args, device=flags.device if flags.device.type == "cuda" else None)
    else:
        dataset = build_yolo_dataset(args, data["train"], args.batch, data)
        loader = build_dataloader(dataset, args.batch, args.workers, device=flags.device)
    with contextlib.closing(loader):
        yield Training(model, loader, upload, lambda inputs: model(inputs)[0].sum())


def train(training: Training, flags: argparse.Namespace) -> Iterator[list[str]]:
    """For each epoch: its number, steps, seconds, the share spent waiting, and the mean loss."""
    on_gpu = flags.device.type == "cuda"
    model = training.model.to(flags.device).train()
    optimizer = torch.optim.SGD(model.parameters(), LEARNING_RATE)
    scaler = torch.amp.GradScaler(flags.device.type, enabled=on_gpu)

    def now() -> float:
        if on_gpu:
            # Only this stream, since the next batch's upload may be under way on another.
            torch.cuda.current_stream().synchronize()
        return time.perf_counter()

    for epoch in range(1, flags.epochs + 1):
        started = asked = now()
        waited, losses = 0.0, []
        for batch in training.loader:
            inputs = training.to_inputs(batch)
            waited += now() - asked
            with torch.autocast(flags.device.type, enabled=on_gpu):
                loss = training.loss(inputs)
            optimizer.zero_grad()
            scaler.scale(loss).backward()
            scaler.step(optimizer)
            scaler.update()
            losses.append(loss.item())
            asked = now()
        seconds = now() - started
        yield [str(epoch), str(len(losses)), f"{seconds:.2f}", f"{waited / seconds:.1%}", f"{np.mean(losses):.3f}"]


def measure(flags: argparse.Namespace) -> list[list[str]]:
    rows = []
    for name, own, set_up in (("Mask R-CNN R50", "torchvision", mask_rcnn), ("YOLO11n-seg", "Ultralytics", yolo)):
        for loader in (own, "Maskline"):
            print(f"Training {name} with the loader of {loader}", file=sys.stderr)
            with set_up(flags, loader == "Maskline") as training:
                rows += [[name, loader, *epoch] for epoch in train(training, flags)]
            del training
    return rows


def main() -> None:
    flags = parse_flags()
    sys.path.insert(0, str(CLIENT / "src"))
    on_gpu = flags.device.type == "cuda"
    if on_gpu and flags.device.index is not None:
        torch.cuda.set_device(flags.device)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false", YOLO_CONFIG_DIR=name)
        passed = run_device_tests(flags.device, flags.tests)
        # A plain install has no Albumentations. Where Ultralytics finds it, it adds blurs by itself.
        sys.modules["albumentations"] = None  # type: ignore[assignment]
        if not (flags.coco and flags.yolo):
            paint_dataset(folder, flags.painted, flags.size)
        flags.coco = flags.coco or (folder / "instances.json", folder / "images")
        flags.yolo = flags.yolo or folder / "data.yaml"
        rows = measure(flags)
    device = torch.cuda.get_device_name(flags.device) if on_gpu else "CPU"
    print(f"\n{device}, torch {torch.__version__}, {flags.workers} workers, batches of {flags.batch_size}\n")
    heading = ["Model", "Loader", "Epoch", "Steps", "Seconds", "Waiting", "Loss"]
    for row in (heading, ["---"] * len(heading), *rows):
        print("|", " | ".join(row), "|")
    if not passed:
        sys.exit(f"The tests for {flags.device.type} failed; see above")


if __name__ == "__main__":
    main()
