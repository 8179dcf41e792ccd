"""Golly's own collection opens as it does in Golly, and Golly opens what we write."""

from collections import Counter

import pytest

import wlgol
from tests.formats import corpus
from wlgol.life.pattern import replace

QUICK_BYTES = 30_000  # scripts/check_collections.py takes the larger files too


def test_gollys_collection_matches_bgolly_or_is_refused_with_a_reason():
    files = [path for path in corpus.golly_files() if path.stat().st_size < QUICK_BYTES]
    outcomes = {path: corpus.check_against_bgolly(path) for path in files}
    assert {path: it.detail for path, it in outcomes.items() if it.verdict == corpus.FAILED} == {}
    assert Counter(it.verdict for it in outcomes.values())[corpus.MATCHED] > 150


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
    ],
)
@pytest.mark.filterwarnings("ignore:.*cannot hold the generation")
def test_bgolly_reads_what_we_write(tmp_path, rule, extensions):
    pattern = wlgol.load("random:30x20:0.4:1", rule).translate(3, -4).advance(31)
    pattern = replace(pattern, comments=["Name: a", "b" * 30_000 + "o!"])
    for extension in extensions.split():
        path = tmp_path / f"pattern{extension}"
        wlgol.save(pattern, path)
        theirs, _ = corpus.run_bgolly(path, wlgol.load(path), 8)
        assert theirs == pattern.advance(8), extension


def test_bgolly_reads_our_plaintext(tmp_path):
    gun = wlgol.load("gosper-gun")
    for pattern in (gun, replace(gun, comments=())):
        wlgol.save(pattern, tmp_path / "gun.cells")
        assert corpus.run_bgolly(tmp_path / "gun.cells", pattern, 8)[0] == gun.advance(8)
