"""From the sections of a rule file to a `RuleTable`."""

from weakref import WeakValueDictionary

from wlgol.errors import LimitError
from wlgol.kernels._diagram import Diagram
from wlgol.life.families.tables.dynamics import RuleTable
from wlgol.life.families.tables.sections import Section, join_sections
from wlgol.life.families.tables.table_section import Table
from wlgol.life.families.tables.tree_section import compile_tree

TRANSITIONS = "TABLE", "TREE"
LOOKS = "COLORS", "NAMES", "ICONS"

_FILLS_SPACE = "empty space must stay empty, but a 0 among 0s becomes {}"

# The tables in use, by their text. It is weak, since a diagram counts against the memory budget.
_compiled: WeakValueDictionary[str, RuleTable] = WeakValueDictionary()


def compile_rule(name: str, sections: list[Section], transitions: Section) -> RuleTable:
    text = join_sections(name, sections)
    if table := _compiled.get(text):
        return table
    try:
        diagram, is_hexagonal = _compile_transitions(transitions)
    except LimitError as error:
        raise LimitError(f"{transitions.origin}: {str(error).replace('pattern', 'rule')}") from None
    plain = RuleTable(name, diagram, None, {}, text, is_hexagonal)
    return _compiled.setdefault(text, plain.with_looks(sections))


def _compile_transitions(section: Section) -> tuple[Diagram, bool]:
    table = Table(section) if section.kind == "TABLE" else None
    diagram = table.compile() if table else compile_tree(section)
    if state := diagram.next_state(bytes(9)):
        line = table.line_for_empty_space() if table else section.line
        raise section.error(line, _FILLS_SPACE.format(state))
    return diagram, table is not None and table.neighbourhood == "hexagonal"
