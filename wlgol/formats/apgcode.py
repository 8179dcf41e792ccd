"""Catagolue's names for objects, such as `xq4_153`, which spell out their cells."""

from wlgol.errors import PatternError
from wlgol.formats._cells import read_strips
from wlgol.formats._row_builder import RowBuilder
from wlgol.formats.source import Source, StateCheck
from wlgol.life.dynamics import Planes


def layer_bits(states: int) -> dict[int, int]:
    """The layers that hold each state of a Generations rule, as bits. The numbers are lifelib's."""
    return {1: 1} | {state: 4 * (states - state) - 2 for state in range(2, states)}


def read_header(source: Source) -> None:
    """An apgcode says nothing of its rule."""


def read_cells(source: Source, check_state: StateCheck) -> Planes:
    prefix, _, strips = next(source.lines()).partition("_")
    if prefix[0] != "x":
        raise PatternError("only apgcodes that start xs, xp or xq hold their cells")
    if "_" in strips:
        raise PatternError("apgcodes with more than two states are not supported")
    if not strips:
        raise PatternError("the apgcode has no cells after its underscore")

    builder = RowBuilder()
    source.position = source.data.index(b"_", source.error_at) + 1
    read_strips(source, builder)
    if next(source.lines(), None) is not None:
        raise PatternError("expected one apgcode and nothing after it")
    (cells,) = builder.planes()
    if prefix[1] == "s" and prefix[2:] not in ("0", str(cells.population)):
        source.warn(f"has {cells.population} cells, not the {prefix[2:22]} that it names")
    return (cells,)
