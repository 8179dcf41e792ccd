"""Golly's own collection opens as it does in Golly, and Golly opens what we write."""

from collections import Counter

import numpy as np
import pytest

import wlgol
from tests.formats import corpus
from wlgol.life.pattern import replace

QUICK_BYTES = 30_000  # scripts/check_collections.py takes the larger files too
QUICK_CELLS = 10_000
LIFE_AS_MAP = (
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
)


def test_gollys_collection_matches_bgolly():
    files = [path for path in corpus.golly_files() if path.stat().st_size < QUICK_BYTES]
    outcomes = {path: corpus.check_against_bgolly(path) for path in files}
    assert {path: it.detail for path, it in outcomes.items() if it.verdict == corpus.FAILED} == {}
    assert Counter(it.verdict for it in outcomes.values())[corpus.MATCHED] > 150


def test_the_rest_of_the_collection_opens_and_its_smallest_files_evolve_as_in_bgolly():
    assert set(corpus.golly_members()) <= set(corpus.answers())
    outcomes = {
        path: corpus.check_against_answer(path, advance=int(row["population"]) < QUICK_CELLS)
        for path, row in corpus.answers().items()
    }
    assert {path: it.detail for path, it in outcomes.items() if it.verdict == corpus.FAILED} == {}


@pytest.mark.parametrize(
    ("rule", "extensions"),
    [
        ("Life", ".rle .mc .lif .rle.gz .mc.gz"),
        ("B2-a/S12", ".rle .mc .lif"),
        ("B2/S34H", ".rle .mc .lif"),
        ("W30", ".rle .mc"),
        ("B03/S23", ".rle"),
        ("345/2/4", ".rle .mc"),
        ("2/2/200", ".rle .mc"),
        ("23/3/2", ".rle .mc"),
        ("Life:K40*+1,30", ".rle .mc .lif"),
        ("/2/3:T40+3,30", ".rle .mc"),
        (f"{LIFE_AS_MAP}/2", ".rle .mc"),
        ("LifeHistory", ".rle .mc"),
        ("R5,C0,M1,S34..58,B34..45,NM", ".rle .lif"),
        ("R2,C9,M0,S3..9,B5..8,NN:T40,30", ".rle"),
        ("Banks-I", ".rle .mc .lif"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*cannot hold the generation")
def test_bgolly_reads_what_we_write(tmp_path, rule, extensions):
    pattern = wlgol.load("random:30x20:0.4:1", rule).translate(3, -4).advance(31)
    pattern = replace(pattern, comments=["Name: a", "b" * 30_000 + "o!"])
    for extension in extensions.split():
        path = tmp_path / f"pattern{extension}"
        wlgol.save(pattern, path)
        theirs, _ = corpus.run_bgolly(path, wlgol.load(path, keep_marks=True), 8)
        assert theirs == pattern.advance(8), extension


@pytest.mark.parametrize("rule", ["WireWorld", "WireWorld:T30,20", "JvN29", "Hutton32", "Codd"])
@pytest.mark.parametrize("extension", [".rle", ".mc"])
def test_bgolly_reads_every_state_that_we_write(tmp_path, rule, extension):
    cells = np.random.default_rng(1).integers(wlgol.Rule(rule).states, size=(20, 30))
    pattern, path = wlgol.Pattern.from_numpy(cells, rule, (-15, -10)), tmp_path / f"a{extension}"
    wlgol.save(pattern, path)
    assert wlgol.load(path) == pattern
    assert corpus.run_bgolly(path, pattern, 8)[0] == pattern.advance(8)


def test_bgolly_reads_our_plaintext(tmp_path):
    gun = wlgol.load("gosper-gun")
    for pattern in (gun, replace(gun, comments=())):
        wlgol.save(pattern, tmp_path / "gun.cells")
        assert corpus.run_bgolly(tmp_path / "gun.cells", pattern, 8)[0] == gun.advance(8)
