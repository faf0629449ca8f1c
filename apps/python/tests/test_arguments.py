import inspect
from pathlib import Path

import maskline
import numpy as np
import pytest
from support import digest, open_loader

ANNOTATIONS = {"images": [{"id": one, "file_name": f"{one}.jpg"} for one in range(5000)]}
WRONG = [ANNOTATIONS, ANNOTATIONS["images"], "x" * 100_000, np.zeros((900, 4)), object(), b"x" * 100_000]
GOOD = {"boxes": [[1, 1, 9, 9]], "scores": [0.5], "labels": [0]}


def refusal(call, *arguments, **keywords):
    with pytest.raises(maskline.MasklineError) as raised:
        call(*arguments, **keywords)
    assert len(str(raised.value)) < 300
    return raised.value.message


@pytest.mark.parametrize("name", inspect.signature(maskline.Loader).parameters)
def test_every_argument_of_a_wrong_type_is_named_in_a_short_message(name):
    for value in WRONG:
        if name.endswith(("options", "collate")) and isinstance(value, dict | list):
            value = {"size": set(range(5000))}
        assert refusal(maskline.Loader, **{"dataset": None, name: value}).startswith(f"{name} must be")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"dataset": ANNOTATIONS}, "dataset must be a path or a maskline.Dataset, but is a dict of length 1"),
        ({"options": {"sise": 64}}, "UNKNOWN_OPTION.*sise"),
        ({"recipe": "nothing"}, "BAD_OPTION.*lsj"),
        ({"options": {"size": float("nan")}}, "options must be JSON"),
        ({"options": {"size": ANNOTATIONS}}, r"^.{0,100}size must be.{0,1700}$"),
        ({"batch_size": "8"}, "batch_size must be an integer, but is '8'"),
        ({"shared_memory": "false"}, "shared_memory must be True or False"),
        ({"memory_budget": "1GB"}, "memory_budget must be"),
        ({"workers": -1}, "workers must be"),
        ({"timeout": 0}, "timeout must be"),
        ({"compact": True}, "compact must be"),
        ({"world_size": 2}, "rank must be"),
        ({"rank": 2, "world_size": 2}, "rank must be less than world_size"),
    ],
)
def test_wrong_options_are_refused_at_once(shapes, given, message):
    with pytest.raises(maskline.MasklineError, match=message):
        open_loader(**{"dataset": shapes, **given})


def test_values_may_be_spelled_as_configurations_give_them(shapes, epochs):
    given = {"batch_size": 2.0, "seed": np.int64(3), "shuffle": np.True_, "eval": None, "timeout": float("inf")}
    with open_loader(str(shapes), recipe=Path("lsj"), options=[("size", np.int32(192))], **given) as loader:
        assert digest(next(iter(loader))) == epochs[0][0]


def test_methods_name_an_argument_of_a_wrong_type(loader, tmp_path):
    batch = next(iter(loader))
    results = maskline.CocoResults(loader)
    for value in WRONG:
        assert refusal(loader.set_epoch, value).startswith("epoch must be")
        assert "state_dict()" in refusal(loader.load_state_dict, value)
        assert refusal(maskline.CocoResults, value).startswith("loader must be")
        assert refusal(results.add, value, [GOOD] * 2).startswith("batch must be")
        assert refusal(results.add, batch, value).startswith("predictions must be a list of 2")
        assert refusal(results.add_torchvision, batch, value).startswith("outputs must be a list of 2")
        assert refusal(results.add_detr, batch, value).startswith("outputs must have logits")
        assert refusal(results.write, value).startswith("path must be")
        assert refusal(results.write, tmp_path / "results.json", gather=value).startswith("gather must be")
        assert refusal(batch.to_detr, mean=value).startswith("mean must be")
        assert refusal(batch.to_torchvision, labels=value).startswith("labels must be")
        for name in ("boxes", "labels", "masks_over", "mask_stride", "mask_threshold", "keypoint_mirror"):
            assert refusal(results.add, batch, [GOOD] * 2, **{name: value}).startswith(f"{name} must be")
    assert "boxes, all finite" in refusal(results.add, batch, [GOOD | {"boxes": [[1, 2], [3]]}] * 2)
    assert refusal(results.add, batch, [GOOD | {"masks": [{"counts": "0"}]}] * 2).startswith("masks must be")
