"""A reader given any bytes returns a pattern or raises a WlgolError. See also scripts/fuzz.py."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats import fuzzing

STARTS = [b"", b"x = 1, y = 1\n", b"!\n", b"#Life 1.05\n", b"[M2]\n", b"#MCell\n#L ", b"xs1_"]

FINDS = {
    "a comment that ends like a dblife command": b"!a 2k3h@!\nO",
    "wider than the largest coordinate": b"#Life 1.06\n0 -%d\n5 0" % 2**1024,
}


@given(st.sampled_from([*STARTS, b"\x1f\x8b"]), st.binary())
def test_any_bytes(start, rest):
    assert fuzzing.check(start + rest)


def test_mutated_samples():
    samples, dice = fuzzing.samples(), random.Random(1)
    mutants = (fuzzing.mutated(dice.choice(samples), samples, dice) for _ in range(3000))
    assert len(set(map(fuzzing.check, mutants))) > 50


@pytest.mark.parametrize("find", FINDS)
def test_what_fuzzing_found(find):
    assert fuzzing.check(FINDS[find])


@pytest.mark.parametrize(
    ("before", "filler", "after"),
    [
        (b"x = 1", b" ", b"?"),
        (b"#R ", b"/", b" ?\no!"),
        (b"[M2]\n#R ", b" ", b"?"),
        (b"x = 1, y = 1, rule = ", b"History ", b"?"),
        (b"?", b"\n ", b"?"),
        (b"O\n", b" ", b"?"),
        (b"x = 1, y = 1, ", b"a ", b"?"),
        (b"x = 1, y = 1, ", b"a=", b"/"),
        (b"x = 1, y = 1, rule = B3/S23", b" o", b"?"),
        (b"x = 1, y = 1, rule = R5", b", 1", b"?"),
        (b"x = 1, y = 1, rule = a", b",a", b"?"),
        (b"x = 1, y = 1, rule = a", b" -", b"?"),
        (b"#C ", b"x ", b"?"),
        (b"#C ", b"[[", b"\no!"),
        (b"x x\n", b" ", b"?"),
    ],
)
def test_a_long_line_takes_no_more_than_its_length(before, filler, after):
    """A regular expression that backtracks would run into the time limit on tests."""
    assert fuzzing.check(before + filler * 500_000 + after)
