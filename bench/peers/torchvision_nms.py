"""The boxes of bench/src/maskline/nms.ts in torchvision's NMS."""

import torch
from timing import JOB, serve_rates
from torchvision.ops import nms

COUNT = 10_000
state = 1


def draw() -> float:
    global state
    state = state * 48271 % 2147483647
    return state / 2147483647


def guess(x: float, y: float, width: float, height: float) -> list[float]:
    sides = [(x, width, -0.6), (y, height, -0.6), (x, width, 0.4), (y, height, 0.4)]
    return [centre + size * (share + 0.2 * draw()) for centre, size, share in sides]


places = [(1000 * draw(), 1000 * draw(), 10 + 90 * draw(), 10 + 90 * draw()) for _ in range(JOB["objects"])]
boxes = torch.tensor([guess(*places[index % len(places)]) for index in range(COUNT)])
scores = torch.tensor([draw() for _ in range(COUNT)])


def step() -> int:
    nms(boxes, scores, 0.5)
    return 1


serve_rates(step, JOB["seconds"] / 4)
