"""What a Compose says about boxes, keypoints and other targets."""

from __future__ import annotations

from collections.abc import Mapping

from .arguments import Arguments
from .geometry import CUT_BOXES
from .nodes import Node
from .steps import Step, step


class LabelRules:
    """Those of the outermost Compose. Albumentations too sets aside those of any other."""

    def __init__(self, root: Node) -> None:
        self.box_filter: list[Step] = []
        self.after_each = False
        if root.name != "Compose":
            return
        given = Arguments(root)
        given.skip("is_check_shapes|strict|save_applied_params")
        given.choice("additional_targets", ({},), "a sample has one image here, so leave it out")
        if given.take("seed") is not None:
            root.differs("its seed is not used; give the Loader a seed")
        boxes, keypoints = given.take("bbox_params"), given.take("keypoint_params")
        given.expect_all_read()
        if boxes is not None:
            if not isinstance(boxes, Mapping):
                raise given.bad("bbox_params", "a dict", boxes)
            self._read_box_params(Arguments(root, boxes))
        for leaf in root.leaves():
            if leaf.name == "CoarseDropout" and (boxes or keypoints):
                leaf.differs("holes shrink no box and remove no keypoint here, and drop an instance only by its mask")

    def _read_box_params(self, given: Arguments) -> None:
        root = given.node
        # These describe the input, which the dataset reads and checks.
        given.skip("format|label_fields|clip|filter_invalid_bboxes")
        self.after_each = bool(given.take("check_each_transform", True))
        side = given.number("min_width", 0)
        if side != given.number("min_height", 0):
            raise root.refusal("min_width and min_height of bbox_params must be equal here")
        bounds = {
            "minArea": given.number("min_area", 0),
            "minVisibility": given.number("min_visibility", 0),
            "minSide": side,
            "maxAspect": given.number("max_accept_ratio", 0),
        }
        given.expect_all_read()
        if any(bounds.values()):
            self.box_filter = step("filterBoxes", **{name: bound or None for name, bound in bounds.items()})
        if bounds["minVisibility"] and self.after_each and most_cuts(root) > 1:
            root.differs("min_visibility counts all cuts together here, where Albumentations judges each alone")


def most_cuts(node: Node) -> int:
    """How many transforms can cut the boxes of one sample."""
    if node.children is None:
        keeps_boxes = "BBoxSafe" in node.name and not node.arguments.get("erosion_rate")
        return int(node.name in CUT_BOXES and not keeps_boxes)
    counts = [most_cuts(child) for child in node.children if child.chance > 0]
    return max(counts, default=0) if node.name == "OneOf" else sum(counts)
