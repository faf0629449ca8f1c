"""Maskline's batches for detection and instance segmentation, in PyTorch or NumPy."""

from ._batch import Batch, BatchFormat
from ._errors import MasklineError
from ._loader import Loader
from ._models import disable_resize
from ._results import CocoResults

__all__ = ["Batch", "BatchFormat", "CocoResults", "Loader", "MasklineError", "disable_resize"]
