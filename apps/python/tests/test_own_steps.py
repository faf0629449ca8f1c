import weakref

import maskline
import numpy as np
import pytest
from support import digest, open_loader

HEADER = {"format": "maskline-pipeline", "version": 1}
STEPS = [{"use": "flip", "probability": 1}, {"use": "resize", "size": 64}]


def first_batch(dataset, **given):
    with open_loader(dataset, **given) as loader:
        return next(iter(loader))


def test_transforms_run_as_given_also_in_evaluation(shapes):
    batch = first_batch(shapes, transforms=STEPS, collate={"mask_stride": 4}, masks="dense", eval=True, workers=1)
    assert batch.images.dtype == np.uint8
    assert batch.images.shape == (2, 3, 64, 64)
    assert batch.masks.shape == (3, 16, 16)
    assert (batch.to_canvas[:, 0, 0] < 0).all()
    pipeline = {**HEADER, "train": [], "eval": STEPS, "collate": {"maskStride": 4, "masks": "dense"}}
    assert digest(first_batch(shapes, pipeline=pipeline, eval=True)) == digest(batch)


def test_snake_case_works_for_built_in_options_and_an_exact_match_wins(shapes):
    batch = first_batch(
        shapes,
        recipe="lsj",
        options={"size": 64, "maskStride": 2, "mask_stride": 4, "skip_empty": True},
        collate={"defer_normalization": True, "layout": None},
        data_options={"select_categories": ["kind 7"]},
    )
    assert batch.masks.shape[1:] == (32, 32)
    assert not batch.format.normalized
    assert batch.labels.tolist() == [0, 0]


def test_a_dataset_is_kept_alive_and_has_its_own_options(shapes):
    dataset = maskline.Dataset(shapes)
    for name, value in {"images": "a", "format": "coco", "split": "val", "data_options": {"fields": []}}.items():
        with pytest.raises(maskline.MasklineError, match=f"leave out {name}"):
            maskline.Loader(dataset, **{name: value})
    alive = weakref.ref(dataset)
    with open_loader(dataset, transforms=STEPS, eval=True) as loader:
        del dataset
        assert next(iter(loader)).image_ids == [100, 101]
        assert alive() is not None


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"transforms": [], "recipe": "lsj"}, "transforms or a recipe, not both"),
        ({"transforms": [], "pipeline": "mine.mjs"}, "transforms or a pipeline, not both"),
        ({"transforms": [], "options": {"size": 64}}, "give them to a step or collate"),
        ({"transforms": [STEPS[0], np.fliplr]}, r"transforms\[1\] is .*wrap it in T.python"),
        ({"transforms": STEPS[0]}, "transforms must be a list"),
        ({"masks": "dense", "collate": {"masks": "rle"}}, "give one of them"),
        ({"collate": {"hooks": []}}, "hooks only with transforms"),
    ],
)
def test_arguments_that_contradict_each_other_are_refused(given, message):
    with pytest.raises(maskline.MasklineError, match=message):
        maskline.Loader(None, **given)
