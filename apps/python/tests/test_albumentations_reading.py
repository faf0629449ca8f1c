"""Saved forms, refusals, warnings, and the transforms that Albumentations still runs."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import albumentations as A
import cv2
import maskline
import numpy as np
import pytest
from maskline._albumentations import from_albumentations

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:albumentations", "ignore:ShiftScaleRotate is a special")

IMAGE = np.random.default_rng(0).integers(0, 256, (24, 32, 3), dtype=np.uint8)


class Dim(A.ImageOnlyTransform):
    def apply(self, img, **_):
        return img // 2


def brighten(image, **_):
    return image + 1


def saved(name, version="2.0.8", **arguments):
    return {"__version__": version, "transform": {"__class_fullname__": name, "p": 1, **arguments}}


def saved_by(release):
    """Each listed transform as that release saved it with its defaults, by name."""
    whole = json.loads((Path(__file__).parent / f"fixtures/albumentations-{release}.json").read_text())
    return {one["__class_fullname__"]: {**whole, "transform": one} for one in whole["transform"]["transforms"]}


def uses(steps):
    return [step["use"] for step in steps]


def refusal(source, code="UNSUPPORTED_TRANSFORM"):
    with pytest.raises(maskline.MasklineError) as caught:
        from_albumentations(source)
    assert caught.value.code == code
    return caught.value.message


def test_every_form_gives_the_same_steps_and_saved_ones_need_no_albumentations(tmp_path, monkeypatch):
    blurs = A.OneOf([A.Blur(3, p=0.2), A.NoOp(p=0.6), A.CLAHE(p=0)], p=0.1)
    transforms = [A.HorizontalFlip(), A.Resize(30, 40), blurs, A.Normalize(0.5, 0.25), A.ToTensorV2()]
    compose = A.Compose(transforms, bbox_params=A.BboxParams("coco", min_area=16))
    A.save(compose, tmp_path / "a.json")
    A.save(compose, tmp_path / "a.yaml", data_format="yaml")
    (tmp_path / "marked.json").write_text((tmp_path / "a.json").read_text(), encoding="utf-8-sig")
    either = [{"use": "boxBlur", "size": [3, 3]}, {"use": "sequence", "steps": []}]
    expected = [
        {"use": "flip", "probability": 0.5},
        {"use": "filterBoxes", "minArea": 16},
        {"use": "resize", "size": {"width": 40, "height": 30}, "antialias": False},
        {"use": "filterBoxes", "minArea": 16},
        {
            "use": "withProbability",
            "probability": 0.1,
            "steps": [{"use": "oneOf", "steps": either, "weights": [0.2, 0.6]}],
        },
        {"use": "normalize", "mean": [0.5] * 3, "std": [0.25] * 3, "scale": "0-1"},
    ]
    assert from_albumentations(compose) == expected
    forms = [A.to_dict(compose), tmp_path / "a.json", str(tmp_path / "a.yaml"), tmp_path / "marked.json"]
    monkeypatch.setitem(sys.modules, "albumentations", None)
    for form in forms:
        assert from_albumentations(form) == expected
    assert "Solarize: it has no counterpart; if it changes only pixels" in refusal(saved("Solarize"))


@pytest.mark.parametrize("release", ["1.3.1", "1.4.10"])
def test_what_1x_saved_becomes_ours_unless_it_reflects(release):
    for name, form in saved_by(release).items():
        if name in ("Rotate", "ShiftScaleRotate", "PadIfNeeded"):
            assert f"{name}: border_mode=4 has no counterpart" in refusal(form)
            form["transform"]["border_mode"] = cv2.BORDER_CONSTANT
        [step, *_] = from_albumentations(form)
        assert step["use"] != "python"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            saved(
                "CoarseDropout", max_holes=8, min_holes=2, max_height=9, max_width=7, fill_value=5, mask_fill_value=0
            ),
            A.CoarseDropout((2, 8), (9, 9), (7, 7), fill=5, fill_mask=0, p=1),
        ),
        (
            saved("ImageCompression", quality_lower=40, quality_upper=60, compression_type=1),
            A.ImageCompression("webp", (40, 60), p=1),
        ),
        (saved("RandomResizedCrop", height=30, width=40), A.RandomResizedCrop((30, 40))),
        (saved("Rotate", limit=30, value=[1, 2, 3], mask_value=None), A.Rotate(30, fill=(1, 2, 3), p=1)),
        (saved("Affine", rotate=[0, 9], mode=0, cval=7, cval_mask=0), A.Affine(rotate=(0, 9), fill=7, p=1)),
        (saved("Perspective", pad_mode=0, pad_val=7, fit_output=True), A.Perspective(fit_output=True, fill=7, p=1)),
        (saved("albumentations.augmentations.transforms.Blur", p=0.2, always_apply=True), A.Blur(p=1)),
        (saved("Sequential", "1.3.1", p=0.5, transforms=[saved("ToGray")["transform"]]), A.ToGray(p=1)),
    ],
)
def test_old_arguments_mean_what_the_new_ones_do(old, new):
    assert from_albumentations(old) == from_albumentations(new)


def test_old_noise_has_a_uniform_variance_and_old_blur_takes_sigma_from_its_size():
    [noise] = from_albumentations(saved("GaussNoise", var_limit=[10, 50], mean=2))
    variances = np.concatenate([np.linspace(*step["sigma"], 100) ** 2 for step in noise["steps"]])
    np.testing.assert_allclose(variances, np.linspace(10, 50, len(variances)), atol=0.15)
    assert noise["steps"][0]["mean"] == [2, 2]
    [blur] = from_albumentations(saved("GaussianBlur", blur_limit=[9, 11], sigma_limit=[0, 0]))
    assert blur["weights"] == [1, 2]
    for step in blur["steps"]:
        kernels = [cv2.getGaussianKernel(step["size"], sigma) for sigma in (step["sigma"][0], 0)]
        np.testing.assert_allclose(*kernels, atol=0.005)


@pytest.mark.parametrize(
    ("transforms", "message"),
    [
        ([A.OneOf([A.Blur(), A.ElasticTransform()])], "ElasticTransform at transforms[0].transforms[1]: it has no"),
        ([A.SomeOf([A.HorizontalFlip()])], "SomeOf at transforms[0]: it has no counterpart"),
        ([A.RGBShift(), A.HorizontalFlip()], "run it if you move it after HorizontalFlip at transforms[1]"),
        ([A.RGBShift(), A.CoarseDropout(fill_mask=0)], "move it after CoarseDropout"),
        ([A.HistogramMatching()], "HistogramMatching at transforms[0]"),
        ([A.Lambda(mask=np.flipud)], "Lambda at transforms[0]"),
        ([A.Rotate(border_mode=cv2.BORDER_REFLECT_101)], "pass cv2.BORDER_CONSTANT"),
        ([A.Rotate(crop_border=True)], "crop_border=True"),
        ([A.Rotate(rotate_method="ellipse")], "rotate_method='ellipse'"),
        ([A.Rotate(fill_mask=255)], "fill_mask=255"),
        ([A.Resize(8, 8, interpolation=cv2.INTER_CUBIC)], "interpolation=2"),
        ([A.Affine(translate_px=(-4, 4))], "use translate_percent"),
        ([A.PadIfNeeded(position="random")], "position='random'"),
        ([A.PadIfNeeded(None, None, 8, 16)], "must be equal"),
        ([A.LongestMaxSize(max_size_hw=(None, 8))], "give both sides"),
        ([A.ToGray(num_output_channels=1)], "num_output_channels=1"),
        ([A.Normalize(normalization="min_max")], "normalization='min_max'"),
        ([A.Normalize(p=0.5)], "Normalize at transforms[0]: a batch has one form"),
        ([A.Normalize(), A.PadIfNeeded()], "PadIfNeeded at transforms[1]: it comes after normalising"),
    ],
)
def test_refusals_name_the_transform_and_the_cause(transforms, message):
    assert message in refusal(A.Compose(transforms))


def test_what_would_be_ignored_is_refused():
    assert "additional_targets" in refusal(A.Compose([A.Blur()], additional_targets={"depth": "image"}))
    assert "min_width and min_height" in refusal(A.Compose([A.NoOp()], A.BboxParams("coco", min_width=2)))
    assert "the argument tilt=3 is unknown" in refusal(saved("Rotate", tilt=3))
    assert "would ignore threshold" in refusal(saved("Solarize", threshold=[128, 128]))
    always = saved("Blur", always_apply=True)["transform"]
    assert "always_apply" in refusal(saved("Compose", p=0.5, transforms=[always]))
    assert "pass the Compose itself" in refusal(saved("mine.Blur"))


def test_bad_input_is_named(tmp_path):
    (tmp_path / "broken.json").write_text("{")
    endless = saved("Compose", transforms=[])["transform"]
    endless["transforms"].append(endless)
    for source, message in [
        ([A.Blur()], "must be a Compose"),
        ({"train": []}, "__class_fullname__"),
        (tmp_path / "missing.json", "missing.json"),
        (tmp_path / "broken.json", "as JSON"),
        (saved("Blur", p=2), "p of Blur"),
        (saved("Resize", height="8", width=8), "Resize: height must be a number"),
        (endless, "nested"),
    ]:
        assert message in refusal(source, "BAD_OPTION")


def test_each_difference_is_a_warning(caplog):
    def warnings(*transforms, **settings):
        caplog.clear()
        from_albumentations(A.Compose(list(transforms), **settings))
        return caplog.text

    visible = A.BboxParams("coco", min_visibility=0.3)
    assert warnings(A.Affine((0.5, 2), keep_ratio=True), A.Resize(8, 8), bbox_params=visible) == ""
    assert warnings(A.Affine((0.5, 2)), A.ShiftScaleRotate()) == ""
    assert "APPROXIMATED: from_albumentations: Affine at transforms[0]: x is sheared" in warnings(
        A.Affine(shear=(-5, 5))
    )
    assert "INTER_AREA" in warnings(A.Resize(8, 8, cv2.INTER_AREA))
    assert "holes shrink no box" in warnings(A.CoarseDropout(), bbox_params=visible)
    assert "all cuts together" in warnings(A.Rotate(), A.RandomCrop(8, 8), bbox_params=visible)
    assert "give the Loader a seed" in warnings(A.Blur(), seed=1)


def test_other_pixel_transforms_run_in_albumentations_with_all_after_them():
    inner = A.Compose([A.HorizontalFlip(), A.InvertImg(p=1)])
    last = [Dim(p=1), A.Lambda(image=brighten), A.ToGray(method="max", p=1)]
    steps = from_albumentations(A.Compose([inner, *last, A.Normalize()], A.BboxParams("coco", ["labels"])))
    assert uses(steps) == ["flip", "python", "normalize"]
    expected = ((255 - IMAGE) // 2 + 1).max(2, keepdims=True).repeat(3, 2)
    np.testing.assert_array_equal(steps[1]["fn"](IMAGE.copy(), np.random.default_rng(0)), expected)


def test_those_draw_only_from_the_generator_on_any_thread():
    noises = A.OneOf([A.RGBShift(), A.ISONoise(), A.GaussNoise()], p=1)
    compose = A.Compose([noises, A.CoarseDropout(p=1)], A.BboxParams("coco", ["labels"]), p=0.999)

    def results(source, mapper):
        [step] = from_albumentations(source)
        return list(mapper(lambda seed: step["fn"](IMAGE.copy(), np.random.default_rng(seed)).tobytes(), range(40)))

    in_turn = results(compose, map)
    assert len(set(in_turn)) == 40
    with ThreadPoolExecutor(4) as pool:
        assert results(compose, pool.map) == results(A.to_dict(compose), pool.map) == in_turn
