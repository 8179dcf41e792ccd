"""What a pattern becomes: its kind and period, the objects in it, and the same for many soups."""

# Pickles of the first release name `wlgol.analysis.Identification`.
from wlgol.analysis.fate import DEFAULT_GENERATIONS
from wlgol.analysis.identification import Identification, identify

__all__ = ["DEFAULT_GENERATIONS", "Identification", "identify"]
