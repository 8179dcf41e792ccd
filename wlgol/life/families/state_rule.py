"""What the bit-sliced kernels are told about a rule."""

from typing import Literal, NamedTuple

from wlgol.life.families.neighbourhoods import ALL_NEIGHBOURS

StateFamily = Literal["Generations", "History", "Super", "Investigator"]


class StateRule(NamedTuple):
    """A two-state table, and the states that a family adds to it. Life is Generations with two."""

    table: bytes
    states: int
    family: StateFamily = "Generations"
    neighbours: int = ALL_NEIGHBOURS  # the cells by which marks are "next to" each other
