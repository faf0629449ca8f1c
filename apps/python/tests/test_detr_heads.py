from importlib import import_module
from types import SimpleNamespace

import maskline
import pytest
import torch
import transformers
from support import CATEGORY_IDS

QUERIES = 40


def made_up(batch, classes):
    """Boxes lie inside the image, so that none is clipped."""
    random = torch.Generator().manual_seed(classes)
    boxes = torch.rand(len(batch), QUERIES, 4, generator=random) * 0.4 + torch.tensor([0.3, 0.3, 0.1, 0.1])
    return {"logits": 2 * torch.randn(len(batch), QUERIES, classes, generator=random) - 3, "pred_boxes": boxes}


def outputs_of(model, fields):
    folder = {"RTDetr": "rt_detr", "DeformableDetr": "deformable_detr", "ConditionalDetr": "conditional_detr"}
    folder = folder.get(model, model.lower())
    module = import_module(f"transformers.models.{folder}.modeling_{folder}")
    return getattr(module, f"{model}ObjectDetectionOutput")(**fields)


def assert_as_post_processed(entries, model, batch, fields, category_of=CATEGORY_IDS.__getitem__, **options):
    found = getattr(transformers, f"{model}ImageProcessor")().post_process_object_detection(
        SimpleNamespace(**fields), threshold=0, target_sizes=torch.tensor(batch.source_sizes), **options
    )
    wanted = [
        (image_id, category_of(label), score, [x1, y1, x2 - x1, y2 - y1])
        for image_id, one in zip(batch.image_ids, found, strict=True)
        for label, score, (x1, y1, x2, y2) in zip(
            one["labels"].tolist(), one["scores"].tolist(), one["boxes"].tolist(), strict=True
        )
        if category_of(label) is not None
    ]
    images, categories, scores, boxes = zip(*wanted, strict=True)
    ours = {key: tuple(entry[key] for entry in entries) for key in entries[0]}
    assert (ours["image_id"], ours["category_id"]) == (images, categories)
    torch.testing.assert_close(torch.tensor(ours["score"]), torch.tensor(scores))
    torch.testing.assert_close(torch.tensor(ours["bbox"]), torch.tensor(boxes), atol=1e-3, rtol=0)


@pytest.mark.parametrize("model", ["Detr", "Yolos", "DeformableDetr", "ConditionalDetr", "RTDetr"])
def test_each_model_is_read_as_by_its_own_post_processor(evaluating, model, caplog):
    loader, batch = evaluating
    results = maskline.CocoResults(loader)
    # A width that suits neither kind of head.
    fields = made_up(batch, 30)
    results.add_detr(batch, outputs_of(model, fields), labels="id")
    assert_as_post_processed(results.entries, model, batch, fields, int)
    assert not caplog.messages


@pytest.mark.parametrize(("model", "classes"), [("Detr", 4), ("RTDetr", 3)])
def test_other_outputs_are_told_by_their_width_with_a_warning(evaluating, model, classes, caplog):
    loader, batch = evaluating
    results = maskline.CocoResults(loader)
    fields = made_up(batch, classes)
    for _ in range(2):
        results.entries.clear()
        results.add_detr(batch, SimpleNamespace(**fields))
    assert_as_post_processed(results.entries, model, batch, fields)
    assert len(caplog.messages) == 1 and "HEAD_GUESSED" in caplog.text


def test_a_head_that_cannot_be_told_is_refused_until_it_is_named(evaluating, caplog):
    loader, batch = evaluating
    results = maskline.CocoResults(loader)
    fields = made_up(batch, 92)
    with pytest.raises(maskline.MasklineError, match=r'UNKNOWN_HEAD.*92 classes.*needs 21.*head="softmax"'):
        results.add_detr(batch, {**fields, "logits": fields["logits"] - 20}, labels="id")
    guessed = maskline.CocoResults(loader)
    guessed.add_detr(batch, fields, labels="id")
    assert_as_post_processed(guessed.entries, "Detr", batch, fields, int)
    assert "HEAD_GUESSED" in caplog.text
    caplog.clear()
    results.add_detr(batch, fields, labels="id", head="sigmoid", top_k=7)
    assert_as_post_processed(results.entries, "DeformableDetr", batch, fields, int, top_k=7)

    results.reset()
    results.add_detr(batch, outputs_of("RTDetr", fields), labels="id", head="softmax")
    assert_as_post_processed(results.entries, "Detr", batch, fields, int)

    # As a trained DETR has it: most queries are sure of "no object".
    results.reset()
    fields["logits"][:, 5:, -1] = 8
    results.add_detr(batch, fields, labels="id")
    assert_as_post_processed(results.entries, "Detr", batch, fields, int)
    assert not caplog.messages


def test_labels_from_one_leave_the_background_out(evaluating):
    loader, batch = evaluating
    results = maskline.CocoResults(loader)
    fields = made_up(batch, 4)
    results.add_detr(batch, outputs_of("RTDetr", fields), labels="from-one")
    assert_as_post_processed(results.entries, "RTDetr", batch, fields, [None, *CATEGORY_IDS].__getitem__)


def test_logits_that_top_k_would_hide_are_refused(evaluating):
    loader, batch = evaluating
    fields = made_up(batch, 3)
    fields["logits"][3, 5, 1] = float("nan")
    with pytest.raises(maskline.MasklineError, match="NaN"):
        maskline.CocoResults(loader).add_detr(batch, fields, head="sigmoid")
