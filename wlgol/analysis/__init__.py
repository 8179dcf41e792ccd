"""What a pattern becomes: its kind and period, the objects in it, and the same for many soups."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    """Pickles of release 1.0 name `wlgol.analysis.Identification`. Most importers never need it."""
    if name != "Identification":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module("wlgol.analysis.identification").Identification
