"""Writes KerasCV's RetinaNet targets for the boxes of torchvision.json, for the tests of anchor-targets.

KerasCV does not import with today's Keras, so this needs an environment of its own:
pip install keras-cv==0.9.0 keras==3.6.0 tensorflow-cpu==2.18.0 tensorflow-datasets==4.9.7 "tensorflow-metadata<1.17"
"""

import hashlib
import importlib
import json
from pathlib import Path
from typing import Any

import numpy as np

FIXTURES = Path(__file__).parent.parent / "packages/anchor-targets/test/fixtures"


def answer(width: int, height: int, boxes: list[list[float]]) -> dict[str, Any]:
    keras_cv = importlib.import_module("keras_cv")
    generator = keras_cv.models.RetinaNet.default_anchor_generator("xyxy")
    anchors = np.concatenate(list(generator(image_shape=(height, width, 3)).values()))
    encoder = keras_cv.models.retinanet.LabelEncoder("xyxy", generator)
    # Each box is its own class, so the class targets are the matches.
    labels = {"boxes": np.array([boxes], np.float32), "classes": np.arange(len(boxes), dtype=np.float32)[None]}
    deltas, classes = encoder(np.zeros((1, height, width, 3), np.float32), labels)
    matches = np.asarray(classes)[0].astype(np.int32)
    matched = np.flatnonzero(matches >= 0)
    shown = matched[:: -(-len(matched) // 6)]
    return {
        "anchors": hashlib.sha256(anchors.tobytes()).hexdigest(),
        "matches": hashlib.sha256(matches.tobytes()).hexdigest(),
        "matched": len(matched),
        "shown": shown.tolist(),
        "deltas": np.asarray(deltas)[0, shown].tolist(),
    }


def main() -> None:
    lines = []
    for case in json.loads((FIXTURES / "torchvision.json").read_text()):
        given = {key: case[key] for key in ("width", "height", "boxes")}
        lines.append(json.dumps({"model": "keras-cv", **given, **answer(**given)}))
    (FIXTURES / "keras-cv.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")


if __name__ == "__main__":
    main()
