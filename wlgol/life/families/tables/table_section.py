"""Reads the @TABLE section of a rule file: settings, variables and transitions."""

import re
from collections.abc import Iterator
from itertools import product
from math import prod
from typing import NamedTuple

from wlgol.errors import RuleError
from wlgol.kernels._diagram import Diagram
from wlgol.life.families.tables._builder import TooComplexError
from wlgol.life.families.tables.sections import Section, quoted
from wlgol.life.families.tables.transitions import NEIGHBOURHOODS, PERMUTE, Compiler, classes_of

MAX_TRANSITIONS = 1 << 19  # with each value of the bound variables, and each symmetric image
MAX_VARIABLES = 1 << 16  # definitions

_SETTINGS = ("n_states", "neighborhood", "symmetries")
_SETTING = re.compile(rf"({'|'.join(_SETTINGS)})\s*:\s*(.*)", re.IGNORECASE)
_VARIABLE = re.compile(r"var\s", re.IGNORECASE)
_NUMBER = re.compile(r"\+?([0-9]+)")  # Golly ignores what follows, as in `{8]`
_VARIABLE_SEPARATORS = str.maketrans("={},", "    ")
_SINGLE = [bytes([state]) for state in range(256)]


class _Variable(NamedTuple):
    name: str
    listed: bytes  # in the order in which they are tried when it is bound
    states: bytes  # sorted


class _Transition(NamedTuple):
    line: int
    items: tuple[bytes | _Variable, ...]  # centre, ring and new state: a set, or a bound variable
    bound: list[_Variable]  # the last changes fastest

    def bindings(self) -> Iterator[list[bytes]]:
        for values in product(*(variable.listed for variable in self.bound)):
            chosen = dict(zip(self.bound, values, strict=True))
            yield [
                item if isinstance(item, bytes) else _SINGLE[chosen[item]] for item in self.items
            ]


class Table:
    def __init__(self, section: Section) -> None:
        self._section = section
        self._states = 0
        self.neighbourhood = self._symmetry = ""
        self._symmetry_line = section.line
        self._variables: dict[str, _Variable] = {}
        self._definitions = 0
        self._transitions: list[_Transition] = []
        line = section.line
        for line, text in section.lines():
            try:
                self._read_line(line, text)
            except RuleError as error:
                raise section.error(line, error) from None
        if missing := self._missing_setting():
            raise section.error(line, f"the table does not set {missing}")

    def compile(self) -> Diagram:
        self._check_size(self._image_count())
        classes = classes_of(self._states, self._neighbour_sets())
        compiler = Compiler(self._states, self.neighbourhood, self._symmetry, classes)
        line = self._section.line
        try:
            for transition in self._transitions:
                line = transition.line
                for centre, *ring, new_state in transition.bindings():
                    compiler.add(centre, ring, new_state[0])
            return compiler.finish()
        except TooComplexError:
            cause = "the transitions up to here combine in too many ways to compile"
            raise self._section.error(line, cause) from None

    def line_for_empty_space(self) -> int:
        """The first transition that matches a cell in state 0 with no neighbours."""
        return next(
            line
            for line, items, _ in self._transitions
            if all(0 in (item if isinstance(item, bytes) else item.states) for item in items[:-1])
        )

    def _neighbour_sets(self) -> Iterator[bytes]:
        for item in {item for each in self._transitions for item in each.items[1:-1]}:
            yield from [item] if isinstance(item, bytes) else (_SINGLE[s] for s in item.states)

    def _image_count(self) -> int:
        symmetries = NEIGHBOURHOODS[self.neighbourhood].symmetries
        if self._symmetry == PERMUTE:
            return 16  # never expanded, but about as costly as so many images
        if self._symmetry not in symmetries:
            known = f"{', '.join(symmetries)} or {PERMUTE}"
            cause = f"{self.neighbourhood} has no symmetry {quoted(self._symmetry)}; use {known}"
            raise self._section.error(self._symmetry_line, cause)
        return len(symmetries[self._symmetry])

    def _check_size(self, images: int) -> None:
        total = 0
        for line, _, bound in self._transitions:
            total += images * prod(len(variable.listed) for variable in bound)
            if total > MAX_TRANSITIONS:
                cause = f"variables and symmetries make more than {MAX_TRANSITIONS:,} transitions"
                raise self._section.error(line, cause)

    def _missing_setting(self) -> str | None:
        values = self._states, self.neighbourhood, self._symmetry
        return next((key for key, value in zip(_SETTINGS, values, strict=True) if not value), None)

    def _read_line(self, line: int, text: str) -> None:
        if setting := _SETTING.fullmatch(text):
            self._read_setting(line, setting[1].lower(), setting[2])
        elif missing := self._missing_setting():
            raise RuleError(f"expected {missing}: before {quoted(text)}")
        elif _VARIABLE.match(text):
            self._read_variable(text)
        else:
            self._read_transition(line, text)

    def _read_setting(self, line: int, key: str, value: str) -> None:
        if key == "symmetries":  # as in Golly, the last one holds for the whole table
            self._symmetry, self._symmetry_line = value, line
            return
        before = self._states, self.neighbourhood
        if key == "n_states":
            self._states = _number(value) or 0
            if not 2 <= self._states <= 256:
                raise RuleError(f"n_states must be from 2 to 256, not {quoted(value)}")
        elif value in NEIGHBOURHOODS:
            self.neighbourhood = value
        else:
            known = ", ".join(NEIGHBOURHOODS)
            raise RuleError(f"the neighborhood must be one of {known}, not {quoted(value)}")
        if (self._variables or self._transitions) and before != (self._states, self.neighbourhood):
            raise RuleError(f"{key} cannot change in the middle of a table")

    def _read_variable(self, text: str) -> None:
        words = text.translate(_VARIABLE_SEPARATORS).split()
        if len(words) < 3:
            raise RuleError("a variable needs a name and some states, as in: var a={0,1}")
        self._definitions += 1
        if self._definitions > MAX_VARIABLES:
            raise RuleError(f"a table defines at most {MAX_VARIABLES:,} variables")
        listed: dict[int, None] = {}
        for word in dict.fromkeys(words[2:]):
            item = self._item(word)
            listed |= dict.fromkeys(item if isinstance(item, bytes) else item.listed)
        self._variables[words[1]] = _Variable(words[1], bytes(listed), bytes(sorted(listed)))

    def _read_transition(self, line: int, text: str) -> None:
        length = len(NEIGHBOURHOODS[self.neighbourhood].ring) + 2
        words = text.replace(",", " ").split(None, length)[:length]
        is_compact = self._states <= 10 and not self._variables and "," not in text
        if is_compact and len(words[0]) > 1:
            words = list(words[0][:length])
        if len(words) < length:
            raise RuleError(f"expected {length} states for {self.neighbourhood}, not {len(words)}")
        items = [self._item(word) for word in words]
        variables = [item for item in items if isinstance(item, _Variable)]
        bound = {each for each in variables if variables.count(each) > 1}
        if isinstance(new := items[-1], _Variable) and new not in bound and len(new.states) > 1:
            raise RuleError(f"the new state is {quoted(new.name)}, which the line does not bind")
        sets = (item if isinstance(item, bytes) or item in bound else item.states for item in items)
        self._transitions.append(_Transition(line, tuple(sets), sorted(bound, reverse=True)))
        if len(self._transitions) > MAX_TRANSITIONS:
            raise RuleError(f"a table has at most {MAX_TRANSITIONS:,} transitions")

    def _item(self, word: str) -> bytes | _Variable:
        if variable := self._variables.get(word):  # a name may start with a digit
            return variable
        state = _number(word)
        if state is None:
            raise RuleError(f"{quoted(word)} is neither a state nor a variable")
        if state >= self._states:
            raise RuleError(f"there is no state {quoted(word)}, as n_states is {self._states}")
        return _SINGLE[state]


def _number(word: str) -> int | None:
    match = _NUMBER.match(word)
    return int(match[1].lstrip("0")[:9] or 0) if match else None
