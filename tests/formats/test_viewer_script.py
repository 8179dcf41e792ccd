"""The words of LifeViewer's scripts, and their places in the comments."""

import random
from fractions import Fraction

import pytest

import wlgol
from wlgol.formats import viewer_script
from wlgol.formats.viewer_script import commands, rewritten, without_scripts
from wlgol.formats.writing import as_posted


def said(*comments):
    return [(each.name, *(word.text for word in each.arguments)) for each in commands(comments)]


def test_blocks_span_lines_and_leave_prose_and_wiki_links_alone():
    comments = "See [[Glider]] at ZOOM 1 [[ ZOOM", "4 COLOR LABEL Red ]] X 1", "[[ GPS 2]]"
    assert said(*comments) == [("ZOOM", "4"), ("COLOR", "LABEL", "Red"), ("GPS", "2")]
    assert without_scripts(comments) == ("See [[Glider]] at ZOOM 1 X 1",)


@pytest.mark.parametrize("marks", ['""', "“”", "””", "„“"])
def test_a_quoted_text_is_never_commands(marks):
    script = f"[[ LABEL 1 2 3 {marks[0]}a ]] PASTE o! [[\\nb{marks[1]} STOP 4 ]]"
    assert said(script) == [("LABEL", "1", "2", "3", "a ]] PASTE o! [[\nb"), ("STOP", "4")]


def test_any_text_survives_quoting():
    chance = random.Random(1)
    for _ in range(500):
        text = "".join(chance.choices(['"', "\\", "n", "\n", " ", "]]", "[[", "”", "X"], k=6))
        escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
        assert said(f'[[ T "{escaped}" Y 1 ]]') == [("T", text), ("Y", "1")]


def test_numbers():
    (command,) = commands(["[[ X 3 -0.5 1/2 -.5/2 +4. 1/0 7 ]]"])
    assert command.numbers == (3, -0.5, 0.5, Fraction(-1, 4), 4)
    for word in ("nan", "1e999999999", "9" * 5000, '"3"', "٣", "1/2/3"):
        assert commands([f"[[ X {word} ]]"])[0].numbers == ()


def test_rewriting_leaves_other_text_as_it_was():
    comments = ("  a  b", "", "[[ X 1  Y 2 ]] c", "[[", "Z 3", "]]", "[[ ]]")
    x, y, z = commands(comments)
    assert rewritten(comments, [(x, ""), (z, "")]) == ("  a  b", "", "[[ Y 2 ]] c", "[[ ]]")
    assert rewritten(comments, [(y.arguments[0], "5")])[2] == "[[ X 1  Y 5 ]] c"


def test_a_script_that_is_too_long_is_ignored_whole():
    assert said("[[ " + "X 1 " * viewer_script.MAX_WORDS + "]]") == []
    assert said("[[ ]] " * 100_000) == []
    assert len(said("[[ T " + '"a ' * 100_000)) == 1


@pytest.mark.parametrize("format", ["rle", "plaintext", "life106", "macrocell"])
def test_a_script_survives_saving_and_copying(format):
    long = "[[ " + 'LABEL 10 20 4 "a b" ' * 300 + "]]"
    pattern = wlgol.loads(f"#C [[ ZOOM 4\n#C ]]\nx = 1, y = 1\no! [[ X 1 ]]\n[[ Y 2 ]]\n#C {long}")
    expected = [("ZOOM", "4"), ("X", "1"), ("Y", "2"), *[("LABEL", "10", "20", "4", "a b")] * 300]
    for text in (wlgol.dumps(pattern, format), as_posted(pattern)):
        assert said(*wlgol.loads(text).comments) == expected
