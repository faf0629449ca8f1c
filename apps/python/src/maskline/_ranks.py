"""This process's place among those that share a run."""

from __future__ import annotations

import os
import sys
from typing import Any, NamedTuple

from ._errors import MasklineError, bad_option

MOST_WORKERS = 256

# How many tasks a launcher started, the innermost launcher first. Tasks may be separate runs, so these only warn.
SIZE_VARIABLES = (
    "WORLD_SIZE",
    "OMPI_COMM_WORLD_SIZE",
    "MV2_COMM_WORLD_SIZE",
    "PMI_SIZE",
    "SLURM_STEP_NUM_TASKS",
    "SLURM_NTASKS",
)
# Above 0, each of these shows that there are other tasks, though not how many.
RANK_VARIABLES = ("RANK", "LOCAL_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID")


class Place(NamedTuple):
    rank: int
    world_size: int

    def __str__(self) -> str:
        return f"rank {self.rank} of {self.world_size}"


ALONE = Place(0, 1)


class Ranks:
    """Asks the arguments, then the environment, then torch.distributed.

    Evaluation is divided only where that is stated: a script that validates on one rank must get the whole dataset.
    """

    def __init__(self, rank: int | None, world_size: int | None, *, evaluation: bool) -> None:
        self._rank, self._world_size, self._evaluation = rank, world_size, evaluation
        stated = self._stated_place()
        self.is_inferred = stated is None and world_size is None
        """Whether the user left the number of ranks for us to find."""
        self._is_final = stated is not None or (evaluation and world_size is None)
        self.place = stated or (Place(rank or 0, 1) if self._is_final else self._infer())
        if self.place.rank >= self.place.world_size:
            raise bad_option("rank", f"less than world_size, which is {self.place.world_size}", self.place.rank)

    def follow_process_group(self) -> bool:
        """For a loader that was made before the group. Says whether its place has changed."""
        if self._is_final or _place_in_group() is None:
            return False
        before = self.place
        self.place, self._is_final = self._infer(), True
        return self.place != before

    def doubt(self) -> tuple[str, str] | None:
        """A warning's code and text, if ranks may be reading the same batches."""
        group = _place_in_group()
        if not self._is_final and self.place.world_size > 1 and _variable("NODE_RANK") is None:
            text = f"without RANK, this is taken for {self.place} by LOCAL_RANK, which holds only on a single machine"
            return "RANK_GUESSED", f"{text}; on several, call init_process_group before the first loop, or pass rank"
        if self._world_size is not None or group == self.place:
            return None
        others = f"torch.distributed has this process as {group}" if group else _sign_of_tasks()
        advice = "pass rank and world_size to divide the dataset, or world_size=1 to read all of it"
        if others and self.place == ALONE and self._evaluation:
            return "EVALUATION_NOT_DIVIDED", f"{others}, but this loader evaluates every image; {advice}"
        if group:
            return "RANK_CONFLICT", f"{others}, but this loader is {self.place}, as stated to it; {advice}"
        if others and self.place == ALONE:
            text = f"{others}, but this loader is {ALONE}, so all tasks would train on the same batches"
            return "RANK_UNKNOWN", f"{text}; call init_process_group before the first loop, {advice}"
        return None

    def _stated_place(self) -> Place | None:
        world_size = _variable("WORLD_SIZE") if self._world_size is None else self._world_size
        if world_size is None:
            return None
        # `world_size=1` under torchrun asks for the whole dataset.
        rank = self._rank if self._rank is not None else 0 if world_size == 1 else _variable("RANK")
        return None if rank is None else Place(rank, world_size)

    def _infer(self) -> Place:
        group = _place_in_group()
        if group and self._world_size in (None, group.world_size):
            self._is_final = True
            return Place(group.rank if self._rank is None else self._rank, group.world_size)
        world_size = self._world_size or _variable("WORLD_SIZE")
        if world_size is None:
            return Place(self._rank or 0, 1)
        rank = _rank_by_node() if world_size == _variable("WORLD_SIZE") else None
        if rank is None:
            ways = "given, or set as RANK, or known to torch.distributed before the loader is made"
            raise MasklineError("BAD_OPTION", f"rank must be {ways}, since the world size is {world_size}")
        return Place(rank, world_size)


def torch_distributed() -> Any:
    """The module, if a process group is up. Whoever made one has imported it, so torch is never imported here."""
    distributed: Any = sys.modules.get("torch.distributed")
    return distributed if hasattr(distributed, "is_initialized") and distributed.is_initialized() else None


def spread_over_ranks(state: dict[str, Any], world_size: int) -> dict[str, Any] | None:
    """A state of one rank as that of several, after as many images. None for any other state."""
    fingerprint, batch = state.get("fingerprint"), state.get("batch")
    if world_size == 1 or not (isinstance(batch, int) and isinstance(fingerprint, dict)):
        return None
    spread = {**state, "batch": batch // world_size, "fingerprint": {**fingerprint, "worldSize": world_size}}
    return spread if fingerprint.get("worldSize") == 1 else None


def host_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def share_of_cores() -> int:
    return min(max(host_cores() // (_variable("LOCAL_WORLD_SIZE") or 1), 1), MOST_WORKERS)


def _place_in_group() -> Place | None:
    distributed = torch_distributed()
    return Place(distributed.get_rank(), distributed.get_world_size()) if distributed else None


def _rank_by_node() -> int | None:
    """Lightning's ddp sets no RANK. On the first machine, local ranks are the global ones."""
    local, node, per_node = _variable("LOCAL_RANK"), _variable("NODE_RANK"), _variable("LOCAL_WORLD_SIZE")
    if local is None or not node:
        return local
    return node * per_node + local if per_node else None


def _sign_of_tasks() -> str | None:
    def number(name: str) -> int:
        # Not refused when malformed: these belong to other programs.
        text = os.environ.get(name, "")
        return int(text) if text.isdecimal() else 0

    for name in SIZE_VARIABLES:
        if number(name):
            return f"{name} is {number(name)}" if number(name) > 1 else None
    return next((f"{name} is {number(name)}" for name in RANK_VARIABLES if number(name)), None)


def _variable(name: str) -> int | None:
    text = os.environ.get(name, "").strip()
    if text and not text.isdecimal():
        raise bad_option(f"the environment variable {name}", "a whole number", text)
    return int(text) if text else None
