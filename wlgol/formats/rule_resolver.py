"""Decides which rule a file runs under, and fits its cells to that rule's states and grid."""

from collections.abc import Container
from contextlib import suppress

from wlgol.errors import PatternError, RuleError
from wlgol.formats.placement import offset_on
from wlgol.formats.rule_field import name_before_remark
from wlgol.formats.source import Source
from wlgol.life import planes as plane_ops
from wlgol.life.dynamics import Planes
from wlgol.life.pattern import Pattern, assemble, occupied
from wlgol.life.rule import LIFE, Rule, dynamics_of
from wlgol.life.rule_names import UnknownRuleError, without_marks
from wlgol.life.rule_places import file_stem
from wlgol.trees._tree import Tree

_WALL = 6  # the one state of a History or Super rule that changes how live cells evolve


class RuleResolver:
    """Applies the file's own rule strictly, or the user's in its place, which accepts any state."""

    def __init__(
        self, source: Source, override: Rule | None, default: Rule = LIFE, keep_marks: bool = False
    ) -> None:
        self._source = source
        self._overridden = override is not None
        self._has_walls = False
        self._base = _base_of_marks(source)
        self._accepts_any_state = self._overridden or bool(self._base) or source.states_are_ages
        if override is not None:
            self.rule = override
        elif self._base is not None and not keep_marks:
            self.rule = self._base
        else:
            self.rule = self._own_rule() or default
        if source.inline_rules and not _comes_from(self.rule, source.inline_rules):
            name = _inline_name(source)
            source.warn(f"ignored its inline rule {name}, and used {self.rule}", lossy=True)

    def _own_rule(self) -> Rule | None:
        source = self._source
        source.error_at = source.rule_at
        if source.rule_error:
            raise RuleError(source.rule_error)
        if not source.rule:
            return None
        try:
            return source.find_rule(source.rule)
        except UnknownRuleError as error:
            if first_word := name_before_remark(source.rule):
                with suppress(UnknownRuleError):
                    return source.find_rule(first_word)
            if not (first_word and source.rule_may_be_remark):
                inline = source.inline_rules and f"; its inline rule is {_inline_name(source)}"
                raise UnknownRuleError(f"{error}{inline or ''}") from None
        source.warn(f"took {source.rule[:50]!r} for a remark, since no rule has that name")
        source.add_comment(source.rule)
        return None

    def check_state(self, state: int) -> None:
        self._has_walls |= state == _WALL
        if state >= self.rule.states and not self._accepts_any_state:
            last = self.rule.states - 1
            raise PatternError(f"a cell is in state {state}, but {self.rule} has only 0 to {last}")

    def pattern_of(self, planes: Planes) -> Pattern:
        source = self._source
        if self._has_walls and self._base is not None and not self._overridden:
            self.rule = self._own_rule() or self.rule
            source.error_at = None
        if len(planes) > 1 and self._accepts_any_state:
            planes = self._within_states(planes)
        grid = dynamics_of(self.rule).grid
        if grid is None:
            return assemble(planes, self.rule, source.generation, source.comments)
        if source.corner is None and (box := plane_ops.bounds(planes)):
            planes = plane_ops.moved(planes, *offset_on(grid, box, source.size))
        pattern = assemble(planes, self.rule, source.generation, source.comments)
        self._warn_of(
            plane_ops.occupied(planes) - occupied(pattern), f"off the grid of {self.rule}"
        )
        return pattern

    def _within_states(self, planes: Planes) -> Planes:
        """Drop the states that the rule lacks, or make them state 1 if they stand for life."""
        source, dynamics = self._source, dynamics_of(self.rule)
        # A user's table may well be an extension of History, so it gets the states as they are.
        if self._base is not None and not dynamics.has_marks and dynamics.text is None:
            advice = "" if self._overridden else "; --keep-marks keeps them"
            message = f"dropped its marks, and kept its live cells under {self.rule}{advice}"
            source.warn(message, lossy=True)
            return planes[:1]  # the odd states are the live ones

        kept = plane_ops.with_states(planes, dynamics)
        surplus = plane_ops.occupied(planes) - plane_ops.occupied(kept)
        live = Tree()
        if self._base is not None:
            live = surplus & planes[0]
        elif source.states_are_ages and not (self._overridden and self._own_states() != 2):
            live = surplus
        self._warn_of(surplus - live, f"in states that {self.rule} lacks")
        return (kept[0] | live, *kept[1:])

    def _own_states(self) -> int | None:
        try:
            return self._source.find_rule(self._source.rule or "Life").states
        except RuleError:
            return None

    def _warn_of(self, dropped: Tree, where: str) -> None:
        if count := dropped.population:
            cells = "1 cell" if count == 1 else f"{count:,} cells"
            self._source.warn(f"dropped {cells} {where}", lossy=True)


def _base_of_marks(source: Source) -> Rule | None:
    """If the file's rule is a History or Super rule, the one that its live cells follow."""
    for text in filter(None, (source.rule, name_before_remark(source.rule or ""))):
        if base := without_marks(text):
            with suppress(RuleError):
                if not dynamics_of(source.find_rule(text)).has_marks:
                    return None  # a table whose name ends that way
            with suppress(RuleError):
                return Rule(base)
    return None


def _inline_name(source: Source) -> str:
    return next(iter(source.inline_rules)).removesuffix(".rule")[:50]


def _comes_from(rule: Rule, files: Container[str]) -> bool:
    file_name = file_stem(str(rule).partition(":")[0]) + ".rule"
    return file_name in files and dynamics_of(rule).text is not None
