import maskline
import numpy as np
import pytest
from support import open_loader

torch = pytest.importorskip("torch")


def one_batch(shapes, **options):
    options = {"size": 96, "instance_map": True, "mask_stride": 4, **options}
    with open_loader(shapes, recipe="mask-rcnn", options=options, eval=True, batch_size=12) as loader:
        return next(iter(loader))


@pytest.fixture(scope="module")
def plain(shapes):
    return one_batch(shapes, normalize="none", masks="dense")


def test_rows_and_maps_leave_out_the_crowd(plain):
    given, apart = plain.to_ultralytics(), plain.to_ultralytics(overlap_mask=False)
    kept = plain.crowd == 0
    height, width = plain.format.canvas
    assert not kept.all() and np.shares_memory(given["img"].numpy(), plain.images)
    assert given["cls"].tolist() == plain.labels[kept, None].tolist()
    assert given["batch_idx"].tolist() == np.repeat(range(12), np.diff(plain.offsets))[kept].tolist()
    assert {given[name].dtype for name in ("cls", "batch_idx", "bboxes", "sem_masks")} == {torch.float32}
    x, y, w, h = (given["bboxes"].numpy() * [width, height, width, height]).T
    assert np.allclose(np.stack([x - w / 2, y - h / 2, x + w / 2, y + h / 2], 1), plain.boxes[kept], atol=1e-3)
    assert np.allclose(given["keypoints"].numpy() * [width, height, 1], plain.keypoints[kept], atol=1e-3)
    assert np.array_equal(apart["masks"], plain.masks[kept]) and given["im_file"] == plain.files
    for image in range(12):
        # These shapes do not overlap.
        own = given["batch_idx"] == image
        masks = apart["masks"][own]
        assert torch.equal(
            given["masks"][image].long(), (masks * torch.arange(1, len(masks) + 1).view(-1, 1, 1)).sum(0)
        )
        assert torch.equal(given["sem_masks"][image], (masks * given["cls"][own, :, None]).sum(0))


def test_any_format_gives_the_same(shapes, plain):
    other = one_batch(shapes, normalize="imagenet", layout="hwc", boxes="relative-cxcywh", labels="id", masks="none")
    expected, given = plain.to_ultralytics(), other.to_ultralytics()
    for name in ("cls", "bboxes", "masks", "sem_masks"):
        assert torch.allclose(given[name], expected[name], atol=1e-5), name
    for ours, theirs, (height, width) in zip(given["img"], expected["img"], plain.sizes, strict=True):
        assert ours.dtype == torch.uint8 and (ours.int() - theirs)[:, :height, :width].abs().max() <= 1
    with pytest.raises(maskline.MasklineError, match='masks="dense"'):
        other.to_ultralytics(overlap_mask=False)
