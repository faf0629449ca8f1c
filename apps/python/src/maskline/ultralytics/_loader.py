"""A `Loader` with the members that Ultralytics' trainers use."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import psutil
from ultralytics.cfg import get_cfg
from ultralytics.data.utils import check_det_dataset

from .._loader import Loader
from .._ranks import host_cores, share_of_cores, torch_distributed
from ._augmentations import filter_chance, own_steps, recipe_with
from ._hyperparameters import WITHOUT_MIXES, collate_options, recipe_options, refuse_unsupported
from ._labels import scan, to_dataset

if TYPE_CHECKING:
    import torch


def training_loader(
    data: str | os.PathLike[str] | Mapping[str, Any],
    hyperparameters: Any = None,
    *,
    batch_size: int | None = None,
    rank: int = -1,
    device: str | torch.device | None = None,
) -> TrainingLoader:
    """The batches that Maskline's trainers train on, as the dicts that Ultralytics' losses take.

    `data` is a data.yaml, or the dict that Ultralytics has made of one. `hyperparameters` is a dict of those that
    differ from its defaults, such as `{"task": "segment", "imgsz": 320}`, or a trainer's `args`. `batch_size` is this
    rank's, by default `batch`. With a local `rank` other than -1, the process group divides the images.
    """
    hyp = hyperparameters if hasattr(hyperparameters, "imgsz") else get_cfg(overrides=dict(hyperparameters or {}))
    described = data if isinstance(data, Mapping) else check_det_dataset(os.fspath(data))
    refuse_unsupported(hyp, described)
    batch_size = hyp.batch if batch_size is None else batch_size
    steps = own_steps(hyp)
    group = torch_distributed() if rank != -1 else None

    scanned = scan(hyp, described, batch_size, rank)
    labels = scanned.labels
    dataset = to_dataset(labels, described, hyp.task)
    options = recipe_options(hyp, described, has_polygons=any(len(label["segments"]) for label in labels))
    options["filters"] = filter_chance(hyp, scanned)
    collate = collate_options(hyp)
    if hyp.cache:
        # With every picture at hand, Ultralytics too takes partners from the whole dataset.
        options["partners"] = "dataset"
        collate["cache_bytes"] = _cache_bytes(labels)

    def open_loader(changes: Mapping[str, Any]) -> Loader:
        chosen = {**options, **changes}
        pipeline: dict[str, Any] = (
            {"transforms": recipe_with(steps, chosen)} if steps else {"recipe": "yolo", "options": chosen}
        )
        return Loader(
            dataset,
            **pipeline,
            collate=collate,
            batch_size=batch_size,
            seed=hyp.seed,
            rank=group.get_rank() if group else 0,
            world_size=group.get_world_size() if group else 1,
            workers=min(hyp.workers, share_of_cores()),
            device=device,
        )

    return TrainingLoader(open_loader, labels, batch_size)


def _cache_bytes(labels: list[dict[str, Any]]) -> int:
    """Room for every picture, at up to four bytes a pixel, within this rank's share of half the free memory."""
    wanted: int = sum(4 * height * width for height, width in (label["shape"] for label in labels))
    free: int = psutil.virtual_memory().available
    return min(wanted, free // 2 * share_of_cores() // host_cores())


class TrainingLoader:
    """Each `for` reads one epoch. `training_loader` makes it."""

    # No batch is short: the last is topped up.
    drop_last = False

    def __init__(
        self, open_loader: Callable[[Mapping[str, Any]], Loader], labels: list[dict[str, Any]], batch_size: int
    ) -> None:
        self._open_loader = open_loader
        self.loader = open_loader({})
        """The `maskline.Loader` at work. `close_mosaic` replaces it."""
        self.batch_size = batch_size
        self._labels = labels
        self._length = len(self.loader)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[dict[str, Any]]:
        # A generator: trainers make iterators that they never advance, or advance only after closing the mosaic.
        for batch in self.loader:
            yield batch.to_ultralytics(overlap_mask=None if batch.masks is None else False)

    def __enter__(self) -> TrainingLoader:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def dataset(self) -> _Images:
        return _Images(self, self._labels)

    @property
    def sampler(self) -> _Sampler:
        return _Sampler(self)

    @property
    def num_workers(self) -> int:
        return self.loader.workers

    def set_epoch(self, epoch: int) -> None:
        self.loader.set_epoch(epoch)

    def close_mosaic(self) -> None:
        """Ends mosaic, mixup, cutmix and copy-paste, from the start of this epoch."""
        epoch = self.loader.epoch
        self.loader.close()
        self.loader = self._open_loader(WITHOUT_MIXES)
        self.loader.set_epoch(epoch)

    def reset(self) -> None:
        """Trainers call this to restart their workers after `close_mosaic`, which here has done that."""

    def close(self) -> None:
        self.loader.close()


class _Images:
    def __init__(self, owner: TrainingLoader, labels: list[dict[str, Any]]) -> None:
        self._owner = owner
        self.labels = labels

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def im_files(self) -> list[str]:
        return [label["im_file"] for label in self.labels]

    def close_mosaic(self, hyp: Any = None) -> None:
        self._owner.close_mosaic()


class _Sampler:
    def __init__(self, owner: TrainingLoader) -> None:
        self._owner = owner

    def __len__(self) -> int:
        return len(self._owner) * self._owner.batch_size

    def set_epoch(self, epoch: int) -> None:
        self._owner.set_epoch(epoch)
