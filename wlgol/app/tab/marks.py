"""Moving cells between a rule and its forms with marks, such as Life and LifeHistory."""

from wlgol.life import planes as plane_ops
from wlgol.life.dynamics import Planes
from wlgol.life.pattern import Pattern, assemble, planes_of
from wlgol.life.rule import Rule, dynamics_of
from wlgol.life.rule_names import without_marks


def base_rule(rule: Rule) -> Rule:
    """The rule that the live cells follow."""
    return Rule(without_marks(str(rule)) or rule) if dynamics_of(rule).has_marks else rule


def history_rule(rule: Rule) -> Rule | None:
    """The form with marks, on the same grid, if the rule has one."""
    dynamics = dynamics_of(rule)
    if dynamics.has_marks:
        return rule
    name, colon, grid = str(rule).partition(":")
    is_plain = dynamics.two_state_tables and dynamics.phase_count == 1 and not name.startswith("W")
    return Rule(f"{name}History{colon}{grid}") if is_plain else None


def converted(planes: Planes, source: Rule, target: Rule) -> Planes:
    """The cells under another rule. A live cell stays alive even if its mark has no place there."""
    old, new = dynamics_of(source), dynamics_of(target)
    if not old.has_marks:
        return plane_ops.with_states(planes, new)
    _, *marks = plane_ops.with_states(planes if new.has_marks else planes[:1], new)
    return planes[0], *marks


def with_rule(pattern: Pattern, rule: Rule) -> Pattern:
    planes = converted(planes_of(pattern), pattern.rule, rule)
    return assemble(planes, rule, pattern.generation, pattern.comments)
