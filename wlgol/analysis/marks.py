"""History and Super rules are analysed by their live cells, or every ship would be a puffer."""

from wlgol.life.pattern import Pattern, assemble, planes_of
from wlgol.life.rule import Rule, dynamics_of
from wlgol.life.rule_names import without_marks


def under_base_rule(pattern: Pattern) -> Pattern:
    """The pattern under its base rule, if its marks make no difference to the live cells."""
    base = dynamics_of(pattern.rule).has_marks and without_marks(str(pattern.rule))
    if not base:
        return pattern
    alive, twos, fours, *higher = planes_of(pattern)
    walls = twos & fours  # state 6
    for plane in alive, *higher:
        walls -= plane
    return pattern if walls else assemble([alive], Rule(base), pattern.generation)
