from types import SimpleNamespace

import maskline
import numpy as np
import pytest
import torch
import transformers
from huggingface_support import detr, make_trainer, mask2former, rt_detr
from PIL import Image
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO
from support import CATEGORY_IDS, open_loader

torch.set_num_threads(1)


@pytest.fixture(scope="module")
def train(shapes):
    """Three batches an epoch, so that accumulating two leaves one over."""
    options = {"size": 64, "range": [1, 1.5]}
    with open_loader(shapes, recipe="rt-detr", options=options, masks="dense", batch_size=4) as loader:
        yield loader


@pytest.fixture(scope="module")
def validation(shapes):
    with open_loader(shapes, recipe="rt-detr", options={"size": 64}, masks="dense", eval=True, batch_size=5) as loader:
        yield loader


@pytest.mark.parametrize("build", [detr, rt_detr, mask2former])
def test_a_resume_reads_no_skipped_batch_and_ends_with_the_same_weights(build, train, validation, tmp_path):
    settings = {"num_train_epochs": 2, "gradient_accumulation_steps": 2, "save_steps": 1, "eval_strategy": "epoch"}

    def run(resume=None):
        trainer = make_trainer(build, tmp_path, train, validation, lambda found: {"n": len(found.entries)}, **settings)
        before = train.stats()["batches"]
        trainer.train(resume and str(tmp_path / f"checkpoint-{resume}"))
        # The run before may have read one batch ahead.
        assert train.stats()["batches"] - before <= len(trainer.seen) + 1
        return trainer

    whole = run()
    assert len(set(whole.seen)) == 6
    evaluations = [entry for entry in whole.state.log_history if "eval_loss" in entry]
    assert len(evaluations) == 2 and evaluations[0]["eval_loss"] != evaluations[1]["eval_loss"]
    assert all(np.isfinite(entry["eval_loss"]) and entry["eval_n"] > 0 for entry in evaluations)
    for step, batches in [(3, 5), (2, 3), (1, 2)] if build is detr else [(3, 5)]:
        resumed = run(step)
        assert resumed.seen == whole.seen[batches:]
        torch.testing.assert_close(resumed.model.state_dict(), whole.model.state_dict())


def test_a_resume_with_another_loader_is_refused_unless_the_data_is_not_skipped(shapes, train, tmp_path):
    make_trainer(detr, tmp_path, train, max_steps=1, save_steps=1).train()
    with open_loader(shapes, recipe="rt-detr", options={"size": 32}, batch_size=4) as other:
        with pytest.raises(maskline.MasklineError, match=r"size was 64"):
            make_trainer(detr, tmp_path, other, max_steps=2).train(True)
        make_trainer(detr, tmp_path, other, max_steps=2, ignore_data_skip=True).train(True)
        assert other.state_dict()["batch"] == 1


@pytest.mark.parametrize(("build", "name"), [(detr, "Detr"), (rt_detr, "RTDetr")])
def test_predictions_are_those_of_the_model_with_its_own_processor(build, name, shapes, validation, tmp_path):
    trainer = make_trainer(build, tmp_path, None)
    given = []
    trainer.model.register_forward_hook(lambda _, __, *call: given.append(call), with_kwargs=True)
    output = trainer.predict(validation)
    losses = [outputs.loss.item() for _, outputs in given]
    assert output.metrics["test_loss"] == pytest.approx(np.average(losses, weights=[5, 5, 2]))

    coco = COCO(shapes)
    processor = getattr(transformers, f"{name}ImageProcessor")(size={"height": 64, "width": 64})
    pictures = [Image.open(shapes.parent / "images" / image["file_name"]) for image in coco.imgs.values()][:5]
    inputs, outputs = given[0]
    assert (inputs["pixel_values"] - processor(pictures, return_tensors="pt")["pixel_values"]).abs().max() < 0.03
    sizes = torch.tensor([picture.size[::-1] for picture in pictures])
    (wanted, *_) = processor.post_process_object_detection(outputs, threshold=0, target_sizes=sizes)
    ours = [entry for entry in output.predictions.entries if entry["image_id"] == 100]
    assert [entry["category_id"] for entry in ours] == [CATEGORY_IDS[label] for label in wanted["labels"]]
    assert [entry["score"] for entry in ours] == pytest.approx(wanted["scores"].tolist(), abs=1e-5)


def test_what_would_train_wrongly_is_refused(train, validation, tmp_path, caplog):
    with pytest.raises(maskline.MasklineError, match=r"train_dataset must be a maskline\.Loader"):
        make_trainer(detr, tmp_path, [1, 2])
    with pytest.raises(maskline.MasklineError, match="DETR family"):
        make_trainer(lambda: transformers.ResNetModel(detr().config.backbone_config), tmp_path, train)
    trainer = make_trainer(detr, tmp_path, train, per_device_train_batch_size=16)
    assert "the loader's batch_size of 4 holds" in caplog.text
    with pytest.raises(maskline.MasklineError, match="eval=True"):
        trainer.evaluate(train)


def test_to_mask2former_gives_the_files_masks_on_the_canvas(shapes):
    coco = COCO(shapes)
    with open_loader(shapes, recipe="identity", masks="bits", eval=True, batch_size=12) as loader:
        (batch,) = loader
    inputs = batch.to_mask2former(labels="id")
    assert list(inputs) == ["pixel_values", "pixel_mask", "mask_labels", "class_labels"]
    for image_id, masks, labels in zip(batch.image_ids, inputs["mask_labels"], inputs["class_labels"], strict=True):
        wanted = [one for one in coco.imgToAnns[image_id] if not one["iscrowd"]]
        padded = torch.zeros(len(wanted), 160, 160)
        for plane, mask in zip(padded, map(coco.annToMask, wanted), strict=True):
            plane[: mask.shape[0], : mask.shape[1]] = torch.tensor(mask)
        torch.testing.assert_close(masks, padded)
        torch.testing.assert_close(labels, torch.tensor([one["category_id"] for one in wanted], dtype=torch.int64))
    with pytest.raises(maskline.MasklineError, match='masks="dense"'):
        maskline.Batch(**{**vars(batch), "mask_bits": None}).to_mask2former()


def test_mask2formers_outputs_come_back_as_the_files_masks_with_its_processors_scores(shapes, evaluating):
    loader, batch = evaluating
    inputs = batch.to_mask2former()
    height, width = batch.format.canvas
    classes = torch.tensor([0.0, 0, 0, 5]).repeat(len(batch), 3, 1)
    masks = torch.full((len(batch), 3, height // 4, width // 4), -6.0)
    for image, (truth, labels) in enumerate(zip(inputs["mask_labels"], inputs["class_labels"], strict=True)):
        for query, label in enumerate(labels):
            classes[image, query, label] = 9 - query
            masks[image, query] += 12 * torch.nn.functional.avg_pool2d(truth[query][None], 4)[0]
    outputs = SimpleNamespace(class_queries_logits=classes, masks_queries_logits=masks)
    results = maskline.CocoResults(loader)
    results.add_mask2former(batch, outputs)

    wanted = [one for one in COCO(shapes).anns.values() if not one["iscrowd"]]
    found = [entry for entry in results.entries if entry["score"] > 0.5]
    theirs = transformers.Mask2FormerImageProcessor().post_process_instance_segmentation(outputs)
    scores = [score for one in theirs for score in sorted((s["score"] for s in one["segments_info"]), reverse=True)]
    assert [entry["score"] for entry in found] == pytest.approx(scores, abs=0.02)
    coco = COCO(shapes)
    for entry, truth in zip(found, wanted, strict=True):
        assert (entry["image_id"], entry["category_id"]) == (truth["image_id"], truth["category_id"])
        assert coco_mask.iou([entry["segmentation"]], [coco.annToRLE(truth)], [0]) > 0.9
        assert entry["bbox"] == pytest.approx(truth["bbox"], abs=4)
