"""Decides which rule a file runs under, and fits its cells to that rule's states and grid.

A file is first read as it was written. A rule that the user asks for then replaces its own just as
it would in the window, by `moved_onto`. Cells that have no position are first centred on the grid.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from wlgol.errors import RuleError, WlgolError
from wlgol.formats.rule_field import name_before_remark
from wlgol.formats.source import REPLACED_CHARACTERS, Source, locating_errors
from wlgol.formats.text import counted
from wlgol.formats.unwrapping import InlineRule, file_named
from wlgol.life import planes as plane_ops
from wlgol.life.dynamics import Planes
from wlgol.life.editing import moved_onto, unmarked
from wlgol.life.pattern import Pattern, assemble, planes_of, with_labels_moved
from wlgol.life.rule import Rule, dynamics_of, find_rule, inline_text
from wlgol.life.rule_names import UnknownRuleError
from wlgol.life.rule_places import RuleFile, RuleSource, file_stem, nearby_folders
from wlgol.life.rule_search import TableSearch
from wlgol.trees.geometry import Box, Grid


class RuleFiles(NamedTuple):
    """Where the tables that come with a pattern may be."""

    inline: Sequence[InlineRule]
    packed: RuleSource | None  # in its zip, or with another pattern of its file
    folder: str | None

    def own_rule(self, text: str) -> Rule:
        """The rule that the pattern itself means by a name."""
        embedded = self._embedded if self.inline or self.packed else None
        return find_rule(text, embedded=embedded, beside=self.folder)

    def asked_rule(self, text: Rule | str) -> Rule:
        """The rule that the user means, for which an embedded table is the last resort."""
        try:
            return find_rule(text, beside=self.folder)
        except UnknownRuleError:
            return self.own_rule(str(text))

    def _embedded(self, file_name: str) -> RuleFile | None:
        inline = file_named(self.inline, file_name)
        return inline or (self.packed(file_name) if self.packed else None)


def settle_rule(source: Source, files: RuleFiles, asked: Rule | None, default: Rule) -> None:
    """Give the source the rule to read its cells under. With `asked`, its own may be unknown."""
    try:
        with locating_errors(source):
            own = _own_rule(source, files)
    except WlgolError:
        if asked is None:
            raise
        own, source.states_are_ages = None, False
    source.error_at = None
    source.rule = own or asked or default
    source.accepts_any_state = bool(asked) or source.states_are_ages or source.rule.has_marks
    if files.inline:
        _report_inline_rules(source, files, own, asked or source.rule)


def _own_rule(source: Source, files: RuleFiles) -> Rule | None:
    source.error_at, text = source.rule_at, source.rule_text
    if source.rule_error:
        raise RuleError(source.rule_error)
    if not text:
        return None
    try:
        return files.own_rule(text)
    except UnknownRuleError as error:
        if first_word := name_before_remark(text):
            with suppress(UnknownRuleError):
                rule = files.own_rule(first_word)
                source.add_comment(text.removeprefix(first_word).strip())
                return rule
        if not (first_word and source.rule_may_be_remark):
            inline = f". Its inline rule is {files.inline[0].name[:50]}" if files.inline else ""
            raise UnknownRuleError(f"{error}{inline}") from None
    source.warn(f"took {text[:50]!r} for a remark, since no rule has that name")
    if source.comments_as_written:
        source.comments = source.comments_as_written
    else:
        source.add_comment(text)
    return None


def _report_inline_rules(source: Source, files: RuleFiles, own: Rule | None, used: Rule) -> None:
    """Only the table in use is saved with the pattern, and it may hide a newer one in a file."""
    kept = None
    if own and inline_text(own) and own.on_grid(None) == used.on_grid(None):
        kept = file_named(files.inline, f"{file_stem(used.name)}.rule")
    for name, file in files.inline:
        if file is not kept:
            source.omit(f"the inline rule {name[:50]}", f"ignored its inline rule {name[:50]}")
        elif not file.is_plain_text():
            source.omit(REPLACED_CHARACTERS, f"replaced {REPLACED_CHARACTERS}")
    if kept:
        with suppress(WlgolError):
            table = TableSearch(used.name, None, files.folder).look_in(nearby_folders(files.folder))
            if table and table != dynamics_of(used).on_grid(None):
                advice = f"--rule {used.name}, or Ctrl+L in the window, runs that one"
                source.warn(f"its inline rule {used.name} differs from the rule file; {advice}")


def pattern_of(source: Source, planes: Planes, asked: Rule | None, keep_marks: bool) -> Pattern:
    """The cells that were read, as a pattern. Whatever has to be dropped is reported."""
    rule = source.rule
    if len(planes) > 1 and source.accepts_any_state:
        rule, planes = _within_states(source, planes, asked)
    dx = dy = own_x = own_y = 0
    if source.corner is None and (box := plane_ops.bounds(planes)):
        if rule.grid and source.rule_text:  # LifeViewer counts labels from the middle of a grid
            own_x, own_y = offset_on(rule.grid, box, source.size)
        if grid := (asked or rule).grid:
            dx, dy = offset_on(grid, box, source.size)
            # Triangles that were drawn for the plane must not be turned over by centring them.
            dx -= not (rule.grid or dynamics_of(rule).lattice.allows_move(dx, dy))
            source.corner, planes = (dx, dy), plane_ops.moved(planes, dx, dy)
    if asked:
        rule = rule.on_grid(None)
    pattern = assemble(planes, rule, source.generation, source.comments)
    pattern = with_labels_moved(pattern, dx - own_x, dy - own_y)
    if rule.grid:  # Golly clips a pattern to the grid that its file names
        _report_dropped(source, planes, planes_of(pattern), f"off the grid of {rule}")

    changed = pattern
    if asked and asked != rule:
        changed = moved_onto(pattern, asked)
    elif not (asked or keep_marks) and not (bare := unmarked(pattern)).rule.has_marks:
        changed = bare
    if changed is not pattern:
        before, after = planes_of(pattern), planes_of(changed)
        if rule.has_marks and any(before[1:]) and not any(after[1:]):
            kept = f"kept its live cells under {changed.rule}"
            source.omit("the marks", f"dropped its marks, and {kept}")
        else:
            _report_dropped(source, before, after, f"in states that {changed.rule} lacks")
    return changed


def _within_states(source: Source, planes: Planes, asked: Rule | None) -> tuple[Rule, Planes]:
    """A rule, and the cells in its states. Ages and marks that it lacks leave a live cell."""
    rule, dynamics = source.rule, dynamics_of(source.rule)
    kept = dynamics.converted(planes, dynamics)
    if kept[: len(planes)] == planes:
        return rule, planes
    if source.states_are_ages:
        return rule, (kept[0] | plane_ops.occupied(planes) - plane_ops.occupied(kept), *kept[1:])
    if asked and not rule.has_marks:  # the file's own rule is wrong, so it has no say
        rule = asked
        kept = dynamics.converted(planes, dynamics_of(asked))
    _report_dropped(source, planes, kept, f"in states that {rule} lacks")
    if rule.has_marks and kept[: len(planes)] != planes:
        source.omit(f"the marks that {rule} lacks")
    return rule, kept


def _report_dropped(source: Source, before: Planes, after: Planes, where: str) -> None:
    if before == after:
        return
    if count := plane_ops.occupied(before).population - plane_ops.occupied(after).population:
        cells = counted(count, "cell")
        source.omit(f"{cells} {where}", f"dropped {cells} {where}")


def offset_on(grid: Grid, box: Box, hint: tuple[int, int] | None) -> tuple[int, int]:
    """The move that centres a pattern with no position or, if it cannot fit, puts it top left.

    Golly goes by the size in the header. So do we, unless that would clip a pattern that fits.
    """
    left, top, width, height = box
    if hint is not None:
        x, y = _start_on(grid, *hint)
        if grid.holds((left + x, top + y, width, height)):
            return x, y
    x, y = _start_on(grid, width, height)
    return (x - left, y - top) if grid.holds((x, y, width, height)) else (x, y)


def _start_on(grid: Grid, width: int, height: int) -> tuple[int, int]:
    x, y = -(width // 2), -(height // 2)
    fits = width > 0 and height > 0 and grid.holds((x, y, width, height))
    return (x, y) if fits else (grid.left, grid.top)
