"""Gathers a rule table from the files that make it up, and compiles it."""

import os
import re
from collections.abc import Sequence
from weakref import WeakValueDictionary

from wlgol.errors import LimitError, RuleError
from wlgol.kernels._diagram import Diagram
from wlgol.life.families.tables.built_in import built_in
from wlgol.life.families.tables.dynamics import RuleTable
from wlgol.life.families.tables.sections import (
    Section,
    first_section,
    join_sections,
    quoted,
    split_sections,
)
from wlgol.life.families.tables.table_section import Table
from wlgol.life.families.tables.tree_section import compile_tree
from wlgol.life.rule_places import RuleFile, RuleSource, file_stem

_TRANSITIONS = "TABLE", "TREE"
_LOOKS = "COLORS", "NAMES", "ICONS"

_FILLS_SPACE = "empty space must stay empty, but a 0 among 0s becomes {}"

# The tables in use, by their text. It is weak, since a diagram counts against the memory budget.
_compiled: WeakValueDictionary[str, RuleTable] = WeakValueDictionary()

# Before .rule files, each section was a file of its own, with no heading.
_OLD_SUFFIXES = {".table": "TABLE", ".tree": "TREE", ".colors": "COLORS"}


def table_from(name: str, files: Sequence[RuleFile], places: Sequence[RuleSource]) -> RuleTable:
    """The table in the last file, with the looks that the others, or a shared file, give it."""
    own = _sections(files[-1])
    transitions = first_section(own, *_TRANSITIONS)
    if transitions is None:
        raise RuleError(f"{files[-1].origin}: there is no @TABLE or @TREE section")
    overrides = _looks_in(files[:-1])
    sections = [each for each in own if not first_section(overrides, each.kind)] + overrides
    if not all(first_section(sections, kind) for kind in _LOOKS):
        inherited = _looks_in(_companions(name, places))
        sections += [each for each in inherited if not first_section(sections, each.kind)]
    return _compile(name, sections, transitions)


def built_in_with(name: str, files: Sequence[RuleFile]) -> RuleTable:
    """A built-in table, with the looks that these files give it."""
    return built_in(name).with_looks(_looks_in(files)) if files else built_in(name)


def has_transitions(file: RuleFile) -> bool:
    return first_section(_sections(file), *_TRANSITIONS) is not None


def name_in(file: RuleFile) -> str:
    """The name after @RULE, or else that of the file."""
    heading = first_section(_sections(file), "RULE")
    words = heading.heading.split() if heading else []
    name = words[1] if len(words) > 1 else os.path.splitext(os.path.basename(file.origin))[0]
    if ":" in name or not name.isprintable() or len(name) > 250:
        raise RuleError(f"{file.origin}: {quoted(name)} cannot be the name of a rule")
    return name or "Unnamed"


def tidy_text(name: str, file: RuleFile) -> str:
    return join_sections(name, _sections(file)).rstrip() + "\n"


def _sections(file: RuleFile) -> list[Section]:
    text = file.text()
    sections = split_sections(text, file.origin, file.first_line)
    if not sections and (kind := _OLD_SUFFIXES.get(os.path.splitext(file.origin)[1])):
        if kind == "COLORS":
            text = re.sub(r"(?m)^(color|gradient)[ \t]*=[ \t]*", "", text)
        return [Section(kind, f"@{kind}", text, file.origin, file.first_line - 1)]
    return sections


def _looks_in(files: Sequence[RuleFile]) -> list[Section]:
    sections = [section for file in files for section in _sections(file)]
    return [section for kind in _LOOKS if (section := first_section(sections, kind))]


def _companions(name: str, places: Sequence[RuleSource]) -> list[RuleFile]:
    """`Foo-Bar.colors` and `Foo-shared.rule`, if there are any."""
    stem = file_stem(name)
    family = stem.rpartition("-")[0]
    names = [f"{stem}.colors", *([f"{family}-shared.rule"] if family else [])]
    found = (next(filter(None, (place(each) for place in places)), None) for each in names)
    return [file for file in found if file]


def _compile(name: str, sections: list[Section], transitions: Section) -> RuleTable:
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
