"""Reads the @TREE section of a rule file, which is already a decision diagram."""

import re

from wlgol.errors import RuleError
from wlgol.kernels._diagram import CORNERS, Diagram
from wlgol.life.families.tables._builder import DiagramBuilder, TooComplexError
from wlgol.life.families.tables._layout import lay_out
from wlgol.life.families.tables.sections import Section, quoted
from wlgol.life.families.tables.transitions import MAX_STEPS

_SETTINGS = ("num_states", "num_neighbors", "num_nodes")
_SETTING = re.compile(rf"({'|'.join(_SETTINGS)})\s*=\s*([0-9]{{1,9}})", re.IGNORECASE)


def compile_tree(section: Section) -> Diagram:
    tree, line = _Tree(), section.line
    try:
        for line, text in section.lines():  # noqa: B007 (an error names the line)
            tree.read_line(text)
        return tree.finish()
    except RuleError as error:
        raise section.error(line, error) from None
    except TooComplexError:
        raise section.error(line, "the tree is too large to compile") from None


class _Tree:
    def __init__(self) -> None:
        self._settings: dict[str, int] = {}
        self._builder: DiagramBuilder | None = None
        self._nodes: list[int] = []  # the builder's id for each
        self._levels: list[int] = []

    def read_line(self, text: str) -> None:
        if self._builder is None and (setting := _SETTING.fullmatch(text)):
            self._read_setting(setting[1].lower(), int(setting[2]))
        else:
            self._read_node(text)

    def finish(self) -> Diagram:
        builder = self._start()
        _, neighbours, count = (self._settings[key] for key in _SETTINGS)
        if len(self._nodes) != count:
            raise RuleError(f"the tree has {len(self._nodes)} nodes, but num_nodes is {count}")
        if self._levels[-1:] != [neighbours + 1]:
            raise RuleError(f"the last node is the root, and must be of level {neighbours + 1}")
        # A tree reads the centre last, and a diagram first.
        any_state = bytes(range(builder.states))
        corners = [any_state] * len(CORNERS) if neighbours == 4 else []
        root = builder.path(corners, self._nodes[-1])
        return lay_out(
            builder, builder.branch([builder.restrict(root, s) for s in any_state]), any_state
        )

    def _read_setting(self, key: str, value: int) -> None:
        if key == "num_states" and not 2 <= value <= 256:
            raise RuleError(f"num_states must be from 2 to 256, not {value}")
        if key == "num_neighbors" and value not in (4, 8):
            raise RuleError(f"num_neighbors must be 4 or 8, not {value}")
        self._settings[key] = value

    def _start(self) -> DiagramBuilder:
        if self._builder is None:
            if missing := [key for key in _SETTINGS if key not in self._settings]:
                raise RuleError(f"expected {missing[0]}= and a number before the nodes")
            self._builder = DiagramBuilder(self._settings["num_states"], MAX_STEPS)
        return self._builder

    def _read_node(self, text: str) -> None:
        builder = self._start()
        words = text.split(None, builder.states + 1)
        if len(words) != builder.states + 1 or not re.fullmatch(r"(?:[0-9]{1,9}(?:\s+|$))+", text):
            raise RuleError(f"expected a level and {builder.states} numbers, not {quoted(text)}")
        level, *entries = map(int, words)
        if not 1 <= level <= self._settings["num_neighbors"] + 1:
            raise RuleError(f"there is no level {level} in this tree")
        if level == 1:
            if max(entries) >= builder.states:
                raise RuleError(
                    f"there is no state {max(entries)}, as num_states is {builder.states}"
                )
            children = [builder.result(state) for state in entries]
        else:
            for entry in set(entries):
                if entry >= len(self._nodes) or self._levels[entry] != level - 1:
                    raise RuleError(f"node {entry} is not an earlier node of level {level - 1}")
            children = [self._nodes[entry] for entry in entries]
        self._nodes.append(builder.branch(children))
        self._levels.append(level)
