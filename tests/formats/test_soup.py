import hashlib

import pytest

import wlgol
from wlgol.formats.soup import soup

WORD = 2**64 - 1
GOLDEN = 0x9E3779B97F4A7C15


def mixed(value):
    value = value + GOLDEN & WORD
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 & WORD
    value = (value ^ value >> 27) * 0x94D049BB133111EB & WORD
    return value ^ value >> 31


def is_live(x, y, density, seed):
    """The definition of a soup, one cell at a time."""
    key = mixed(mixed(mixed(seed) ^ x // 16 * 16 & WORD) ^ y // 4 * 4 & WORD)
    bit = y % 4 * 16 + x % 16
    draw = sum((~mixed(key + digit * GOLDEN) >> bit & 1) << digit for digit in range(32))
    return draw < round(density * 2**32)


@pytest.mark.parametrize(("density", "seed"), [(0.5, 0), (0.3, 7), (0.9375, WORD)])
def test_a_soup_is_its_definition(density, seed):
    box = [(x, y) for y in range(-10, 10) for x in range(-18, 19)]
    expected = [cell for cell in box if is_live(*cell, density, seed)]
    assert list(soup(37, 20, density, seed).cells()) == expected


def test_a_seed_gives_the_same_cells_in_every_release():
    assert wlgol.dumps(wlgol.load("random:8x4:0.5:1")).endswith("b3o3bo$b2o4bo$bo2b2obo$6o!\n")
    large = wlgol.load("random:301x200:0.3:7").to_numpy().tobytes()
    assert hashlib.sha256(large).hexdigest()[:16] == "466d909783438420"


@pytest.mark.parametrize("density", [0, 0.01, 0.3, 0.5, 1])
def test_density(density):
    pattern = wlgol.load(f"random:1001x1000:{density}:3")
    assert pattern.population / 1_001_000 == pytest.approx(density, abs=0.002)
    assert pattern.bbox == ((-500, -500, 1001, 1000) if density else None)


def test_seeds_differ_and_the_density_is_a_half():
    assert wlgol.load("random:32x32") != wlgol.load("random:32x32")
    assert wlgol.load("random:32x32::5") == wlgol.load("random:32x32:0.5:5")
    assert wlgol.load("random:32x32::5") != wlgol.load("random:32x32::6")


def test_a_soup_too_large_is_refused():
    with pytest.raises(wlgol.LimitError, match="a soup of that size"):
        wlgol.load(f"random:{10**30}x1")
