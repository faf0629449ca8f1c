"""Ultralytics' trainers, fed by Maskline. This imports Ultralytics, whose licence (AGPL-3.0) then applies to you."""

from importlib.util import find_spec

if find_spec("ultralytics") is None:
    raise ModuleNotFoundError(
        "maskline.ultralytics needs Ultralytics: run `pip install ultralytics`", name="ultralytics"
    )

from ._loader import TrainingLoader, training_loader
from ._trainers import DetectionTrainer, OBBTrainer, PoseTrainer, SegmentationTrainer

__all__ = ["DetectionTrainer", "OBBTrainer", "PoseTrainer", "SegmentationTrainer", "TrainingLoader", "training_loader"]
