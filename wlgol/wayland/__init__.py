"""The only importer of pywayland. It knows nothing of Life."""

import sys
from enum import Enum
from types import ModuleType


def _spare_pywayland_its_scanner() -> None:
    """pywayland imports its XML scanner for the sake of one enum, and that slows our start."""
    stand_in = ModuleType("pywayland.scanner.argument")
    kinds = "Int Uint Fixed String Object NewId Array FileDescriptor"
    vars(stand_in)["ArgumentType"] = Enum("ArgumentType", kinds)
    sys.modules.setdefault(stand_in.__name__, stand_in)


_spare_pywayland_its_scanner()
