"""Loaders in the shapes that the loops of Hugging Face's Trainer read."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from accelerate.utils import gather_object

from ._batch import Batch
from ._errors import MasklineError
from ._huggingface_form import ModelForm
from ._loader import Loader


class TrainingFeed:
    def __init__(self, loader: Loader, form: ModelForm, *, skipped: int = 0) -> None:
        self._loader, self._form, self._skipped = loader, form, skipped

    def __len__(self) -> int:
        return len(self._loader)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return map(self._form.inputs, self._loader)

    def count_samples(self) -> int:
        return len(self._loader.sampler) * self._loader.world_size

    def set_epoch(self, epoch: int) -> None:
        state = self._loader.state_dict()
        if self._skipped or state["batch"]:
            self._loader.load_state_dict({**state, "epoch": epoch, "batch": self._skipped})
        else:
            # After a whole epoch, this keeps the batches that were made ahead.
            self._loader.set_epoch(epoch)


class Turn(NamedTuple):
    batch: Batch
    is_repeat: bool


class EvaluationFeed:
    """These models' losses wait for all ranks, so a rank that has run out repeats its last batch until all have."""

    def __init__(self, loader: Loader) -> None:
        self.loader = loader

    def __len__(self) -> int:
        return len(self.loader)

    def __iter__(self) -> Iterator[Turn]:
        batches, last = iter(self.loader), None
        while True:
            batch = next(batches, None)
            have_one = gather_object([batch is not None])
            if last is None and not all(have_one):
                raise MasklineError("NO_USABLE_SAMPLE", "evaluation needs at least one image for each process")
            if not any(have_one):
                return
            last = last if batch is None else batch
            assert last is not None
            yield Turn(last, is_repeat=batch is None)

    def count_samples(self) -> int:
        return len(self.loader.dataset)
