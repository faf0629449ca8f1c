"""Scores facebook/detr-resnet-50 on a COCO dataset twice: fed by Maskline, and by its own image processor.

Needs torch, transformers, timm, Pillow and pycocotools:

    python examples/python/detr_eval.py annotations/instances.json images
"""

import argparse
from pathlib import Path
from typing import Any

import maskline
import torch
from PIL import Image
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from transformers.models.auto import AutoImageProcessor, AutoModelForObjectDetection

CHECKPOINT = "facebook/detr-resnet-50"

Entries = list[dict[str, Any]]


def with_maskline(model: Any, annotations: Path, images: Path, batch_size: int) -> Entries:
    with maskline.Loader(
        annotations, images=images, recipe="detr", eval=True, batch_size=batch_size, device=model.device
    ) as loader:
        results = maskline.CocoResults(loader)
        for batch in loader:
            inputs = batch.to_detr()
            outputs = model(inputs["pixel_values"], pixel_mask=inputs["pixel_mask"])
            # This model's classes are COCO's category ids.
            results.add_detr(batch, outputs, labels="id")
    return results.entries


def with_processor(model: Any, coco: Any, images: Path, batch_size: int) -> Entries:
    processor = AutoImageProcessor.from_pretrained(CHECKPOINT)
    entries: Entries = []
    # In the file's order, as above: an image's padding depends on its batch, and changes its scores.
    listed = coco.dataset["images"]
    for start in range(0, len(listed), batch_size):
        chosen = listed[start : start + batch_size]
        pictures = [Image.open(images / image["file_name"]).convert("RGB") for image in chosen]
        outputs = model(**processor(pictures, return_tensors="pt").to(model.device))
        sizes = [(picture.height, picture.width) for picture in pictures]
        detections = processor.post_process_object_detection(outputs, threshold=0, target_sizes=sizes)
        for image, (height, width), found in zip(chosen, sizes, detections, strict=True):
            # Maskline clips boxes to the image. Doing so here too leaves the input as the only difference.
            boxes = found["boxes"].cpu().clamp(min=0).minimum(torch.tensor([width, height] * 2))
            boxes[:, 2:] -= boxes[:, :2]
            for box, score, label in zip(boxes, found["scores"], found["labels"], strict=True):
                entry = {"category_id": label.item(), "bbox": box.tolist(), "score": score.item()}
                entries.append({"image_id": image["id"], **entry})
    return entries


def box_ap(coco: Any, entries: Entries) -> float:
    evaluation = COCOeval(coco, coco.loadRes(entries), "bbox")
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    return 100 * float(evaluation.stats[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("annotations", type=Path)
    parser.add_argument("images", type=Path)
    parser.add_argument("--batch-size", type=int, default=2)
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    given = parser.parse_args()

    coco = COCO(given.annotations)
    model = AutoModelForObjectDetection.from_pretrained(CHECKPOINT).to(given.device).eval()
    with torch.inference_mode():
        ours = box_ap(coco, with_maskline(model, given.annotations, given.images, given.batch_size))
        theirs = box_ap(coco, with_processor(model, coco, given.images, given.batch_size))
    print(f"Box AP with Maskline's detr recipe: {ours:.2f}. With the model's image processor: {theirs:.2f}.")


if __name__ == "__main__":
    main()
