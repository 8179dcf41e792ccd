"""One module for each family of rules.

To add a family, subclass `Dynamics` in a module that has a function `parse`, and list it here.
"""

from importlib import import_module

from wlgol.life.dynamics import Dynamics

# In the order in which they are tried. Each is imported only when those before it have declined.
FAMILIES = ("life_like", "marks", "larger")


def parse(stem: str, suffix: str) -> tuple[str, Dynamics] | None:
    """The canonical spelling and the dynamics of `stem:suffix`; None if no family knows the stem.

    A family that knows the notation, and finds a mistake in it, raises `RuleError`.
    """
    for family in FAMILIES:
        module = import_module(f"{__name__}.{family}")
        parsed: tuple[str, Dynamics] | None = module.parse(stem, suffix)
        if parsed:
            return parsed
    return None
