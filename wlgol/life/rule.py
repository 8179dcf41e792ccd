"""Rules: from any spelling or name to the canonical one, and to what the engines need."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

from wlgol.errors import RuleError
from wlgol.life import families
from wlgol.life.dynamics import Dynamics
from wlgol.life.families.grids import parse_grid, spell_grid
from wlgol.life.rule_names import (
    BUILT_IN_TABLES,
    NAMED,
    UnknownRuleError,
    built_in_table,
    forum_rule,
    named_rule,
    why_malformed,
)
from wlgol.life.rule_places import (
    FilePath,
    Folder,
    RuleFile,
    RuleSource,
    file_stem,
    installed_folders,
    nearby_folders,
    read_rule_file,
    set_rule_folders,
    user_folders,
)
from wlgol.life.rule_search import TableSearch
from wlgol.trees.geometry import Grid

__all__ = [
    "LIFE",
    "NAMED",
    "Rule",
    "RuleFile",
    "carrying",
    "dynamics_of",
    "find_rule",
    "inline_text",
    "is_spelling",
    "name_and_text",
    "restore_rule",
    "set_rule_folders",
]

_MAX_LENGTH = 1 << 21  # two hex digits for each cell of the widest Larger than Life neighbourhood
_MAX_NAME_LENGTH = 250
_SHOWN_LENGTH = 100
_COUNTS = "[- 0-9aceijknqrtwyz]+"  # what could be the end of a B/S rule
_TYPESET = str.maketrans("−–", "--", "\u200b\ufeff")  # what web pages do to a rule
_carried: ContextVar[RuleSource | None] = ContextVar("carried", default=None)


class Rule:
    """A rule and its grid, such as `Rule("B36/S23")`, `Rule("WireWorld")` or `Rule("23/3:T64")`.

    `str()` gives the canonical spelling, which is Golly's, and a rule equals that text. Two tables
    are equal if their names and their transitions are. Raises `RuleError` for a rule that is
    malformed, unsupported or not found.
    """

    __slots__ = ("_dynamics", "_is_installed", "_spelling")
    _dynamics: Dynamics
    _is_installed: bool  # the spelling is enough to find it again, from any folder
    _spelling: str

    def __init__(self, text: "str | Rule") -> None:
        rule = find_rule(text)
        self._spelling, self._dynamics = rule._spelling, rule._dynamics
        self._is_installed = rule._is_installed

    @staticmethod
    def from_file(path: FilePath) -> "Rule":
        """The rule in one of Golly's `.rule`, `.table` or `.tree` files."""
        from wlgol.life.families.tables.assembly import name_in, table_from

        file = read_rule_file(path)
        name = re.sub(r"(?:[\s;()=]|,(?![0-9]))+", "_", name_in(file))  # to fit an RLE header
        return _table_rule(name, table_from(name, [file], [Folder(os.path.dirname(path))]), "")

    @property
    def states(self) -> int:
        """How many states a cell can be in, the dead one included."""
        return self._dynamics.states

    @property
    def base(self) -> "Rule":
        """The rule without marks, which the live cells follow: Life for LifeHistory."""
        notation = self._dynamics.base_notation
        return self if notation is None else Rule(notation + spell_grid(self.grid))

    def on_grid(self, grid: Grid | str | None) -> "Rule":
        """The same rule on another grid, such as "T30,20", or for None on the plane."""
        if isinstance(grid, str):
            grid = parse_grid(grid)
        if grid == self.grid:
            return self
        spelling = self.name + spell_grid(grid)
        if not self._dynamics.text and is_spelling(self.name):
            return Rule(spelling)  # its family may refuse the grid, or need a larger one
        return _new_rule(spelling, self._dynamics.on_grid(grid), self._is_installed)

    # The rest of these are for the other layers of wlgol.

    @property
    def has_marks(self) -> bool:
        return self._dynamics.has_marks

    def with_marks(self) -> "Rule | None":
        """This rule if it has marks, or else its History form if there is one."""
        if self.has_marks:
            return self
        history = _from_notation(f"{self.name}History{spell_grid(self.grid)}")
        return history if isinstance(history, Rule) and history.base == self else None

    @property
    def name(self) -> str:
        """The canonical spelling without the grid."""
        return self._spelling.partition(":")[0]

    @property
    def grid(self) -> Grid | None:
        return self._dynamics.grid

    def __str__(self) -> str:
        return self._spelling

    def __repr__(self) -> str:
        return f"Rule({self._spelling!r})"

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Rule):
            return (self._spelling, self._dynamics) == (other._spelling, other._dynamics)
        return self._spelling == other if isinstance(other, str) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._spelling)

    def __reduce__(self) -> tuple[Callable[..., "Rule"], tuple[str | None, ...]]:
        return restore_rule, (self._spelling, self._dynamics.text)


def dynamics_of(rule: Rule) -> Dynamics:
    return rule._dynamics


def inline_text(rule: Rule) -> str | None:
    """The rule file that a saved pattern must hold if it is to open elsewhere."""
    return None if rule._is_installed else rule._dynamics.text


def name_and_text(file: RuleFile) -> tuple[str, str]:
    """The name of a file's first rule, and the text that a `.rule` file of it should hold."""
    from wlgol.life.families.tables.assembly import name_in, tidy_text

    return (name := name_in(file)), tidy_text(name, file)


def is_spelling(text: str) -> bool:
    """Whether the text is a whole rule in some notation, or a nickname for one."""
    return isinstance(_from_notation(text), Rule)


def find_rule(
    text: str | Rule, *, embedded: RuleSource | None = None, beside: FilePath | None = None
) -> Rule:
    """Like `Rule(text)`, for a pattern that has rule files embedded in it, or in a folder."""
    if isinstance(text, Rule):
        return text
    if not isinstance(text, str):
        raise TypeError(f"a rule is text or a Rule, not {type(text).__name__}")
    may_be_redefined = embedded or ("/" not in text and nearby_folders(beside))
    if not may_be_redefined and isinstance(rule := _from_notation(text), Rule):
        return rule
    with _naming(text):
        return _search(text, embedded, beside)


@contextmanager
def carrying(rules: Iterable[Rule]) -> Iterator[None]:
    """Within the block, the tables of these rules serve for any name that no file has."""
    tables: dict[str, RuleFile] = {}
    for rule in rules:
        if text := rule._dynamics.text:
            tables.setdefault(f"{file_stem(rule.name)}.rule", RuleFile(text, rule.name))
    token = _carried.set(tables.get)
    try:
        yield
    finally:
        _carried.reset(token)


def restore_rule(spelling: str, text: str | None) -> Rule:
    """A stored rule, from its spelling and the `text` of its dynamics. No file can change it."""
    name, suffix = _split(spelling)
    if not text and name not in BUILT_IN_TABLES:
        return Rule(spelling)
    from wlgol.life.families.tables.assembly import built_in_with, table_from

    table = table_from(name, [RuleFile(text, name)], []) if text else built_in_with(name, [])
    return _table_rule(name, table, suffix)


def _new_rule(spelling: str, dynamics: Dynamics, is_installed: bool = True) -> Rule:
    rule = object.__new__(Rule)
    rule._spelling, rule._dynamics, rule._is_installed = spelling, dynamics, is_installed
    return rule


def _table_rule(name: str, table: Dynamics, suffix: str, is_installed: bool = False) -> Rule:
    grid = parse_grid(suffix) if suffix else None
    dynamics = table if grid == table.grid else table.on_grid(grid)
    return _new_rule(name + spell_grid(grid), dynamics, is_installed)


@contextmanager
def _naming(text: str) -> Iterator[None]:
    """Say in an error which rule it is about."""
    try:
        yield
    except UnknownRuleError:
        raise
    except RuleError as error:
        raise RuleError(f"rule {_shown(text)}: {error}") from None


def _shown(text: str) -> str:
    return repr(text.strip() if len(text) <= _SHOWN_LENGTH else text[:_SHOWN_LENGTH] + "...")


def _split(text: str) -> tuple[str, str]:
    """The name or notation, and the grid."""
    name, _, suffix = text.translate(_TYPESET).partition(":")
    # A space between digits stays, as a mistake: `:T30 20` is not 3,020 cells wide.
    return " ".join(name.split()), re.sub(r"(?<!\d) | (?!\d)", "", " ".join(suffix.split()))


def _search(text: str, embedded: RuleSource | None, beside: FilePath | None) -> Rule:
    """The first meaning of the text, in the order that docs/tables.md gives."""
    name, suffix = _split(text)
    can_be_table = 0 < len(name) <= _MAX_NAME_LENGTH and name.isprintable()
    search, parsed = TableSearch(name, embedded, beside), _from_notation(text)
    places = [embedded] if embedded else []
    if not isinstance(parsed, Rule) or (named_rule(name) and name.lower() != "life"):
        places += nearby_folders(beside)
    if can_be_table and (table := search.look_in(places)):
        return _table_rule(name, table, suffix)
    if isinstance(parsed, Rule):
        return parsed
    if can_be_table:
        if table := search.look_in(user_folders()):
            return _table_rule(name, table, suffix, is_installed=True)
        if canonical := built_in_table(name):
            return _table_rule(canonical, search.built_in(canonical), suffix)
        if table := search.look_in(installed_folders()):
            return _table_rule(name, table, suffix, is_installed=True)
        if (carried := _carried.get()) and (table := search.look_in([carried])):
            return _table_rule(name, table, suffix)
    if notation := forum_rule(name):
        return _search(f"{notation}:{suffix}", None, None)
    if cause := parsed or why_malformed(name.replace(" ", "")):
        raise RuleError(cause)
    raise search.failure() if can_be_table else UnknownRuleError(f"no rule is named {_shown(text)}")


@lru_cache(maxsize=256)
def _from_notation(text: str) -> Rule | str | None:
    """The rule of a notation or a nickname; or its mistake, as it may yet name a table; or None."""
    if len(text) > _MAX_LENGTH:
        return "too long to be a rule"
    name, suffix = _split(text)
    stem = name.replace(" ", "")
    try:
        parsed = families.parse(named_rule(stem) or stem, suffix)
    except RuleError as error:
        return str(error)
    if parsed is None:
        return "too long to be a rule" if len(stem) > _MAX_NAME_LENGTH else None
    rule = _new_rule(*parsed)
    return _stray_remark(name, suffix, rule) or rule


def _stray_remark(name: str, suffix: str, joined: Rule) -> str | None:
    """Spaces are ignored, but those of `B3/S23 4` or `B3/S23 nice` part a rule from a remark."""
    first, _, rest = name.partition(" ")
    if rest and re.search("[0-9][-a-z]*$", first.lower()) and re.fullmatch(_COUNTS, rest.lower()):
        alone = _from_notation(f"{first}:{suffix}")
        if isinstance(alone, Rule) and alone != joined:
            return f"the space makes it unclear; write {alone} or {joined}"
    return None


LIFE = Rule("B3/S23")
