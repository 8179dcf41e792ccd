"""Conway's Game of Life and its relatives: immutable patterns, exact at any size.

>>> import wlgol
>>> wlgol.load("r-pentomino").advance(1103).population
116
"""

from importlib import import_module
from typing import TYPE_CHECKING

from wlgol import forking  # noqa: F401 (it must be in place before the first late import)
from wlgol.errors import LimitError, PatternError, RuleError, WindowError, WlgolError

__version__ = "2.0.0"

__all__ = [
    "Census",
    "CensusObject",
    "Collision",
    "Identification",
    "Lifespan",
    "LimitError",
    "Pattern",
    "PatternError",
    "PatternObject",
    "Rule",
    "RuleError",
    "Search",
    "Window",
    "WindowError",
    "WlgolError",
    "census",
    "collisions",
    "dumps",
    "identify",
    "library",
    "load",
    "loads",
    "save",
    "search",
    "set_max_memory",
    "show",
    "to_image",
    "window",
]

if TYPE_CHECKING:
    from wlgol.analysis.census import Census, CensusObject, census
    from wlgol.analysis.collisions import Collision, collisions
    from wlgol.analysis.identification import Identification, identify
    from wlgol.analysis.objects import PatternObject
    from wlgol.analysis.search import Search, search
    from wlgol.analysis.soups import Lifespan
    from wlgol.formats.library import library
    from wlgol.formats.reading import load, loads
    from wlgol.formats.writing import dumps, save
    from wlgol.life.memory import set_max_memory
    from wlgol.life.pattern import Pattern
    from wlgol.life.rule import Rule
    from wlgol.scripting.client import Window, show, window
    from wlgol.view.picture import to_image
else:
    # Every command starts by importing this package, so each name is loaded on its first use.
    _MODULES = {
        "Census": "analysis.census",
        "CensusObject": "analysis.census",
        "census": "analysis.census",
        "Collision": "analysis.collisions",
        "collisions": "analysis.collisions",
        "Identification": "analysis.identification",
        "identify": "analysis.identification",
        "PatternObject": "analysis.objects",
        "Search": "analysis.search",
        "search": "analysis.search",
        "Lifespan": "analysis.soups",
        "library": "formats.library",
        "load": "formats.reading",
        "loads": "formats.reading",
        "dumps": "formats.writing",
        "save": "formats.writing",
        "set_max_memory": "life.memory",
        "Pattern": "life.pattern",
        "Rule": "life.rule",
        "Window": "scripting.client",
        "show": "scripting.client",
        "window": "scripting.client",
        "to_image": "view.picture",
    }

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
        return value

    def __dir__():
        return __all__
