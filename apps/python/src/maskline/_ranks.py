"""This process's place among those that torchrun started."""

from __future__ import annotations

import os

from ._errors import bad_option

MOST_WORKERS = 256


def resolve_rank(rank: int | None, world_size: int | None) -> tuple[int, int]:
    if world_size is None:
        world_size = _from_environment("WORLD_SIZE", 1)
    if rank is None:
        # `world_size=1` under torchrun asks for the whole dataset.
        rank = 0 if world_size == 1 else _from_environment("RANK", -1)
        if rank < 0:
            raise bad_option("rank", f"given, or set as RANK, when the world size is {world_size}", None)
    return rank, world_size


def host_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def share_of_cores() -> int:
    return min(max(host_cores() // max(_from_environment("LOCAL_WORLD_SIZE", 1), 1), 1), MOST_WORKERS)


def _from_environment(name: str, default: int) -> int:
    text = os.environ.get(name, "").strip()
    if text and not text.isdecimal():
        raise bad_option(f"the environment variable {name}", "a whole number", text)
    return int(text) if text else default
