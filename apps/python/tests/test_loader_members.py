"""What trainers expect of a DataLoader."""

import json
import pickle

import maskline
import pytest
from support import digest, open_loader


def test_the_dataset_of_a_path_is_parsed_only_when_asked(shapes, monkeypatch, tmp_path):
    monkeypatch.chdir(shapes.parent)
    given = {"images": "images", "data_options": {"select_categories": ["kind 7"]}}
    with open_loader(shapes.name, **given, eval=True, batch_size=2, rank=2, world_size=5) as loader:
        monkeypatch.chdir(tmp_path)
        dataset = loader.dataset
        assert isinstance(dataset, maskline.Dataset) and not hasattr(dataset, "labels")
        assert dataset._plan._inspector is None
        assert len(pickle.loads(pickle.dumps(dataset))) == len(json.loads(shapes.read_text())["images"])
        assert [category["name"] for category in dataset.categories] == ["kind 7"]
        assert len(loader.sampler) == sum(len(batch) for batch in loader) == 2


def test_the_sampler_counts_the_samples_of_an_epoch(loader):
    assert (loader.batch_size, len(loader.sampler)) == (2, sum(len(batch) for batch in loader))


def test_the_sampler_moves_a_loop_until_it_has_read(loader, epochs):
    loop = iter(loader)
    loader.sampler.set_epoch(3)
    assert [digest(batch) for batch in loop] == epochs[3]
    loop = iter(loader)
    next(loop)
    loader.sampler.set_epoch(1)
    with pytest.raises(maskline.MasklineError, match="STALE_LOOP"):
        next(loop)
    assert [digest(batch) for batch in loader] == epochs[1]
