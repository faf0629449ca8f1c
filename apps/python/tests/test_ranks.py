"""Launchers are faked here. test_torchrun.py has real processes."""

import json
import os
import sys
from types import SimpleNamespace

import maskline
import pytest
from maskline._ranks import Ranks
from support import BIG_ID, digest, open_loader

LIGHTNING = {"WORLD_SIZE": 4, "LOCAL_RANK": 1, "NODE_RANK": 0}
SRUN = {"SLURM_NTASKS": 4, "SLURM_STEP_NUM_TASKS": 4, "SLURM_PROCID": 0}
TORCHRUN = {"WORLD_SIZE": 4, "RANK": 3}
EVALUATION = {"evaluation": True}


@pytest.fixture
def launch(monkeypatch):
    def set_up(variables=None, group=None):
        for name, value in (variables or {}).items():
            monkeypatch.setenv(name, str(value))
        if group:
            fake = SimpleNamespace(
                is_initialized=lambda: True, get_rank=lambda: group[0], get_world_size=lambda: group[1]
            )
            monkeypatch.setitem(sys.modules, "torch.distributed", fake)

    return set_up


def find_ranks(rank=None, world_size=None, evaluation=False):
    return Ranks(rank, world_size, evaluation=evaluation)


def outcome(ranks):
    return ranks.place, (ranks.doubt() or [None])[0]


@pytest.mark.parametrize(
    ("variables", "group", "given", "place", "warning"),
    [
        ({}, None, {}, (0, 1), None),
        ({}, (0, 1), EVALUATION, (0, 1), None),
        (TORCHRUN, None, {}, (3, 4), None),
        (TORCHRUN, (3, 4), EVALUATION, (3, 4), None),
        (TORCHRUN, (3, 4), {"world_size": 1}, (0, 1), None),
        (TORCHRUN, (3, 4), {"rank": 1, "world_size": 2}, (1, 2), None),
        # mp.spawn
        ({}, (1, 2), {}, (1, 2), None),
        ({"WORLD_SIZE": 2}, (1, 2), {}, (1, 2), None),
        ({}, (1, 2), {"rank": 1}, (1, 2), None),
        ({}, (1, 2), {"world_size": 2, **EVALUATION}, (1, 2), None),
        ({}, (1, 2), EVALUATION, (0, 1), "EVALUATION_NOT_DIVIDED"),
        ({}, (1, 2), {"world_size": 1, **EVALUATION}, (0, 1), None),
        # A cluster that counts machines, each of which spawns its own ranks.
        ({"WORLD_SIZE": 2, "RANK": 1}, (5, 8), {}, (1, 2), "RANK_CONFLICT"),
        ({"WORLD_SIZE": 1, "RANK": 0}, (1, 2), {}, (0, 1), "RANK_CONFLICT"),
        (LIGHTNING, None, {}, (1, 4), None),
        (LIGHTNING, (1, 4), EVALUATION, (0, 1), "EVALUATION_NOT_DIVIDED"),
        (LIGHTNING | {"NODE_RANK": 1}, (3, 4), {}, (3, 4), None),
        (LIGHTNING | {"NODE_RANK": 1, "LOCAL_WORLD_SIZE": 2}, None, {}, (3, 4), None),
        ({"WORLD_SIZE": 4, "LOCAL_RANK": 1}, None, {}, (1, 4), "RANK_GUESSED"),
        (SRUN, None, {}, (0, 1), "RANK_UNKNOWN"),
        (SRUN, None, EVALUATION, (0, 1), "EVALUATION_NOT_DIVIDED"),
        (SRUN, None, {"world_size": 1}, (0, 1), None),
        (SRUN, (2, 4), {}, (2, 4), None),
        (SRUN | {"SLURM_STEP_NUM_TASKS": 1}, None, {}, (0, 1), None),
        (SRUN | TORCHRUN, None, {}, (3, 4), None),
        ({"SLURM_NTASKS": 2, "SLURM_PROCID": 0}, None, {}, (0, 1), "RANK_UNKNOWN"),
        ({"OMPI_COMM_WORLD_SIZE": 2}, None, {}, (0, 1), "RANK_UNKNOWN"),
        ({"PMI_SIZE": 2}, None, {}, (0, 1), "RANK_UNKNOWN"),
        ({"PMIX_RANK": 1}, None, {}, (0, 1), "RANK_UNKNOWN"),
        ({"LOCAL_RANK": 1}, None, {}, (0, 1), "RANK_UNKNOWN"),
        ({"LOCAL_RANK": -1, "SLURM_NTASKS": "many"}, None, {}, (0, 1), None),
    ],
)
def test_the_place_under_each_launcher(launch, variables, group, given, place, warning):
    launch(variables, group)
    assert outcome(find_ranks(**given)) == (place, warning)


@pytest.mark.parametrize(
    ("variables", "group", "given"),
    [({"WORLD_SIZE": 2}, None, {}), (LIGHTNING | {"NODE_RANK": 1}, None, {}), ({}, (1, 4), {"world_size": 2})],
)
def test_a_rank_that_cannot_be_told_is_refused(launch, variables, group, given):
    launch(variables, group)
    with pytest.raises(maskline.MasklineError, match="rank must be given"):
        find_ranks(**given)


@pytest.mark.parametrize(
    ("before", "given", "place", "warning"),
    [
        ({}, {}, (3, 4), None),
        (SRUN, {}, (3, 4), None),
        ({"WORLD_SIZE": 4, "LOCAL_RANK": 1}, {}, (3, 4), None),
        ({}, {"world_size": 1}, (0, 1), None),
        ({}, EVALUATION, (0, 1), "EVALUATION_NOT_DIVIDED"),
        ({"WORLD_SIZE": 2, "RANK": 1}, {}, (1, 2), "RANK_CONFLICT"),
    ],
)
def test_a_group_that_starts_later(launch, before, given, place, warning):
    launch(before)
    ranks = find_ranks(**given)
    first = ranks.place
    launch(group=(3, 4))
    assert ranks.follow_process_group() == (place != first)
    assert outcome(ranks) == (place, warning)


def test_a_loader_used_before_its_group_goes_on_as_its_rank(shapes, epochs, launch, monkeypatch, tmp_path, caplog):
    launch(SRUN)
    monkeypatch.chdir(shapes.parent)
    with open_loader(shapes.name, images="images") as loader:
        early = next(iter(loader))
        monkeypatch.chdir(tmp_path)
        launch(group=(1, 2))
        # Batches are dealt to the ranks in turn.
        assert [digest(batch) for batch in loader] == epochs[1][1::2]
        assert (loader.rank, loader.world_size, len(loader)) == (1, 2, 3)
    assert digest(early) == epochs[0][0]
    unknown, changed = caplog.messages
    assert "RANK_UNKNOWN: SLURM_STEP_NUM_TASKS is 4" in unknown
    assert "RANK_CHANGED" in changed and "was 6 and is 3" in changed


def test_a_state_of_one_rank_resumes_where_nobody_stated_the_ranks(shapes, loader, epochs, launch, caplog):
    state = json.loads(json.dumps(loader.state_dict())) | {"epoch": 1, "batch": 2}
    launch(group=(1, 2))
    with open_loader(shapes) as spawned:
        with pytest.raises(maskline.MasklineError, match=r"another run: seed was 4 and is 3\."):
            spawned.load_state_dict(state | {"fingerprint": state["fingerprint"] | {"seed": 4}})
        with pytest.raises(maskline.MasklineError, match="was 3 and is 2"):
            spawned.load_state_dict(state | {"fingerprint": state["fingerprint"] | {"worldSize": 3}})
        assert not caplog.messages
        spawned.load_state_dict(state)
        assert [digest(batch) for batch in spawned] == epochs[1][3::2]
        spawned.load_state_dict(spawned.state_dict())
    assert len(caplog.messages) == 1 and "CHECKPOINT_OF_ONE_RANK" in caplog.text


def test_ranks_and_workers_come_from_the_environment(shapes, launch, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    launch({"RANK": 3, "WORLD_SIZE": 8, "LOCAL_WORLD_SIZE": 4})
    with open_loader(shapes, eval=True, workers=None) as loader:
        assert loader.workers == 2
        assert [batch.image_ids for batch in loader] == [[103, BIG_ID]]
        state = loader.state_dict()
        with pytest.raises(maskline.MasklineError, match="was 1 and is 8"):
            loader.load_state_dict(state | {"fingerprint": state["fingerprint"] | {"worldSize": 1}})
    with open_loader(shapes, eval=True, rank=12, world_size=13) as loader:
        assert (len(loader), list(loader), loader.epoch) == (0, [], 1)
