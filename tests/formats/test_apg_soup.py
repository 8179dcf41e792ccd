import hashlib

import pytest

import wlgol
from wlgol.formats.apg_soup import SOUP_SYMMETRIES, soup_name
from wlgol.formats.soup import symmetric_soup
from wlgol.formats.symmetries import SYMMETRIES


def mirrors(symmetry):
    a, b = {"1": (0, 0), "2": (1, 0)}.get(symmetry[-1], (1, 1))
    b = 1 if symmetry == "D2_+2" else b
    return (
        lambda cells: {(-x - a, y) for x, y in cells},
        lambda cells: {(x, -y - b) for x, y in cells},
        lambda cells: {(y, x) for x, y in cells},
    )


def defined(seed, symmetry):
    """apgsearch's recipe, a cell at a time."""
    digest = hashlib.sha256(seed.encode()).digest()
    width = int(symmetry.partition("x")[2]) if symmetry[0].isdigit() else 16
    s = {(i % width, i // width) for i in range(256) if digest[i // 8] >> (7 - i % 8) & 1}
    fx, fy, t = mirrors(symmetry)
    if symmetry == "C2_2" and not seed.startswith("l_"):
        s = t(s)
    upper, lower = {(x, y) for x, y in s if x >= y}, {(x, y) for x, y in s if x <= y}
    upper, lower = upper | t(upper), lower | t(lower)
    return {
        "C2_": s | fx(fy(s)),
        "C4_": s | fx(fy(s)) | fx(t(s)) | fy(t(s)),
        "D2_+": s | fy(s),
        "D2_x": upper,
        "D4_+": s | fx(s) | fy(s) | fx(fy(s)),
        "D4_x": upper | fx(fy(upper)) | fx(lower) | fy(lower),
        "D8_": upper | fx(upper) | fy(upper) | fx(fy(upper)),
    }.get(symmetry.rstrip("124"), s)


@pytest.mark.parametrize("symmetry", SOUP_SYMMETRIES)
def test_a_soup_is_its_definition(symmetry):
    for seed in ("k_wlgol0", "l_abc17", "a:b", "é"):
        assert set(wlgol.load(soup_name(seed, symmetry)).cells()) == defined(seed, symmetry)


def test_the_top_row_is_that_of_apgsearch():
    assert wlgol.load("soup:k_wlgol0").crop(0, 0, 16, 1) == wlgol.loads("obob2obobo2b2o!")


def test_names():
    assert wlgol.load("soup:a:d8_1") == wlgol.load("soup:a:D8_1")
    assert wlgol.load("soup:a", "Life:T16").population == wlgol.load("soup:a").population
    with pytest.raises(wlgol.PatternError, match="no symmetry 'D3'; choose from C1, C2_1"):
        wlgol.load("soup:a:D3")
    with pytest.raises(wlgol.PatternError, match="expected soup:SEED"):
        wlgol.load("soup:")


@pytest.mark.parametrize("symmetry", SYMMETRIES)
@pytest.mark.parametrize("side", [60, 61])
def test_a_soup_of_any_size_fills_its_box_and_has_its_symmetry(symmetry, side):
    tree = symmetric_soup(side, side, 0.3, symmetry, seed=1)
    cells, (_, _, width, height) = set(tree.cells()), tree.bbox
    assert {width, height} <= {side - 1, side}
    assert len(cells) / (width * height) == pytest.approx(0.3, abs=0.05)
    fx, fy, t = mirrors(symmetry)
    images = {
        "C": [],
        "C2_": [fx(fy(cells))],
        "C4_": [fx(t(cells))],
        "D2_+": [fy(cells)],
        "D2_x": [t(cells)],
        "D4_+": [fx(cells), fy(cells)],
        "D4_x": [t(cells), fx(fy(cells))],
        "D8_": [t(cells), fx(cells)],
    }[symmetry.rstrip("124")]
    assert all(image == cells for image in images)
