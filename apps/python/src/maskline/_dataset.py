from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, SupportsIndex, overload

from ._arguments import INTEGER, Path, checked, given, json_object
from ._batch_data import Boxes
from ._dataset_options import COMMON, OF_FILES, absolute, data_options
from ._dataset_record import Record
from ._errors import bad_option
from ._inspector import Plan
from ._log import warn
from ._records import write_records
from ._spool import Spool


class Dataset:
    """Images and their labels, for a `Loader`. It is a value: it never changes, can be pickled, and needs no closing.

    `path` is an annotation file or a folder, or None for the demo. `options` are the other data options, in snake case,
    such as `select_categories`.
    """

    categories: list[dict[str, Any]]
    """Each has an `id` and a `name`. A label is an index into this."""
    findings: list[dict[str, Any]]
    fingerprint: str
    """What checkpoints know the dataset by."""

    def __init__(
        self,
        path: Path | None,
        *,
        images: Path | None = None,
        format: str | None = None,
        split: str | None = None,
        fields: Sequence[str] | None = None,
        image_fields: Sequence[str] | None = None,
        on_error: Literal["fail", "skip"] = "fail",
        **options: Any,
    ) -> None:
        named = given(images=images, format=format, split=split, fields=fields, image_fields=image_fields)
        sent = data_options({**named, **options, "on_error": on_error}, OF_FILES)
        self._open(Plan(given(kind="file", path=None if path is None else absolute("path", path), options=sent)))

    @staticmethod
    def from_records(
        records: Iterable[Any],
        *,
        boxes: Boxes = "xyxy",
        categories: Iterable[str | Mapping[str, Any]] | Mapping[int, str] | None = None,
        images: Path | None = None,
        fields: Sequence[str] | None = None,
        image_fields: Sequence[str] | None = None,
        on_error: Literal["fail", "skip"] = "fail",
        **options: Any,
    ) -> Dataset:
        """A dataset of dicts, one for each image, or of a DataFrame's rows. They are read once, to the end.

        `image` is a path from `images` or the working folder, a file's bytes, a PIL image or an RGB array. `boxes`,
        `labels`, `masks`, `keypoints`, `crowd`, `annotation_ids` and the keys that `fields` names have one value an
        instance. `image_id`, `width`, `height` and the keys that `image_fields` names have one for the image.
        A label is a category's name or id. Images that have no file go to a temporary folder, not into memory.
        """
        named = given(fields=fields, image_fields=image_fields, on_error=on_error)
        sent = data_options({**named, **options}, COMMON) | json_object("boxes", {"boxes": boxes})
        if categories is not None:
            sent |= json_object("categories", {"categories": _category_list(categories)})
        spool = Spool()
        try:
            write_records(records, spool, folder=absolute("images", images or "") or os.getcwd(), options=sent)
            dataset = _opened(Plan({"kind": "records", "options": sent}, spool=spool))
        except BaseException:
            # A traceback that is kept would keep the folder.
            spool.release()
            raise
        for finding in dataset.findings:
            warn("{code} ({count})".format_map(finding), "{message} {advice}".format_map(finding))
        return dataset

    def __len__(self) -> int:
        return self._length

    @overload
    def __getitem__(self, index: SupportsIndex) -> Record: ...
    @overload
    def __getitem__(self, index: slice) -> Dataset: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Record | Dataset:
        """An image's record, or a slice's subset."""
        if isinstance(index, slice):
            return self.subset(range(self._length)[index])
        position = operator.index(index)
        if not -self._length <= position < self._length:
            raise IndexError(f"there is no image {position} in a dataset of {self._length}")
        return Record(self._plan, position % self._length, self.categories)

    def __iter__(self) -> Iterator[Record]:
        return (self[index] for index in range(self._length))

    def __deepcopy__(self, memo: object) -> Dataset:
        return self

    def __repr__(self) -> str:
        codes = "".join(f", {finding['code']} ({finding['count']})" for finding in self.findings)
        return f"<maskline.Dataset: {self._length} images, {len(self.categories)} categories{codes}>"

    @property
    def instance_counts(self) -> list[int]:
        """By label: the instances, crowds included."""
        return list(self._counts["instances"])

    @property
    def image_counts(self) -> list[int]:
        """By label: the images that have an instance."""
        return list(self._counts["images"])

    def subset(self, indices: Iterable[SupportsIndex]) -> Dataset:
        """The images at these indices, in this order. An index may repeat."""
        return _opened(Plan({"kind": "subset", "indices": _listed("indices", indices)}, (self._plan,)))

    def random_split(self, shares: Iterable[float], *, seed: int = 0) -> list[Dataset]:
        """Deals each image to one part. Shares are fractions that add up to 1, or sizes that add up to the length."""
        listed = _listed("shares", shares)
        step = {"kind": "split", "shares": listed, "seed": checked("seed", seed, INTEGER)}
        # With no shares, asking for a first part gets Node's refusal.
        return [_opened(Plan({**step, "part": part}, (self._plan,))) for part in range(len(listed) or 1)]

    def tiled(
        self, size: int | Mapping[str, int], *, overlap: int = 0, keep_empty: float = 0.25, pool: int | None = None
    ) -> Dataset:
        """Each tile as one sample. `size` is a side, or a dict with `width` and `height`.

        Training shuffles the tiles of `pool` images together, and takes the share `keep_empty` of those with no
        instance. Evaluation takes each tile once.
        """
        options = json_object("tiled", given(size=size, overlap=overlap, keepEmpty=keep_empty, pool=pool))
        return _opened(Plan({"kind": "tiled", "options": options}, (self._plan,)))

    @cached_property
    def _counts(self) -> dict[str, Any]:
        return self._plan.ask("counts")[0]

    def _open(self, plan: Plan) -> None:
        about = plan.open()
        self._plan = plan
        self._length: int = about["length"]
        self.categories, self.findings, self.fingerprint = about["categories"], about["findings"], about["fingerprint"]
        if not plan.parts:
            plan.step["fingerprint"] = self.fingerprint

    def _describe(self) -> dict[str, Any]:
        """JSON from which Node makes the dataset. The files that it names last as long as this object."""
        return self._plan.describe()


def concat(datasets: Iterable[Dataset], *, weights: Iterable[float] | None = None) -> Dataset:
    """One dataset after another, with categories joined by name. A weight is a part's share of an epoch's samples."""
    parts = list(datasets) if isinstance(datasets, Iterable) and not isinstance(datasets, Dataset) else []
    if not parts or not all(isinstance(part, Dataset) for part in parts):
        raise bad_option("datasets", "a list of at least one maskline.Dataset", datasets)
    step = given(kind="concat", weights=None if weights is None else _listed("weights", weights))
    return _opened(Plan(step, tuple(part._plan for part in parts)))


def _opened(plan: Plan) -> Dataset:
    dataset = Dataset.__new__(Dataset)
    dataset._open(plan)
    return dataset


def _category_list(categories: Any) -> Any:
    if isinstance(categories, Mapping):
        if not all(hasattr(key, "__index__") for key in categories):
            raise bad_option("categories", "a list, or a dict from integer ids to names", categories)
        return [{"id": key, "name": name} for key, name in categories.items()]
    if isinstance(categories, set | frozenset):
        raise bad_option("categories", "a list, since its order gives the labels", categories)
    return list(categories) if isinstance(categories, Iterable) and not isinstance(categories, str) else categories


def _listed(name: str, values: Any) -> list[Any]:
    plain = values.tolist() if hasattr(values, "tolist") else values
    if not isinstance(plain, Iterable) or isinstance(plain, str | bytes | Mapping):
        raise bad_option(name, "a list of numbers", values)
    return list(json_object(name, {name: list(plain)})[name])
