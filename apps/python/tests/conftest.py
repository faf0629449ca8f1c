import gc
import json
import os
import runpy
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from maskline._ranks import RANK_VARIABLES, SIZE_VARIABLES
from PIL import Image, ImageDraw
from pycocotools import mask as coco_mask
from support import BIG_ID, CATEGORY_IDS, CHECKOUT, EMPTY_IMAGE, digest, is_shared, open_loader
from warm_python import WarmPython

SIZES = [(160, 120), (120, 160), (150, 100), (141, 133)]
COLORS = [(220, 40, 40), (40, 200, 60), (50, 70, 230)]
SHORT_RUNS = CHECKOUT / "scripts/short-runs"

runpy.run_path(SHORT_RUNS / "sitecustomize.py")
# These are read at the import of their libraries.
os.environ.update(HF_HUB_OFFLINE="1", NO_ALBUMENTATIONS_UPDATE="1")


def pytest_collection_finish():
    """What the imports made stays, so no collection of garbage need look at it."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def environment():
    """Child processes import this checkout's client, and no test is a rank by accident."""
    here = Path(__file__).parent
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", os.pathsep.join([str(here.parent / "src"), str(here), str(SHORT_RUNS)]))
        # Each start of Node would parse these certificates first.
        patch.delenv("NODE_EXTRA_CA_CERTS", raising=False)
        for name in (*SIZE_VARIABLES, *RANK_VARIABLES, "LOCAL_WORLD_SIZE", "NODE_RANK"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session", autouse=True)
def warm_python(request, environment):
    """Automatic, so that it forks before the first test, but only if a test is marked as needing it."""
    if any(item.get_closest_marker("forks") for item in request.session.items):
        with closing(WarmPython()) as python:
            yield python
    else:
        yield None


@pytest.fixture(scope="session")
def shapes(tmp_path_factory):
    """A COCO file of 12 images with painted octagons. One image is empty, one has a crowd, and one a huge id."""
    folder = tmp_path_factory.mktemp("shapes")
    (folder / "images").mkdir()
    random = np.random.default_rng(6)
    images, annotations = [], []
    for index in range(12):
        width, height = SIZES[index % 4]
        image_id = BIG_ID if index == 11 else 100 + index
        picture = Image.fromarray(random.integers(90, 130, (height, width, 3), dtype=np.uint8))
        for place in range(0 if image_id == EMPTY_IMAGE else 1 + index % 3):
            radius = random.uniform(14, 19)
            x, y = (place + 0.5) * width / 3, random.uniform(22, height - 22)
            angles = np.arange(8) * np.pi / 4
            polygon = np.stack([x + radius * np.cos(angles), y + radius * np.sin(angles)], 1).round(2).ravel().tolist()
            label = (index + place) % 3
            ImageDraw.Draw(picture).polygon(polygon, fill=COLORS[label])
            rle = coco_mask.frPyObjects([polygon], height, width)[0]
            annotations.append(
                {
                    "id": len(annotations) + 1,
                    "image_id": image_id,
                    "category_id": CATEGORY_IDS[label],
                    "segmentation": [polygon],
                    "bbox": coco_mask.toBbox(rle).tolist(),
                    "area": int(coco_mask.area(rle)),
                    "iscrowd": int(index == 2 and place == 1),
                    "keypoints": [int(x) - 5, int(y), 2, int(x) + 5, int(y), 2],
                }
            )
        picture.save(folder / "images" / f"{index}.png")
        images.append({"id": image_id, "file_name": f"{index}.png", "width": width, "height": height})
    categories = [{"id": one, "name": f"kind {one}", "keypoints": ["left_eye", "right_eye"]} for one in CATEGORY_IDS]
    file = folder / "instances.json"
    file.write_text(json.dumps({"info": {}, "images": images, "annotations": annotations, "categories": categories}))
    return file


@pytest.fixture(scope="session")
def piped_loader(shapes):
    with open_loader(shapes, shared_memory=False, world_size=1) as loader:
        yield loader


@pytest.fixture
def loader(piped_loader, epochs):
    """At the start of its first epoch. Tests share it, since each new loader costs a start of Node."""
    piped_loader.set_epoch(len(epochs))
    piped_loader.set_epoch(0)
    return piped_loader


@pytest.fixture(scope="session")
def epochs(piped_loader):
    """The digests of five epochs, made without workers or shared memory."""
    batches = [list(piped_loader) for _ in range(5)]
    assert sys.platform != "linux" or not any(is_shared(batch.images) for epoch in batches for batch in epoch)
    return [[digest(batch) for batch in epoch] for epoch in batches]


@pytest.fixture(scope="session")
def evaluating(shapes):
    """A loader, and its one batch of all images."""
    with open_loader(shapes, recipe="mask-rcnn", options={"size": 200}, eval=True, batch_size=12) as loader:
        yield loader, next(iter(loader))
