"""The families of rules, and what they share: grids, neighbourhoods and `StateRule`.

To add a family, subclass `Dynamics` in a module that has a function `parse`, and list it here.
`tables` is not listed, since its rules have names and files instead of a notation.
"""

from importlib import import_module

from wlgol.life.dynamics import Dynamics

# In the order in which they are tried. Each is imported only when those before it have declined.
FAMILIES = ("life_like", "marks", "larger")


def parse(stem: str, suffix: str) -> tuple[str, Dynamics] | None:
    """The canonical spelling and the dynamics of `stem:suffix`; None if no family knows the stem.

    The spelling includes the grid, which `grids.parse_grid` reads from the suffix.
    A family that knows the notation, and finds a mistake in it, raises `RuleError`.
    """
    for family in FAMILIES:
        module = import_module(f"{__name__}.{family}")
        parsed: tuple[str, Dynamics] | None = module.parse(stem, suffix)
        if parsed:
            return parsed
    return None
