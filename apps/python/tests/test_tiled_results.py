import json

import maskline
import pytest
from maskline import transforms as T
from pycocotools.coco import COCO
from support import BIG_ID
from test_results import ground_truth, scores

# The pad lies beside each tile, where the image goes on.
STEPS = [T.pad(size=96)]


def predicted(dataset, **options):
    with maskline.Loader(dataset, transforms=STEPS, masks="dense", eval=True, workers=0, **options) as loader:
        results = maskline.CocoResults(loader)
        for batch in loader:
            results.add(batch, ground_truth(batch))
    return results


def in_order(entries):
    return sorted(json.dumps(entry, sort_keys=True) for entry in entries)


@pytest.fixture(scope="module")
def tiles(shapes):
    return maskline.Dataset(shapes).tiled(size=64, overlap=16)


@pytest.fixture(scope="module")
def results(tiles):
    return predicted(tiles, batch_size=16)


def test_tiles_are_merged_after_the_loader_has_closed(shapes, results, tmp_path):
    coco = COCO(shapes)
    written = results.write(tmp_path / "results.json")
    assert written == results.entries and not any("tile" in entry for entry in written)
    assert len(written) == len(coco.getAnnIds(iscrowd=False)) and BIG_ID in {entry["image_id"] for entry in written}
    assert scores(coco, str(tmp_path / "results.json"), "segm")[0] == pytest.approx(1)
    assert results.evaluate("segm")["stats"][0] == pytest.approx(1)


def test_the_tiles_of_all_ranks_are_merged_together(tiles, results, tmp_path):
    first, second = (predicted(tiles, batch_size=16, rank=rank, world_size=2) for rank in range(2))
    sent = []
    second.write(tmp_path / "unused.json", gather=lambda entries: sent.append(entries) or [])
    written = first.write(tmp_path / "results.json", gather=lambda entries: [entries, sent[0]])
    assert in_order(written) == in_order(results.entries)


def test_min_agreement_is_checked_at_once(results):
    with pytest.raises(maskline.MasklineError, match="min_agreement must be a number from 0 to 1"):
        maskline.CocoResults(results._loader, min_agreement=50)
