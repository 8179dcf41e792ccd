import pytest

from wlgol import LimitError
from wlgol.life.counts import parse_generations


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("0", 0),
        (" 1000 ", 1000),
        ("1,000,000", 10**6),
        ("1_000", 1000),
        ("1\u202f000", 1000),
        ("1e30", 10**30),
        ("2.50E+3", 2500),
        ("2^40", 2**40),
        ("10 ** 6", 10**6),
        ("2^1024", 2**1024),
        ("1^99999999999", 1),
    ],
)
def test_counts_are_exact(text, count):
    assert parse_generations(text) == count


@pytest.mark.parametrize("text", ["", "-1", "1.5", "1.000", "1,00", "1.25e1", "1e-3", "inf", "2^"])
def test_anything_else_is_refused(text):
    with pytest.raises(ValueError, match="not a whole number"):
        parse_generations(text)


@pytest.mark.parametrize("text", ["2^1025", "9^99999999999", "1e999999999", "9" * 5000, "2e308"])
def test_the_limit_is_named(text):
    with pytest.raises(LimitError, match=r"2\^1024"):
        parse_generations(text)
