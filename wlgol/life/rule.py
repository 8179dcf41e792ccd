"""Rules: from any spelling to the canonical one, and to what the engines need."""

from functools import lru_cache

from wlgol.errors import RuleError
from wlgol.life import families
from wlgol.life.dynamics import Dynamics
from wlgol.life.rule_names import NAMED, named_rule, why_unknown, without_marks

__all__ = ["LIFE", "NAMED", "Rule", "dynamics_of", "restore_rule"]

_MAX_LENGTH = 250  # well past the longest rule in any supported notation
_SHOWN_LENGTH = 100
_TYPESET = str.maketrans("−–", "--", "\u200b\ufeff")  # what web pages do to a rule


class Rule:
    """A rule and its grid, such as `Rule("B36/S23")`, `Rule("Star Wars")` or `Rule("23/3:T64")`.

    `str()` gives the canonical spelling, which is Golly's, and a rule equals that text. Raises
    `RuleError` for a rule that is malformed or unsupported.
    """

    __slots__ = ("_dynamics", "_spelling")
    _dynamics: Dynamics
    _spelling: str

    def __init__(self, text: "str | Rule") -> None:
        if isinstance(text, Rule):
            self._spelling, self._dynamics = text._spelling, text._dynamics
        elif isinstance(text, str):
            self._spelling, self._dynamics = _parse(text)
        else:
            raise TypeError(f"a rule is text or a Rule, not {type(text).__name__}")

    @property
    def states(self) -> int:
        """How many states a cell can be in, the dead one included."""
        return self._dynamics.states

    def __str__(self) -> str:
        return self._spelling

    def __repr__(self) -> str:
        return f"Rule({self._spelling!r})"

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Rule | str):
            return self._spelling == str(other)
        return NotImplemented

    def __hash__(self) -> int:
        return hash(self._spelling)

    def __reduce__(self) -> tuple[type["Rule"], tuple[str]]:
        return Rule, (self._spelling,)


def dynamics_of(rule: Rule) -> Dynamics:
    return rule._dynamics


def restore_rule(spelling: str, text: str | None) -> Rule:
    """A stored rule, from its spelling and the `text` of its dynamics."""
    return Rule(spelling)


@lru_cache(maxsize=256)
def _parse(text: str) -> tuple[str, Dynamics]:
    try:
        return _parse_compact("".join(text.translate(_TYPESET).split()))
    except RuleError as error:
        shown = text.strip() if len(text) <= _SHOWN_LENGTH else text[:_SHOWN_LENGTH] + "..."
        raise RuleError(f"rule {shown!r}: {error}") from None


def _parse_compact(text: str) -> tuple[str, Dynamics]:
    if len(text) > _MAX_LENGTH:
        raise RuleError("too long to be a rule")
    stem, _, suffix = text.partition(":")
    if parsed := families.parse(named_rule(stem) or stem, suffix):
        return parsed
    if base := without_marks(text):
        spelling, _ = _parse_compact(base)
        raise RuleError(f"its marks are not supported; its live cells follow {spelling}")
    raise RuleError(why_unknown(stem))


LIFE = Rule("B3/S23")
