"""Writes torchvision's anchor targets for generated boxes, for the tests of anchor-targets."""

import json
import random
from pathlib import Path

from anchor_targets import answer

OUT = Path(__file__).parent.parent / "packages/anchor-targets/test/fixtures/torchvision.json"

CANVASES = [
    ("retinanet", 640, 640),
    ("retinanet", 333, 250),
    ("custom", 130, 97),
    ("ssd", 300, 300),
    ("ssd", 411, 290),
    ("ssdlite", 320, 320),
]


def draw_box(generator: random.Random, width: int, height: int) -> list[float]:
    """Half have whole corners, and many are small: both make ties."""
    digits = generator.choice([0, 2])
    box_width, box_height = (2 * (side / 2) ** generator.random() for side in (width, height))
    left, top = generator.uniform(0, width - box_width), generator.uniform(0, height - box_height)
    return [round(edge, digits) for edge in (left, top, left + box_width, top + box_height)]


def main() -> None:
    generator = random.Random(0)
    lines = []
    for model, width, height in CANVASES:
        boxes = [draw_box(generator, width, height) for _ in range(40)]
        case = {"model": model, "width": width, "height": height, "boxes": [*boxes, boxes[0]]}
        lines.append(json.dumps({**case, **answer(case)}))
    OUT.write_text("[\n" + ",\n".join(lines) + "\n]\n")


if __name__ == "__main__":
    main()
