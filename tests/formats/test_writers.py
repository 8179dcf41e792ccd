import gzip
import warnings

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import wlgol
from wlgol import LimitError, Pattern, PatternError, Rule
from wlgol.formats.writing import refusal
from wlgol.life.pattern import assemble, painted, replace
from wlgol.trees._tree import Tree

GLIDER = wlgol.loads("#N Glider\n#C It moves.\nbo$2bo$3o!")
RULES = ["Life", "B2-a/S12", "B03/S23", "B2/S34H", "W22", "/2/3", "345/2/256", "23/3/2:K90*,70"]


@st.composite
def patterns(draw, reach=2**1000):
    """A few boxes of cells, each in some state, near to one another or very far apart."""
    rule = Rule(draw(st.sampled_from(RULES)))
    words = st.text(st.characters(exclude_categories=("C", "Z")), min_size=1)
    comments = st.lists(words, max_size=3).map(" ".join) | words.map("Name: {}".format)
    generation = draw(st.integers(0, 3) | st.integers(0, 2**1024))
    pattern = assemble((), rule, generation, draw(st.lists(comments, max_size=3)))
    anchors = st.sampled_from(
        [at for at in (0, 2**59, -(2**62), 2**64, 2**1000) if abs(at) <= reach]
    )
    for _ in range(draw(st.integers(0, 8))):
        x, y = (draw(anchors) + draw(st.integers(-70, 70)) for _ in "xy")
        box = Tree.box(x, y, draw(st.integers(1, 130)), draw(st.integers(1, 3)))
        pattern = painted(pattern, box, draw(st.integers(0, rule.states - 1)))
    return pattern


def quiet_round_trip(pattern, kind):
    with warnings.catch_warnings(action="ignore"):
        text = wlgol.dumps(pattern, kind)
    return wlgol.loads(text)


@pytest.mark.parametrize("kind", ["rle", "macrocell"])
@given(patterns())
def test_everything_survives(kind, pattern):
    with warnings.catch_warnings(action="error"):
        again = wlgol.loads(wlgol.dumps(pattern, kind))
    assert again == pattern
    assert (again.generation, again.comments) == (pattern.generation, pattern.comments)


@given(patterns())
def test_life106_keeps_all_but_the_generation(pattern):
    assume(not refusal(pattern, "a.lif"))
    again = quiet_round_trip(pattern, "life106")
    assert (again, again.comments) == (pattern, pattern.comments)


@given(patterns(reach=0))
def test_plaintext_keeps_the_evolution_and_comments(pattern):
    assume(pattern and not refusal(pattern, "a.cells"))
    again = quiet_round_trip(pattern, "plaintext")
    move = pattern.bbox[0] - again.bbox[0], pattern.bbox[1] - again.bbox[1]
    assert again.advance(2).translate(*move) == replace(pattern, generation=0).advance(2)
    assert again.comments == pattern.comments


@pytest.mark.parametrize("kind", ["rle", "plaintext", "life106", "macrocell"])
@given(st.lists(st.text("\n\r\x85\u2028\x1b\0\ud800 #!$oCRx=1"), max_size=3))
def test_comments_cannot_inject_anything(kind, comments):
    pattern = replace(GLIDER, comments=[*comments, "XRLE Pos=5,5", " " * 3000 + "o!"])
    text = wlgol.dumps(pattern, kind)
    assert text.replace("\n", "").isprintable()
    assert max(map(len, text.splitlines())) < 2100
    assert wlgol.loads(text) == GLIDER


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("rle", "#N Glider\n#C It moves.\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"),
        ("cells", "!Name: Glider\n!It moves.\n.O.\n..O\nOOO\n"),
        (".lif", "#Life 1.06\n#D Name: Glider\n#D It moves.\n1 0\n2 1\n0 2\n1 2\n2 2\n"),
    ],
)
def test_the_text(kind, text):
    assert wlgol.dumps(GLIDER, kind) == text


def test_rle_extensions_and_states():
    text = "#CXRLE Pos=-3,20 Gen=7\nx = 14, y = 4, rule = /2/256\n.A2X10pA3$yO!\n"
    assert wlgol.dumps(wlgol.loads(text)) == text
    assert wlgol.dumps(Pattern()) == "x = 0, y = 0, rule = B3/S23\n!\n"


def test_rle_lines_are_short_and_end_between_runs():
    lines = wlgol.dumps(wlgol.load("random:900x40:0.03:1")).splitlines()[2:]
    assert max(map(len, lines)) == 70
    assert not any(line[-1].isdigit() for line in lines)


def test_rle_costs_runs_and_not_cells():
    solid = assemble([Tree.box(0, 0, 2**31, 1000)], Rule("Life"))
    assert wlgol.loads(wlgol.dumps(solid)) == solid
    with pytest.raises(LimitError, match=r"2\^31; save it as macrocell"):
        wlgol.dumps(solid | solid.translate(1, 0))


def test_the_extension_picks_the_format(tmp_path):
    wlgol.save(GLIDER, tmp_path / "A.MC.GZ")
    assert gzip.decompress((tmp_path / "A.MC.GZ").read_bytes()).startswith(b"[M2]")
    assert wlgol.load(tmp_path / "A.MC.GZ") == GLIDER
    for name in ("a", "a.png", "a.gz", "a.mcl"):
        with pytest.raises(PatternError, match=r"must end in one of \.rle"):
            wlgol.save(GLIDER, tmp_path / name)
    with pytest.raises(PatternError, match="the formats are rle"):
        wlgol.dumps(GLIDER, "png")
