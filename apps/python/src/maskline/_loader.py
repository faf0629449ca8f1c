from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from ._arguments import BYTES, FLAG, INTEGER, NAME, NUMBER, SECONDS, Path, checked, given, optional, optional_integer
from ._dataset import Dataset
from ._dataset_unopened import UnopenedDataset
from ._epoch_reader import EpochReader
from ._errors import MasklineError, bad_option
from ._node_loader import NodeLoader
from ._python_step import Step, divide_steps
from ._ranks import MOST_WORKERS, Ranks
from ._request import data_request, pipeline_request, wording

if TYPE_CHECKING:
    import torch

    from ._device import Uploader

MOST_PREFETCH = 1024
MOST_RANKS = 2**31


class Loader(EpochReader):
    """Batches from a Node process that this starts and owns. Each `for` over it reads one epoch.

    `dataset` is a `Dataset`, an annotation file or a folder, or None for the demo. Give one of `transforms`, which
    run as given, a `recipe` and a `pipeline`. `options` are the recipe's or the pipeline file's, `collate` the
    collator's, and `data_options` the dataset's.
    Tensors are NumPy arrays, unless a torch `device` is given. `timeout` is in seconds, and `memory_budget` in bytes.
    """

    batch_sampler = None
    """Lightning reads it from any validation loader that has a `sampler`."""

    def __init__(
        self,
        dataset: Dataset | Path | None,
        *,
        images: Path | None = None,
        format: str | None = None,
        split: str | None = None,
        data_options: Mapping[str, Any] | None = None,
        recipe: str | None = None,
        pipeline: Path | Mapping[str, Any] | None = None,
        transforms: Sequence[Step] | None = None,
        options: Mapping[str, Any] | None = None,
        collate: Mapping[str, Any] | None = None,
        masks: Literal["dense", "bits", "rle", "none"] | None = None,
        eval: bool = False,
        batch_size: int = 8,
        seed: int = 0,
        shuffle: bool | None = None,
        repeat_threshold: float | None = None,
        rank: int | None = None,
        world_size: int | None = None,
        workers: int | None = None,
        prefetch: int | None = None,
        memory_budget: float | None = None,
        on_error: Literal["fail", "skip"] = "fail",
        error_budget: float | None = None,
        timeout: float | None = 120,
        allow_mismatch: bool = False,
        device: str | torch.device | None = None,
        compact: bool | None = None,
        shared_memory: bool = True,
    ) -> None:
        evaluation = bool(optional("eval", eval, FLAG))
        rank = optional_integer("rank", rank, 0, MOST_RANKS)
        ranks = Ranks(rank, optional_integer("world_size", world_size, 1, MOST_RANKS), evaluation=evaluation)
        timeout = optional("timeout", timeout, SECONDS)
        steps = None if transforms is None else divide_steps(transforms)
        choice, overrides = pipeline_request(
            recipe=recipe, pipeline=pipeline, steps=steps, options=options, collate=collate, masks=masks
        )
        settings = overrides | given(
            evaluation=evaluation,
            batchSize=checked("batch_size", batch_size, INTEGER),
            seed=optional("seed", seed, INTEGER),
            shuffle=optional("shuffle", shuffle, FLAG),
            repeatThreshold=optional("repeat_threshold", repeat_threshold, NUMBER),
            workers=optional_integer("workers", workers, 0, MOST_WORKERS),
            prefetch=optional_integer("prefetch", prefetch, 0, MOST_PREFETCH),
            memoryBudget=optional("memory_budget", memory_budget, BYTES),
            onError=optional("on_error", on_error, NAME),
            errorBudget=optional("error_budget", error_budget, NUMBER),
            timeout=None if timeout is None or timeout == math.inf else timeout * 1000,
            allowMismatch=optional("allow_mismatch", allow_mismatch, FLAG),
        )
        data = data_request(
            dataset, images=images, format=format, split=split, data_options=data_options, on_error=on_error
        )
        shares_memory = optional("shared_memory", shared_memory, FLAG)
        compact = optional("compact", compact, FLAG)
        uploader = None if device is None else _create_uploader(device)
        if compact and uploader is None:
            raise bad_option("compact", "False without a device, since torch finishes such batches", compact)
        if compact is None:
            compact = uploader is not None and uploader.device.type != "cpu"
        has_functions = bool(steps and steps.in_python)
        request = choice | data | {"loader": settings, "compact": compact or has_functions}
        request["wording"] = wording(choice, steps, options=options, collate=collate, data_options=data_options)
        node = NodeLoader(request, shares_memory=shares_memory)
        super().__init__(node, ranks, steps=steps, uploader=uploader, compact=compact, timeout=timeout)

        self._evaluation = evaluation
        self.batch_size: int = int(settings["batchSize"])
        """On this rank."""
        if not isinstance(dataset, Dataset):
            fingerprint = self._checkpoint["fingerprint"]["dataset"]
            dataset = UnopenedDataset(data.get("dataset"), data["dataOptions"], fingerprint)
        # Holding it also keeps any files of its own, which Node reads.
        self.dataset: Dataset = dataset
        """That of all ranks. If the loader was given a path, the first question to this parses it again."""

    def __enter__(self) -> Loader:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def sampler(self) -> Sampler:
        # Not kept: a cycle would leave Node running until the next garbage collection.
        return Sampler(self)


class Sampler:
    """What trainers ask of a DataLoader's sampler. The order itself is Node's."""

    def __init__(self, loader: Loader) -> None:
        self._loader = loader

    def __len__(self) -> int:
        """The samples of a whole epoch on this rank."""
        loader = self._loader
        if loader._evaluation:
            return len(range(loader.rank, len(loader.dataset), loader.world_size))
        return len(loader) * loader.batch_size

    def set_epoch(self, epoch: int) -> None:
        """As the loader's. As with torch's samplers, it also holds for a loop that is made but has read nothing."""
        self._loader._aim_at_epoch(epoch)


def _create_uploader(device: str | torch.device) -> Uploader:
    try:
        from ._device import Uploader
    except ModuleNotFoundError as error:
        reason = "a device needs PyTorch: run `pip install torch`, or leave device out for NumPy arrays"
        raise MasklineError("TORCH_NOT_FOUND", reason) from error
    return Uploader(device)
