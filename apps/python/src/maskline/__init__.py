"""Maskline's batches for detection and instance segmentation, in PyTorch or NumPy."""

from . import transforms as transforms
from ._batch import Batch, BatchFormat
from ._dataset import Dataset, concat
from ._dataset_record import Record
from ._errors import MasklineError
from ._loader import Loader
from ._models import disable_resize
from ._picture import Picture
from ._results import CocoResults

__all__ = [
    "Batch",
    "BatchFormat",
    "CocoResults",
    "Dataset",
    "Loader",
    "MasklineError",
    "Picture",
    "Record",
    "concat",
    "disable_resize",
]
