import inspect
import json

import maskline
import pytest
from maskline import transforms as T
from support import digest

BUILT_INS = [name for name in T.__all__ if inspect.isfunction(getattr(T, name))]


def test_every_function_is_documented():
    assert {"flip", "resize_shortest_edge", "one_of", "retina_net_targets"} <= set(BUILT_INS)
    assert [name for name in BUILT_INS if not getattr(T, name).__doc__.strip()] == []


def test_steps_are_those_of_a_pipeline_written_by_hand(shapes, tmp_path):
    steps = [
        T.flip(probability=1),
        T.one_of([T.affine(shear_x=(5, 10)), T.sequence([T.box_blur(), T.grayscale()])], weights=[1, 2]),
        T.mixup(partner=[T.flip_vertical()]),
        T.letterbox(64),
        T.normalize(**T.IMAGENET),
    ]
    by_hand = """[
      {"use": "flip", "probability": 1},
      {"use": "oneOf", "weights": [1, 2], "steps": [
        {"use": "affine", "shearX": [5, 10]}, {"use": "sequence", "steps": [{"use": "boxBlur"}, {"use": "grayscale"}]}
      ]},
      {"use": "mixup", "partner": [{"use": "flipVertical"}]},
      {"use": "letterbox", "size": 64},
      {"use": "normalize", "mean": [0.485, 0.456, 0.406], "std": [0.229, 0.224, 0.225], "scale": "0-1"}
    ]"""
    assert json.loads(json.dumps(steps)) == json.loads(by_hand)
    file = tmp_path / "pipeline.json"
    file.write_text(f'{{"format": "maskline-pipeline", "version": 1, "train": {by_hand}}}')
    digests = []
    for given in ({"transforms": steps}, {"pipeline": file}):
        with maskline.Loader(shapes, masks="dense", batch_size=6, workers=0, **given) as loader:
            digests.append([digest(batch) for batch in loader])
    assert digests[0] == digests[1] != []


def test_a_misspelt_option_is_refused_where_it_is_written():
    with pytest.raises(TypeError, match="probabilty"):
        T.flip(probabilty=0.5)
