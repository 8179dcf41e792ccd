"""Hexagonal letters. Their evolution is in test_answers.py."""

import pytest

from wlgol.life.families import neighbourhoods as hoods
from wlgol.life.rule import Rule, dynamics_of


@pytest.mark.parametrize(("count", "sizes"), [(2, [6, 6, 3]), (3, [12, 6, 2]), (4, [6, 6, 3])])
def test_the_letters_divide_each_count(count, sizes):
    sets = [hoods.with_letter(count, letter, hoods.HEXAGONAL) for letter in "mop"]
    assert sum(sets) == hoods.with_count(hoods.HEXAGONAL, count)
    assert [each.bit_count() // 4 for each in sets] == sizes  # NE and SW may be anything


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("b2om/s3-mp4mopH", "B2-p/S3o4H"),
        ("2m34/2o/4H", "2m34/2o/4H"),
        ("B2o/S2m34HHistory", "B2o/S2m34HHistory"),
    ],
)
def test_spellings(text, spelling):
    dynamics = dynamics_of(Rule(text))
    assert Rule(text) == spelling
    assert (dynamics.lattice.name, len(dynamics.symmetries)) == ("hexagonal", 12)
