"""Ultralytics' hyperparameters, by the names of the `yolo` recipe's options."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .._errors import MasklineError

TASKS = ("detect", "segment", "pose", "obb")

OPTION_NAMES = {
    "imgsz": "size",
    "hsv_h": "hue",
    "hsv_s": "saturation",
    "hsv_v": "value",
    "fliplr": "flip",
    "flipud": "flip_vertical",
    **{name: name for name in ("degrees", "translate", "scale", "shear")},
    **{name: name for name in ("mosaic", "mixup", "cutmix", "copy_paste", "copy_paste_mode")},
}

# What `close_mosaic` ends.
WITHOUT_MIXES = {"mosaic": 0, "mixup": 0, "cutmix": 0, "copy_paste": 0}

UNSUPPORTED = {
    "perspective": "the recipe's warp is affine; set it to 0",
    "bgr": "the recipe does not swap channels; set it to 0",
    "rect": "training batches are square and shuffled; set it to False",
}

# A scale of 1 would let an image shrink to nothing.
LARGEST_SCALE = 0.99


def refuse_unsupported(hyp: Any, data: Mapping[str, Any]) -> None:
    faults = [f"{name}={getattr(hyp, name)!r} ({why})" for name, why in UNSUPPORTED.items() if getattr(hyp, name)]
    if str(hyp.cache).lower() == "disk":
        faults.append("cache='disk' (no .npy files are read; set it to 'ram' or False)")
    if hyp.task not in TASKS:
        faults.append(f"task={hyp.task!r} (the tasks are {', '.join(TASKS)})")
    if data.get("channels", 3) != 3:
        faults.append(f"channels: {data['channels']} in data.yaml (images have 3 channels here)")
    if faults:
        reason = f"Maskline's loader would ignore {' and '.join(faults)}"
        raise MasklineError("BAD_OPTION", f"{reason}; or else train with Ultralytics' own trainer")


def recipe_options(hyp: Any, data: Mapping[str, Any], *, has_polygons: bool) -> dict[str, Any]:
    options = {option: getattr(hyp, name) for name, option in OPTION_NAMES.items()}
    options |= {"partners": "recent", "min_visibility": 0.01 if has_polygons else 0.1}
    if hyp.scale == 1:
        options["scale"] = LARGEST_SCALE
    # Ultralytics too pastes nothing without polygons, and flips no pose without `flip_idx`.
    if not has_polygons:
        options["copy_paste"] = 0
    if hyp.task == "pose" and not data.get("flip_idx"):
        options |= {"flip": 0, "flip_vertical": 0}
    return {**options, "normalize": "none"}


def collate_options(hyp: Any) -> dict[str, Any]:
    options: dict[str, Any] = {"boxes": "relative-cxcywh"}
    if hyp.task == "segment":
        # The map also gives `sem_masks`.
        options |= {"instance_map": True, "mask_stride": hyp.mask_ratio}
        options["masks"] = "none" if hyp.overlap_mask else "dense"
    if hyp.task == "obb":
        options |= {"rotated_boxes": True, "trim_rotated_boxes": True}
    return options
