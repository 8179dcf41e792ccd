"""Marks annotate a pattern, and never change which of its cells are alive."""

import operator
import random

import pytest

import wlgol
from wlgol import Pattern, Rule, RuleError
from wlgol.life.editing import laid_on, marked, marks_cleared, unmarked


def row(states, rule="LifeHistory"):
    return Pattern.from_numpy([states], rule)


def states_of(pattern, length):
    return pattern.to_numpy((0, 0, length, 1)).tolist()[0]


@pytest.mark.parametrize(
    ("rule", "base", "with_marks"),
    [
        ("Life", "B3/S23", "LifeHistory"),
        ("LifeSuper:T9,8", "B3/S23:T9,8", "LifeSuper:T9,8"),
        ("B2/S34HHistory", "B2/S34H", "B2/S34HHistory"),
        ("HighLife:P5,5", "B36/S23:P5,5", "B36/S23History:P5,5"),
        ("LifeInvestigator", "LifeInvestigator", None),
        ("WireWorld", "WireWorld", None),
        ("B03/S23", "B03/S23", None),
        ("W22", "W22", None),
        ("/2/3", "/2/3", None),
    ],
)
def test_a_rule_with_and_without_marks(rule, base, with_marks):
    assert (Rule(rule).base, Rule(rule).with_marks()) == (base, with_marks)


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("Life", [1, 0, 1, 0, 1, 0, 1, 0]),
        ("Star Wars", [1, 0, 1, 0, 1, 0, 1, 0]),
        ("HighLifeHistory", [1, 2, 3, 4, 5, 6, 1, 0]),
    ],
)
def test_another_rule_keeps_every_live_cell(rule, expected):
    assert states_of(row([1, 2, 3, 4, 5, 6, 13, 14], "LifeSuper").with_rule(rule), 8) == expected


@pytest.mark.parametrize("combine", [operator.or_, operator.and_, operator.xor, operator.sub])
@pytest.mark.parametrize("other", ["Life", "LifeHistory", "LifeSuper"])
def test_live_cells_combine_as_they_do_without_marks(combine, other):
    chance = random.Random(1)
    a = row([chance.randrange(7) for _ in range(300)])
    b = row([chance.randrange(Rule(other).states) for _ in range(300)], other)
    for first, second in (a, b), (b, a):
        both = combine(first, second)
        assert both.rule == ("LifeSuper" if other == "LifeSuper" else "LifeHistory")
        assert both.with_rule("Life") == combine(first.with_rule("Life"), second.with_rule("Life"))


def test_the_first_patterns_mark_wins_between_equals():
    assert states_of(row([2, 3, 2, 0]) | row([4, 1, 5, 4]), 4) == [2, 3, 5, 4]
    assert row([1], "Life") <= row([1, 2])
    assert not row([2]) <= row([1])
    with pytest.raises(RuleError, match="cannot combine"):
        row([1]) | row([1], "HighLife")


def test_a_paste_keeps_the_rule_beneath_it():
    pasted = laid_on(row([2, 3]), row([1, 0, 1], "Life"))
    assert (pasted.rule, states_of(pasted, 3)) == ("B3/S23", [1, 1, 1])


def test_marking_and_clearing():
    pattern = marked(row([1, 0, 1, 1], "Life"), (0, 0, 3, 1))
    assert (pattern.rule, states_of(pattern, 4)) == ("LifeHistory", [3, 0, 3, 1])
    assert states_of(marks_cleared(row([3, 4, 6, 5]), (0, 0, 3, 1)), 4) == [1, 0, 0, 5]
    assert marks_cleared(row([3, 4, 6, 5])) == row([1, 0, 0, 1])
    with pytest.raises(RuleError, match="no History form"):
        marked(wlgol.Pattern("WireWorld"), (0, 0, 1, 1))


def test_walls_are_not_dropped_as_mere_marks():
    assert unmarked(row([1, 2, 3])) == row([1, 0, 1], "Life")
    assert unmarked(row([3, 2, 6])) == row([1, 0, 6])
    assert unmarked(row([1, 14, 22], "LifeSuper")) == row([1], "Life")
