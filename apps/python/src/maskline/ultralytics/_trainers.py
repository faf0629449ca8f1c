"""Only the training loader is replaced. Validation stays Ultralytics' own, so that its mAP is comparable."""

from __future__ import annotations

from typing import Any

from ultralytics.models import yolo

from ._hyperparameters import refuse_unsupported
from ._loader import training_loader


class DetectionTrainer(yolo.detect.DetectionTrainer):  # type: ignore[misc]
    """For `YOLO(...).train(trainer=DetectionTrainer)`."""

    def get_dataset(self) -> dict[str, Any]:
        data: dict[str, Any] = super().get_dataset()
        # Here, so that no model is built and no rank started in vain.
        refuse_unsupported(self.args, data)
        return data

    def get_dataloader(self, dataset_path: Any, batch_size: int = 16, rank: int = 0, mode: str = "train") -> Any:
        if mode != "train":
            return super().get_dataloader(dataset_path, batch_size, rank, mode)
        # Elsewhere the trainer's own move is as good as ours.
        device = self.device if self.device.type == "cuda" else None
        data = {**self.data, "train": dataset_path}
        loader = training_loader(data, self.args, batch_size=batch_size, rank=rank, device=device)
        loader.set_epoch(self.start_epoch)
        return loader

    def resume_training(self, ckpt: Any) -> None:
        super().resume_training(ckpt)
        self.train_loader.set_epoch(self.start_epoch)


class SegmentationTrainer(DetectionTrainer, yolo.segment.SegmentationTrainer):  # type: ignore[misc]
    """For `YOLO(...).train(trainer=SegmentationTrainer)`."""


class PoseTrainer(DetectionTrainer, yolo.pose.PoseTrainer):  # type: ignore[misc]
    """For `YOLO(...).train(trainer=PoseTrainer)`."""


class OBBTrainer(DetectionTrainer, yolo.obb.OBBTrainer):  # type: ignore[misc]
    """For `YOLO(...).train(trainer=OBBTrainer)`."""
