import io
import pickle

import maskline
import numpy as np
import pytest
from PIL import Image
from support import open_loader

PLAIN = {"size": 192, "normalize": "none", "masks": "rle"}


def pixels(picture):
    return np.asarray(Image.open(io.BytesIO(picture.png)), np.int16)


def first_batch(shapes, device=None, **options):
    with open_loader(shapes, recipe="lsj", options=PLAIN | options, eval=True, device=device) as loader:
        return next(iter(loader))


@pytest.fixture(scope="module")
def data(shapes):
    """It keeps the process that draws."""
    return maskline.Dataset(shapes)


@pytest.mark.parametrize(
    "options",
    [
        {"masks": "dense", "normalize": "detectron2", "boxes": "relative-cxcywh", "labels": "id", "device": "cpu"},
        {"masks": "bits", "layout": "hwc", "boxes": "xywh", "labels": "from-one"},
    ],
)
def test_every_format_gives_one_picture(shapes, data, options):
    expected, batch = pixels(first_batch(shapes).show()), first_batch(shapes, **options)
    assert np.abs(pixels(pickle.loads(pickle.dumps(batch)).show()) - expected).mean() < 0.05


def test_a_record_is_tinted_where_its_masks_are(data):
    record = data[0]
    shown = pixels(record.show(panel_size=record.width))[26 : 26 + record.height, 16 : 16 + record.width]
    changed, masked = (shown != record.image).any(axis=2), record.masks.any(axis=0)
    assert changed[masked].mean() > 0.99 and changed[~masked].mean() < 0.4
    with pytest.raises(maskline.MasklineError, match="color_by"):
        record.show(color_by="size")


def test_a_notebook_displays_each_picture_once(data, monkeypatch, tmp_path):
    from IPython.core.interactiveshell import InteractiveShell

    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shell = InteractiveShell.instance(user_ns={"data": data})
    shell.display_formatter.active_types = ["image/png"]
    published = []
    monkeypatch.setattr(shell.display_pub, "publish", lambda data, **_: published.append(list(data)))
    try:
        shell.run_cell("for i in range(2): data[i].show()\ndata[2].show()", store_history=True).raise_error()
    finally:
        InteractiveShell.clear_instance()
    assert [kinds.count("image/png") for kinds in published] == [1, 1, 1]
