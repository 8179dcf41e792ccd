"""What a format with only live and dead cells keeps of a pattern with more states."""

from wlgol.life.pattern import Pattern, occupied, planes_of
from wlgol.life.rule import dynamics_of
from wlgol.trees._tree import Tree


def live_cells(pattern: Pattern) -> Tree:
    """Every cell that is not in state 0, except for marks on dead cells."""
    return planes_of(pattern)[0] if dynamics_of(pattern.rule).has_marks else occupied(pattern)


def lost_states(pattern: Pattern) -> str | None:
    """In words, what `live_cells` leaves out."""
    if not any(planes_of(pattern)[1:]):
        return None
    if dynamics_of(pattern.rule).has_marks:
        return "the marks"
    return "states above 1 (those cells are saved as live)"
