from functools import partial

import maskline
import numpy as np
import pytest
import torch
from PIL import Image
from pycocotools.coco import COCO
from support import CATEGORY_IDS, EMPTY_IMAGE, open_loader
from torch import nn
from torchvision.models.detection import MaskRCNN, RetinaNet
from torchvision.models.detection.anchor_utils import AnchorGenerator
from torchvision.models.detection.faster_rcnn import FastRCNNPredictor, TwoMLPHead
from torchvision.models.detection.mask_rcnn import MaskRCNNHeads, MaskRCNNPredictor
from torchvision.models.detection.retinanet import RetinaNetHead
from torchvision.ops import MultiScaleRoIAlign
from transformers import DetrConfig, DetrForObjectDetection, DetrImageProcessor, ResNetConfig

WIDTH = 16
CLASSES = len(CATEGORY_IDS) + 1

torch.set_num_threads(1)


def backbone():
    layers = []
    for channels in (3, WIDTH, WIDTH):
        layers += [nn.Conv2d(channels, WIDTH, 3, 2, 1), nn.GroupNorm(4, WIDTH), nn.ReLU()]
    network = nn.Sequential(*layers)
    network.out_channels = WIDTH
    return network


def mask_rcnn():
    return MaskRCNN(
        backbone(),
        rpn_anchor_generator=AnchorGenerator([(16, 32)], [(1.0,)]),
        rpn_post_nms_top_n_train=32,
        box_roi_pool=MultiScaleRoIAlign(["0"], 4, 2),
        box_head=TwoMLPHead(WIDTH * 16, 32),
        box_predictor=FastRCNNPredictor(32, CLASSES),
        box_detections_per_img=5,
        mask_roi_pool=MultiScaleRoIAlign(["0"], 7, 2),
        mask_head=MaskRCNNHeads(WIDTH, [WIDTH], 1),
        mask_predictor=MaskRCNNPredictor(WIDTH, WIDTH, CLASSES),
    )


def retinanet():
    anchors = AnchorGenerator([(16, 32)], [(1.0,)])
    # Without norm layers, as by default, a head this narrow does not learn.
    head = RetinaNetHead(WIDTH, 2, CLASSES, norm_layer=partial(nn.GroupNorm, 4))
    return RetinaNet(backbone(), CLASSES, anchor_generator=anchors, head=head, score_thresh=0, detections_per_img=50)


@pytest.mark.parametrize("build", [mask_rcnn, retinanet])
def test_torchvision_detectors_train_and_are_evaluated(shapes, build):
    torch.manual_seed(0)
    model = maskline.disable_resize(build())
    sizes_seen = []
    model.transform.register_forward_hook(lambda _, __, output: sizes_seen.append(output[0].image_sizes))
    optimizer = torch.optim.Adam(model.parameters(), 3e-3)
    given = {"recipe": "mask-rcnn", "options": {"size": 96}, "device": "cpu"}
    means, without_boxes = [], 0
    with open_loader(shapes, **given) as loader:
        for _ in range(10):
            losses = []
            for batch in loader:
                images, targets = batch.to_torchvision()
                without_boxes += sum(len(target["boxes"]) == 0 for target in targets)
                loss = sum(model(images, targets).values())
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
                losses.append(loss.item())
                assert np.array_equal(sizes_seen[-1], batch.sizes)
            means.append(np.mean(losses))
    print("mean loss by epoch:", np.round(means, 2))
    assert without_boxes >= 10
    assert np.isfinite(means).all() and means[-1] < 0.7 * means[0], means

    with open_loader(shapes, **given, eval=True, batch_size=1, compact=True) as loader:
        results = maskline.CocoResults(loader)
        for batch in loader:
            if batch.image_ids == [EMPTY_IMAGE]:
                assert torch.isfinite(sum(model.train()(*batch.to_torchvision()).values()))
            with torch.no_grad():
                results.add_torchvision(batch, model.eval()(batch.to_torchvision()[0]))
            assert np.array_equal(sizes_seen[-1], batch.sizes)
    assert results.entries and {entry["category_id"] for entry in results.entries} <= set(CATEGORY_IDS)
    assert all(("segmentation" in entry) == (build is mask_rcnn) for entry in results.entries)


@pytest.mark.parametrize(
    "options",
    [
        {"masks": "dense"},
        {"masks": "bits", "normalize": "detectron2", "layout": "hwc", "boxes": "relative-cxcywh", "labels": "id"},
        {"masks": "dense", "normalize": "imagenet", "boxes": "xywh", "labels": "from-one", "stride": 32},
    ],
)
def test_to_torchvision_gives_the_source_from_any_format(shapes, options):
    coco = COCO(shapes)
    with open_loader(shapes, recipe="identity", options=options, eval=True, batch_size=12) as loader:
        (batch,) = loader
    images, targets = batch.to_torchvision()
    for image_id, image, target, by_id in zip(
        batch.image_ids, images, targets, batch.to_torchvision(labels="id")[1], strict=True
    ):
        picture = np.asarray(Image.open(shapes.parent / "images" / coco.imgs[image_id]["file_name"]))
        torch.testing.assert_close(image, torch.tensor(picture).permute(2, 0, 1) / 255)
        wanted = [annotation for annotation in coco.imgToAnns[image_id] if not annotation["iscrowd"]]
        assert target["labels"].dtype == torch.int64
        assert target["labels"].tolist() == [CATEGORY_IDS.index(one["category_id"]) + 1 for one in wanted]
        assert by_id["labels"].tolist() == [one["category_id"] for one in wanted]
        boxes = [[x, y, x + width, y + height] for x, y, width, height in (one["bbox"] for one in wanted)]
        torch.testing.assert_close(target["boxes"], torch.tensor(boxes).reshape(-1, 4))
        masks = np.reshape([coco.annToMask(one) for one in wanted], (-1, *picture.shape[:2]))
        assert np.array_equal(target["masks"], masks)


def test_masks_that_a_model_cannot_take_are_refused(shapes):
    with open_loader(shapes, masks="rle") as loader, pytest.raises(maskline.MasklineError, match='masks="dense"'):
        next(iter(loader)).to_torchvision()


def test_to_detr_equals_its_image_processor_and_trains(shapes):
    coco = COCO(shapes)
    processor = DetrImageProcessor(size={"shortest_edge": 96, "longest_edge": 1333})
    resnet = ResNetConfig(embedding_size=8, hidden_sizes=[8] * 4, depths=[1] * 4, out_features=["stage4"])
    sizes = {"d_model": 32, "encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 32, "decoder_ffn_dim": 32}
    model = DetrForObjectDetection(DetrConfig(backbone_config=resnet, num_labels=21, num_queries=5, **sizes))
    with open_loader(shapes, recipe="detr", options={"size": 96}, eval=True, batch_size=6) as loader:
        batch = next(iter(loader))
        inputs = batch.to_detr(labels="id")
        outputs = model(**inputs)
        outputs.loss.backward()
        assert torch.isfinite(outputs.loss)
        results = maskline.CocoResults(loader)
        results.add_detr(batch, outputs, labels="id")

    pictures = [Image.open(shapes.parent / "images" / coco.imgs[one]["file_name"]) for one in batch.image_ids]
    annotations = [
        {"image_id": one, "annotations": [{**entry, "keypoints": []} for entry in coco.imgToAnns[one]]}
        for one in batch.image_ids
    ]
    wanted = processor(pictures, annotations, return_tensors="pt")
    assert torch.equal(inputs["pixel_mask"], wanted["pixel_mask"])
    # It rounds to levels after each of its two passes.
    assert (inputs["pixel_values"] - wanted["pixel_values"]).abs().max() <= 1.5 / 255 / 0.224
    # Its boxes shrink with the batch's padding unless it gets one image at a time.
    for ours, picture, annotation in zip(inputs["labels"], pictures, annotations, strict=True):
        (theirs,) = processor(picture, annotation, return_tensors="pt")["labels"]
        assert torch.equal(ours["class_labels"], theirs["class_labels"])
        torch.testing.assert_close(ours["boxes"], theirs["boxes"])

    source_sizes = torch.tensor([picture.size[::-1] for picture in pictures])
    found = processor.post_process_object_detection(outputs, threshold=0, target_sizes=source_sizes)
    corners = torch.tensor([entry["bbox"] for entry in results.entries])
    corners[:, 2:] += corners[:, :2]
    limits = source_sizes.flip(1).repeat(1, 2).repeat_interleave(5, 0)
    torch.testing.assert_close(corners, torch.cat([one["boxes"] for one in found]).clamp(min=0).minimum(limits))
    assert [entry["category_id"] for entry in results.entries] == torch.cat([one["labels"] for one in found]).tolist()
