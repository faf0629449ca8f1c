"""Turns an Albumentations pipeline into steps of the pipeline format."""

from .convert import from_albumentations

__all__ = ["from_albumentations"]
