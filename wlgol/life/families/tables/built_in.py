"""The tables that need no file."""

from collections.abc import Callable
from weakref import WeakValueDictionary

from wlgol.life.families.tables.dynamics import RuleTable
from wlgol.life.families.tables.transitions import PERMUTE, Compiler

# Langton, "Self-reproduction in cellular automata" (1984). For each change of state, the
# neighbours that cause it, clockwise from any side.
_LOOP_CHANGES = {
    (0, 1): "0007 1232 1242 1262 1272 1275 1422 1432 1442 1472 1625 1722 1752 1762 1772 2527",
    (0, 2): "0001 0011 0012 0013 0021 0026 0027 0062 0072 0102 0232 0522",
    (0, 3): "0006",
    (0, 5): "0052 0212 1252 1725",
    (1, 0): "0271",
    (1, 2): "1152",
    (1, 3): "0226",
    (1, 4): "0024 0124 0224 0242 0264 1124 1224 1242 2224 2243 2324",
    (1, 5): "2425 2527",
    (1, 6): "0202 0262",
    (1, 7): "0007 0027 0127 0227 0232 0267 0272 0542 1127 1227 1272 2227 2254 2327 2426",
    (2, 0): "0025 0252",
    (2, 1): "0007 0232 0552 1126",
    (2, 3): "0042 0207",
    (2, 5): "0057 0572",
    (2, 6): "0032 0321 0322",
    (2, 7): "0051",
    (3, 0): "0122",
    (3, 1): "0004 0042 0102 0251",
    (3, 2): "0002 0062",
    (3, 6): "0007",
    (4, 0): "0112 0122 0125 0212 0252",
    (4, 1): "0222 0322",
    (4, 6): "0232",
    (5, 0): "0052 0222 1222",
    (5, 2): "0002 0023 0027 0202 0212 0215 0272 1212 1242 1272",
    (5, 4): "0224",
    (6, 0): "0212",
    (6, 1): "0001 0002 1213",
    (6, 5): "1212 1222",
    (7, 0): "0112 0122 0125 0212 0272",
    (7, 1): "0222 0225 0232",
    (7, 5): "0252",
}

# The tables in use. It is weak, since a diagram counts against the memory budget.
_compiled: WeakValueDictionary[str, RuleTable] = WeakValueDictionary()


def built_in(name: str) -> RuleTable:
    """The table with one of the names in `rule_names.BUILT_IN_TABLES`."""
    return _compiled.get(name) or _compiled.setdefault(name, _RECIPES[name](name))


def _wireworld(name: str) -> RuleTable:
    head, tail, wire = 1, 2, 3
    compiler = Compiler(4, "Moore", PERMUTE)
    compiler.add(bytes([head]), [compiler.any_state] * 8, tail)
    compiler.add(bytes([tail]), [compiler.any_state] * 8, wire)
    for heads in 1, 2:
        ring = [bytes([head])] * heads + [bytes([0, tail, wire])] * (8 - heads)
        compiler.add(bytes([wire]), ring, head)
    colours = 0x303030, 0x0080FF, 0xFFFFFF, 0xFF8000
    names = "empty", "electron head", "electron tail", "wire"
    return RuleTable(name, compiler.finish(), colours, dict(enumerate(names)))


def _langtons_loops(name: str) -> RuleTable:
    compiler = Compiler(8, "vonNeumann", "rotate4")
    for (state, new_state), rings in _LOOP_CHANGES.items():
        for ring in rings.split():
            compiler.add(bytes([state]), [bytes([int(digit)]) for digit in ring], new_state)
    colours = 0x000000, 0x4C8DF0, 0xC8504B, 0x5FD068, 0xF0C93C, 0xD96BE0, 0xFFFFFF, 0x55E0E0
    names = "empty", "core", "sheath", "guide", "turn left", "disconnect", "sprout", "extend"
    return RuleTable(name, compiler.finish(), colours, dict(enumerate(names)))


def _von_neumann(name: str) -> RuleTable:
    from wlgol.life.families.tables import von_neumann

    cases, states = {
        "JvN29": (von_neumann.jvn29, 29),
        "Nobili32": (von_neumann.nobili32, 32),
        "Hutton32": (von_neumann.hutton32, 32),
    }[name]
    colours, names = zip(*von_neumann.looks(states), strict=True)
    diagram, pointers = von_neumann.compile_cases(cases, states), von_neumann.pointers(states)
    icons = von_neumann.icons(states)
    return RuleTable(name, diagram, colours, dict(enumerate(names)), pointers=pointers, icons=icons)


_RECIPES: dict[str, Callable[[str], RuleTable]] = {
    "WireWorld": _wireworld,
    "Langtons-Loops": _langtons_loops,
    "JvN29": _von_neumann,
    "Nobili32": _von_neumann,
    "Hutton32": _von_neumann,
}
