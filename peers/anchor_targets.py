"""Anchors, matches and deltas by torchvision's own classes. As a script, answers a list of cases."""

import hashlib
import json
import math
import sys
from typing import Any

import torch
from torchvision.models.detection._utils import BoxCoder, Matcher, SSDMatcher
from torchvision.models.detection.anchor_utils import AnchorGenerator, DefaultBoxGenerator
from torchvision.models.detection.image_list import ImageList
from torchvision.models.detection.retinanet import _default_anchorgen
from torchvision.ops import box_iou

Case = dict[str, Any]

SSD300_SCALES = [0.07, 0.15, 0.33, 0.51, 0.69, 0.87, 1.05]
SSD300_RATIOS = [[2], [2, 3], [2, 3], [2, 3], [2], [2]]


def anchors_of(model: str, width: int, height: int) -> torch.Tensor:
    """`ssdlite` spreads its cells evenly, and `custom` is a RetinaNet with other sizes and ratios."""
    if model == "retinanet":
        strides, generator = [8, 16, 32, 64, 128], _default_anchorgen()
    elif model == "custom":
        strides, generator = [4, 16], AnchorGenerator(((13, 19), (50, 75)), ((0.3, 1.0), (0.3, 1.0)))
    elif model == "ssd":
        strides = [8, 16, 32, 64, 100, 300]
        generator = DefaultBoxGenerator(SSD300_RATIOS, scales=SSD300_SCALES, steps=strides)
    else:
        strides, generator = [16, 32, 64], DefaultBoxGenerator([[2, 3]] * 3, scales=[0.2, 0.5, 0.95, 1.0])
    features = [torch.empty(1, 1, math.ceil(height / stride), math.ceil(width / stride)) for stride in strides]
    anchors: torch.Tensor = generator(ImageList(torch.empty(1, 3, height, width), [(height, width)]), features)[0]
    return anchors


def digest(values: torch.Tensor) -> str:
    return hashlib.sha256(values.numpy().tobytes()).hexdigest()


def answer(case: Case) -> Case:
    """Anchors and matches must be equal bit for bit, so digests do. A few matched anchors are given in full."""
    is_ssd = case["model"].startswith("ssd")
    anchors = anchors_of(case["model"], case["width"], case["height"])
    boxes = torch.tensor(case["boxes"], dtype=torch.float32)
    matcher = SSDMatcher(0.5) if is_ssd else Matcher(0.5, 0.4, allow_low_quality_matches=True)
    matches = matcher(box_iou(boxes, anchors))
    matched = torch.where(matches >= 0)[0]
    shown = matched[:: math.ceil(len(matched) / 6)]
    coder = BoxCoder((10.0, 10.0, 5.0, 5.0) if is_ssd else (1.0, 1.0, 1.0, 1.0))
    return {
        "anchors": digest(anchors),
        "matches": digest(matches.int()),
        "matched": len(matched),
        "shown": shown.tolist(),
        "deltas": coder.encode_single(boxes[matches[shown]], anchors[shown]).tolist(),
        # The third delta is past the coder's clamp.
        "decoded": coder.decode_single(torch.tensor([[0.5, -1.0, 30.0, -0.7]]), anchors[:1])[0].tolist(),
    }


if __name__ == "__main__":
    torch.set_num_threads(1)
    json.dump([answer(case) for case in json.load(sys.stdin)], sys.stdout)
