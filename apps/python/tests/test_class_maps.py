import json

import maskline
import numpy as np
import pytest
import torch
from huggingface_support import make_trainer, mask2former
from maskline import transforms as T
from PIL import Image
from support import open_loader

torch.set_num_threads(1)

# Resized to 141 x 90, these put many centres on the borders of pixels. At the width 6, float32 misses such a tie.
SIZES = [(141, 90), (282, 180), (94, 60), (6, 36), (47, 135), (140, 91), (200, 7), (188, 120)]
RESIZED = {"width": 141, "height": 90}
# The panoptic ids of two cars, the road, the sky and a crowd of cars, by category. 0 is void.
SEGMENTS = {1: 30, 2: 30, 300: 20, 70000: 10, 5: 30}
CROWD = 5


def save_photo(folder, name, values):
    (folder / "images").mkdir(exist_ok=True)
    Image.fromarray((values % 251).astype(np.uint8)).convert("RGB").save(folder / "images" / name)


@pytest.fixture(scope="module")
def maps(tmp_path_factory):
    """A dataset in which neighbouring pixels mostly differ, and its maps with void as -100."""
    folder = tmp_path_factory.mktemp("class-maps")
    (folder / "maps").mkdir()
    random = np.random.default_rng(1)
    drawn = [random.choice(np.uint8([0, 1, 2, 255]), (height, width)) for width, height in SIZES]
    for index, values in enumerate(drawn):
        Image.fromarray(values).save(folder / "maps" / f"{index}.png")
        save_photo(folder, f"{index}.png", values)
    dataset = maskline.Dataset(folder / "maps", images=folder / "images", format="class-maps")
    return dataset, [torch.tensor(np.where(values == 255, -100, values.astype(np.int32))) for values in drawn]


@pytest.fixture(scope="module")
def panoptic(tmp_path_factory):
    """A COCO panoptic file of one image in stripes, and that image's ids."""
    folder = tmp_path_factory.mktemp("panoptic")
    (folder / "panoptic").mkdir()
    ids = np.repeat([[0, *SEGMENTS, 0, 300]], 32, 0).repeat(4, 1)
    colors = np.stack([ids % 256, ids // 256 % 256, ids // 65536], -1).astype(np.uint8)
    Image.fromarray(colors).save(folder / "panoptic/1.png")
    save_photo(folder, "1.png", ids)
    segments = [{"id": one, "category_id": kind, "iscrowd": int(one == CROWD)} for one, kind in SEGMENTS.items()]
    content = {
        "images": [{"id": 1, "file_name": "1.png", "width": 32, "height": 32}],
        "annotations": [{"image_id": 1, "file_name": "1.png", "segments_info": segments}],
        "categories": [{"id": one, "name": f"kind {one}", "isthing": int(one == 30)} for one in (10, 20, 30)],
    }
    (folder / "panoptic.json").write_text(json.dumps(content))
    return maskline.Dataset(folder / "panoptic.json", images=folder / "images", format="panoptic"), torch.tensor(ids)


def only_batch(dataset, **given):
    with open_loader(dataset, eval=True, batch_size=len(dataset), **given) as loader:
        (batch,) = loader
    return batch


def test_resized_maps_are_torchs_nearest_exact(maps):
    dataset, drawn = maps
    batch = only_batch(dataset, transforms=[T.resize(RESIZED)], collate={"class_map": True}, device="cpu")
    assert (batch.class_map.dtype, batch.format.ignore_label) == (torch.int32, -100)
    assert batch.class_map[0].equal(drawn[0])
    missed_by_float32 = []
    for ours, values in zip(batch.class_map, drawn, strict=True):
        double, single = (
            torch.nn.functional.interpolate(values[None, None].to(dtype), ours.shape, mode="nearest-exact")[0, 0]
            for dtype in (torch.float64, torch.float32)
        )
        assert ours.equal(double.int())
        missed_by_float32 += [(values.shape[1], x) for x in (ours != single).any(0).nonzero().flatten().tolist()]
    assert all((2 * x + 1) * width % (2 * RESIZED["width"]) == 0 for width, x in missed_by_float32)


def test_the_semantic_recipe_trains_mask2former_on_a_mask_for_each_class(maps, tmp_path):
    with open_loader(maps[0], recipe="semantic", options={"size": 64, "ignore_label": 255}, batch_size=4) as loader:
        batches = list(loader)
        trainer = make_trainer(mask2former, tmp_path, loader, max_steps=1, save_strategy="no")
        assert np.isfinite(trainer.train().training_loss)
    for batch in batches:
        inputs = batch.to_mask2former()
        for values, masks, labels in zip(batch.class_map, inputs["mask_labels"], inputs["class_labels"], strict=True):
            assert labels.tolist() == [label for label in np.unique(values) if label != 255]
            torch.testing.assert_close(masks, (torch.tensor(values) == labels[:, None, None]).float())
        assert [len(target["boxes"]) for target in batch.to_torchvision()[1]] == [0] * 4


def test_detectors_get_the_things_and_mask2former_the_stuff_too(panoptic):
    dataset, ids = panoptic
    # Four copies of the image, side by side.
    steps = [T.mosaic(32, center_range=(0.5, 0.5))]
    batch = only_batch(dataset, transforms=steps, masks="bits", collate={"class_map": True, "instance_map": True})
    ids = ids.repeat(2, 2)
    assert batch.stuff.tolist() == [0, 0, 1, 1, 0] * 4
    labels = sum((ids == one) * (kind // 10 + 99) for one, kind in SEGMENTS.items() if one != CROWD) - 100
    assert torch.tensor(batch.class_map[0]).long().equal(labels)

    inputs = batch.to_mask2former(labels="id")
    (masks,), (classes,) = inputs["mask_labels"], inputs["class_labels"]
    assert classes.tolist() == [30, 30, 20, 10] + [30] * 6
    assert masks[2:4].equal(torch.stack([ids == 300, ids == 70000]).float())
    assert masks.sum(0).equal((labels != -100).float())

    assert batch.to_torchvision(labels="id")[1][0]["labels"].tolist() == [30] * 8
    assert batch.to_detr()["labels"][0]["class_labels"].tolist() == [2] * 8
    ultralytics = batch.to("cpu").to_ultralytics()
    assert ultralytics["cls"].flatten().tolist() == [2] * 8
    assert (ultralytics["masks"][0] > 0).equal(labels == 2)
    assert dataset[0].stuff.tolist() == [False, False, True, True, False]
