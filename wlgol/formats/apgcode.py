"""Catagolue's names for objects, such as `xq4_153`, which spell out their cells.

Under a Generations rule, lifelib adds layers after further underscores: first the cells that are
dying, and then, lowest bit first, how many generations each has left before the last state.
"""

from wlgol.errors import PatternError
from wlgol.formats._cells import RowBuilder, read_strips
from wlgol.formats.source import Source
from wlgol.formats.unwrapping import catagolue_link
from wlgol.life import planes as plane_ops
from wlgol.life.dynamics import Planes
from wlgol.life.rule import Rule, dynamics_of
from wlgol.trees._tree import Tree

_MOST_LAYERS = 10  # for 256 states


def layer_bits(states: int) -> dict[int, int]:
    """The layers that hold each state of a Generations rule, as bits. The numbers are lifelib's."""
    return {1: 1} | {state: 4 * (states - state) - 2 for state in range(2, states)}


def read_header(source: Source) -> None:
    """An apgcode says nothing of its rule, but a link to its page does."""
    link = catagolue_link(next(source.lines()))
    source.unread()
    if link and link["rule"]:
        source.set_rule(link["rule"])


def read_cells(source: Source) -> Planes:
    line = next(source.lines())
    if link := catagolue_link(line):
        line = link["code"]
    prefix, *codes = line.split("_", _MOST_LAYERS + 1)
    if not (prefix.startswith(("xs", "xp", "xq")) and codes):
        raise PatternError("only apgcodes that start xs, xp or xq hold their cells")
    if not all(codes):
        raise PatternError("the apgcode has no cells after an underscore")
    strips = Source(line.encode("utf-8", "surrogateescape"), source.name)
    strips.position = len(prefix)
    live, *layers = (_read_layer(strips) for _ in codes)
    if next(source.lines(), None) is not None:
        raise PatternError("expected one apgcode and nothing after it")
    if any(layers):
        return _with_dying_cells((live, *layers), source.rule)
    if prefix[1] == "s" and prefix[2:] not in ("0", str(live.population)):
        source.warn(f"has {live.population} cells, not the {prefix[2:22]} that it names")
    return (live,)


def _read_layer(source: Source) -> Tree:
    builder = RowBuilder()
    source.position += 1
    read_strips(source, builder)
    return builder.planes()[0]


def _with_dying_cells(layers: Planes, rule: Rule) -> Planes:
    dynamics = dynamics_of(rule)
    if rule.states == 2 or not dynamics.is_generations:
        raise PatternError("an apgcode with layers needs its Generations rule; give it with --rule")
    states = {bits: state for state, bits in layer_bits(rule.states).items()}
    planes = (Tree(),) * dynamics.plane_count
    for bits, cells in plane_ops.by_state(layers).items():
        if bits not in states:
            raise PatternError(f"the apgcode's layers are no states of {rule}")
        planes = plane_ops.painted(planes, cells, states[bits])
    return planes
