"""torchvision's NMS, and masks from prototypes as whole maps in torch."""

import json
import sys
from typing import Any

import numpy as np
import torch
from pycocotools import mask
from torchvision.ops import batched_nms, nms


def rows(values: list[float], columns: int) -> torch.Tensor:
    return torch.tensor(values, dtype=torch.float64).reshape(-1, columns)


def kept(heap: dict[str, Any], by_class: bool) -> list[int]:
    boxes, scores = rows(heap["boxes"], 4), rows(heap["scores"], 1)[:, 0]
    labels = torch.tensor(heap["labels"])
    # `batched_nms` moves each class away by a multiple of the largest coordinate, which needs all to be positive.
    found = batched_nms(boxes + 100, scores, labels, heap["iou"]) if by_class else nms(boxes, scores, heap["iou"])
    return [int(index) for index in found]


def masks(request: dict[str, Any]) -> list[str]:
    count, rows_of_map, columns = request["prototypes"]["dims"]
    logits = rows(request["coefficients"], count) @ rows(request["prototypes"]["data"], rows_of_map * columns)
    size = request["height"], request["width"]
    logits = torch.nn.functional.interpolate(logits.reshape(1, -1, rows_of_map, columns), size, mode="bilinear")[0]
    left, top, right, bottom = rows(request["boxes"], 4).T[..., None, None]
    y, x = torch.arange(size[0])[:, None] + 0.5, torch.arange(size[1]) + 0.5
    bitmaps = (logits.sigmoid() > 0.5) & (x >= left) & (x < right) & (y >= top) & (y < bottom)
    return [mask.encode(np.asfortranarray(one.numpy()))["counts"].decode() for one in bitmaps]


if __name__ == "__main__":
    REQUEST = json.load(sys.stdin)
    KEPT = {key: [kept(heap, key != "kept") for heap in REQUEST["heaps"]] for key in ("kept", "keptByClass")}
    json.dump({**KEPT, "masks": masks(REQUEST)}, sys.stdout)
