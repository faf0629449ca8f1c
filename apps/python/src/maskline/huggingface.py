"""Hugging Face's Trainer, fed by Maskline's loaders. It needs `maskline[huggingface]`."""

from __future__ import annotations

import json
import pathlib
from collections.abc import Sequence
from typing import Any

import torch
import transformers
from accelerate.utils import gather_object
from transformers.trainer_utils import PREFIX_CHECKPOINT_DIR, EvalLoopOutput, denumpify_detensorize

from ._batch_data import Labels
from ._errors import MasklineError, bad_option
from ._huggingface_feeds import EvaluationFeed, TrainingFeed, Turn
from ._huggingface_form import ModelForm
from ._loader import Loader
from ._log import warn
from ._results import CocoResults

__all__ = ["Trainer"]

STATE_FILE = "maskline.json"


class Trainer(transformers.Trainer):
    """Takes a `maskline.Loader` wherever its parent takes a dataset, for the DETR family and Mask2Former.

    `compute_metrics` is given this rank's `CocoResults`, and `predict` returns them as its `predictions`.
    `labels`, `mean` and `std` are as in `Batch.to_detr`. The last two default to those of `processing_class`,
    or else to what the model's own image processor does.
    """

    def __init__(
        self,
        *args: Any,
        labels: Labels | None = None,
        mean: Sequence[float] | None = None,
        std: Sequence[float] | None = None,
        **keywords: Any,
    ) -> None:
        super().__init__(*args, **keywords)
        if self.args.n_gpu > 1:
            reason = (
                "DataParallel would cut each image's labels apart; start one process for each GPU, as torchrun does"
            )
            raise MasklineError("BAD_OPTION", reason)
        if self.args.auto_find_batch_size:
            raise bad_option("auto_find_batch_size", "False, since the loader makes the batches", True)
        self._form = ModelForm(self.model, self.processing_class, labels=labels, mean=mean, std=std)
        if self.train_dataset is not None:
            self._train_batch_size = self._adopt_batch_size("per_device_train_batch_size", self._train_loader)

    def get_train_dataloader(self) -> Any:
        return TrainingFeed(self._train_loader, self._form)

    def get_resumed_dataloader(self, dataloader: Any, num_batches: int) -> Any:
        return TrainingFeed(self._train_loader, self._form, skipped=num_batches)

    def get_eval_dataloader(self, eval_dataset: Any = None) -> Any:
        known: Any = self.eval_dataset
        if isinstance(eval_dataset, str):
            return self._evaluation_feed("eval_dataset", known[eval_dataset])
        return self._evaluation_feed("eval_dataset", known if eval_dataset is None else eval_dataset)

    def get_test_dataloader(self, test_dataset: Any) -> Any:
        return self._evaluation_feed("test_dataset", test_dataset)

    def num_examples(self, dataloader: Any) -> int:
        return int(dataloader.count_samples())

    def evaluation_loop(
        self,
        dataloader: Any,
        description: str,
        prediction_loss_only: bool | None = None,
        ignore_keys: list[str] | None = None,
        metric_key_prefix: str = "eval",
    ) -> EvalLoopOutput:
        self._results = CocoResults(dataloader.loader)
        self._losses: list[tuple[float, int]] = []
        output = super().evaluation_loop(dataloader, description, prediction_loss_only, ignore_keys, metric_key_prefix)
        losses = gather_object(self._losses)
        metrics = {"loss": sum(loss * images for loss, images in losses) / sum(images for _, images in losses)}
        results: Any = self._results
        if self.compute_metrics is not None and not self.args.prediction_loss_only:
            metrics |= denumpify_detensorize(self.compute_metrics(results))  # type: ignore[no-untyped-call]
        prefix = f"{metric_key_prefix}_"
        named = {prefix + name.removeprefix(prefix): value for name, value in metrics.items()}
        return output._replace(predictions=results, metrics={**(output.metrics or {}), **named})

    def prediction_step(
        self, model: torch.nn.Module, inputs: Any, prediction_loss_only: bool, ignore_keys: list[str] | None = None
    ) -> tuple[None, None, None]:
        """Gives its parent nothing to gather, which would pile up every output in memory."""
        turn: Turn = inputs
        with torch.no_grad(), self.compute_loss_context_manager():
            loss, outputs = self.compute_loss(
                model, self._prepare_inputs(self._form.inputs(turn.batch)), return_outputs=True
            )
        if not turn.is_repeat:
            self._losses.append((loss.mean().item(), len(turn.batch)))
            if not prediction_loss_only:
                self._form.add_outputs(self._results, turn.batch, outputs)
        return None, None, None

    @property
    def _train_loader(self) -> Loader:
        if not isinstance(self.train_dataset, Loader):
            raise bad_option("train_dataset", "a maskline.Loader", type(self.train_dataset).__name__)
        return self.train_dataset

    def _evaluation_feed(self, name: str, loader: object) -> EvaluationFeed:
        if not (isinstance(loader, Loader) and loader._evaluation):
            raise MasklineError("BAD_OPTION", f"{name} must be a maskline.Loader with eval=True")
        self._adopt_batch_size("per_device_eval_batch_size", loader)
        return EvaluationFeed(loader)

    def _adopt_batch_size(self, name: str, loader: Loader) -> int:
        """Logs, rates and DeepSpeed read it from the arguments."""
        stated = getattr(self.args, name)
        if stated not in (loader.batch_size, getattr(transformers.TrainingArguments, name)):
            warn("BATCH_SIZE_IGNORED", f"{name} is {stated}, but the loader's batch_size of {loader.batch_size} holds")
        setattr(self.args, name, loader.batch_size)
        return loader.batch_size

    def _save_checkpoint(self, model: torch.nn.Module, trial: Any) -> None:
        if self.args.should_save:
            folder = pathlib.Path(self._get_output_dir(trial), f"{PREFIX_CHECKPOINT_DIR}-{self.state.global_step}")
            folder.mkdir(parents=True, exist_ok=True)
            (folder / STATE_FILE).write_text(json.dumps(self._train_loader.state_dict()), encoding="utf-8")
        super()._save_checkpoint(model, trial)

    def _load_from_checkpoint(self, resume_from_checkpoint: str, model: torch.nn.Module | None = None) -> None:
        """Weights are saved under their former names, which the parent skips and `from_pretrained` translates."""
        target: Any = self.model if model is None else model
        is_sharded = self.is_fsdp_enabled or self.is_deepspeed_enabled
        if is_sharded or not isinstance(target, transformers.PreTrainedModel):
            return super()._load_from_checkpoint(resume_from_checkpoint, model)
        saved = type(target).from_pretrained(resume_from_checkpoint, config=target.config)
        target.load_state_dict(saved.state_dict())

    def _inner_training_loop(self, *args: Any, **keywords: Any) -> Any:
        """The parent counts its way to the place. The state adds the bad files, and refuses other data or steps."""
        folder = keywords.get("resume_from_checkpoint")
        if folder and not self.args.ignore_data_skip and (file := pathlib.Path(folder, STATE_FILE)).exists():
            self._train_loader.load_state_dict(json.loads(file.read_text(encoding="utf-8")))
        return super()._inner_training_loop(*args, **keywords)
