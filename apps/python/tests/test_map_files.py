import maskline
import numpy as np
import pytest
from PIL import Image

COLORS = np.array([[0, 0, 0], [200, 0, 0], [0, 9, 200], [224, 224, 192]], np.uint8)
VOID = 3


def with_palette(values):
    image = Image.fromarray(values)
    image.putpalette(COLORS.tobytes())
    return image


FORMS = {
    "two-bit": with_palette,
    "grey": Image.fromarray,
    "sixteen": lambda values: Image.fromarray(values.astype(np.uint16)),
    "rgb": lambda values: Image.fromarray(COLORS[values]),
    "rgba": lambda values: Image.fromarray(COLORS[values]).convert("RGBA"),
}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """A folder with a map of each form that Pillow writes, and the values of each."""
    root, rng = tmp_path_factory.mktemp("maps"), np.random.default_rng(0)
    (root / "images").mkdir()
    (root / "masks").mkdir()
    lines = [f"{name}:{r},{g},{b}::\n" for name, (r, g, b) in zip(["sky", "car", "road", "other"], COLORS, strict=True)]
    (root / "colors.txt").write_text("".join(lines))
    maps = {}
    for name, make in FORMS.items():
        coarse = Image.fromarray(rng.integers(0, 4, (4, 5), np.uint8)).resize((61, 37), Image.NEAREST)
        maps[name] = np.asarray(coarse.rotate(20))
        make(maps[name]).save(root / f"masks/{name}.png")
        Image.new("RGB", coarse.size).save(root / f"images/{name}.jpg")
    return root, maps


def test_records_and_counts_leave_out_void(written):
    root, maps = written
    data = maskline.Dataset(root / "masks", format="class-maps", classes=root / "colors.txt", void=VOID)
    assert len(data) == len(FORMS) and not data.findings
    for record in data:
        values = maps[record.image_id]
        assert record.category_ids == [value for value in np.unique(values) if value != VOID]
        assert np.array_equal(record.masks, values == np.reshape(record.category_ids, (-1, 1, 1)))
    assert list(data.image_counts) == [sum(value in each for each in maps.values()) for value in range(VOID)]
    whole = maskline.Dataset(root, format="class-maps", classes=root / "colors.txt", void=None)
    assert len(whole.categories) == len(COLORS)


def test_workers_give_the_maps_back_through_views(written):
    root, maps = written
    data = maskline.Dataset(root, format="class-maps", classes=root / "colors.txt", void=VOID)
    joined = maskline.concat([data[3:], data[:3]])
    collate = {"class_map": True, "labels": "from-one"}
    with maskline.Loader(joined, transforms=[], collate=collate, batch_size=len(maps), workers=1, eval=True) as loader:
        batch = next(iter(loader))
    assert sorted(batch.image_ids) == sorted(maps)
    for name, painted in zip(batch.image_ids, batch.class_map, strict=True):
        assert np.array_equal(
            np.asarray(painted)[:37, :61], np.where(maps[name] == VOID, -100, maps[name].astype(int) + 1)
        )
