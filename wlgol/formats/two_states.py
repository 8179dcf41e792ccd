"""What a format with only live and dead cells loses of a pattern with more states."""

from wlgol.life.pattern import Pattern, planes_of
from wlgol.life.rule import dynamics_of


def lost_states(pattern: Pattern) -> str | None:
    """In words, what is lost when only the live cells are saved."""
    if not any(planes_of(pattern)[1:]):
        return None
    if dynamics_of(pattern.rule).has_marks:
        return "the marks"
    return "states above 1 (those cells are saved as live)"
