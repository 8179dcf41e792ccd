"""Forum posts with several blocks of code, rule blocks on their own, and Catagolue's links."""

import re
import textwrap
from pathlib import Path

import pytest

import wlgol
from tests.formats.test_archive import in_empty_folder  # noqa: F401
from tests.formats.test_members import pipe_in
from wlgol.formats.members import members
from wlgol.formats.reading import parse, read

RING = (Path(__file__).parents[1] / "data/Ring3.rule").read_text()
DOT = "x = 1, y = 1, rule = Ring3\nA!\n"
GLIDER = "#N Glider\nx = 3, y = 3\nbo$2bo$3o!\n"
LINK = "https://catagolue.hatsya.com/object/xq4_153/b3s23"

BLOCKS = [
    "Look, 2 more:\n```\n{}```\n",
    "Look: [code]{}[/code] ",
    "Look:\n\n~~~rle\n{}~~~\n\n",
    "And a ship:\nCode: Select all\n{}",
    "EDIT: p3\nCODE: SELECT ALL / SHOW IN VIEWER\n{}\n",
]


@pytest.mark.parametrize("block", BLOCKS)
@pytest.mark.parametrize("quote", ["", "> "])
@pytest.mark.parametrize("name", ["post", "-"])
def test_each_block_of_a_post_is_a_pattern(block, quote, name, monkeypatch):
    parts = DOT, "B3/S23\n", RING, GLIDER, "3o!\n4o!\n", "xs4_33\n" * ("ALL" not in block.upper())
    post = textwrap.indent("".join(map(block.format, parts)) + "\nThanks!", quote)
    Path("post").write_text(post)
    pipe_in(monkeypatch, post.encode())
    found = [each.read() for each in members(name)]
    assert [each.pattern.population for each in found][:4] == [1, 5, 3, 4]
    assert len(found) == 4 + bool(parts[-1])
    assert (found[0].pattern.advance(3).population, found[1].warnings) == (20, ())
    assert wlgol.load("post/2") == found[1].pattern
    first = read("post")
    assert first.pattern == found[0].pattern
    assert first.warnings == ("post: ignored the other patterns; post/2 is the next",)


def test_a_post_may_mix_formats_and_an_error_gives_its_line():
    Path("post").write_text(f"First\n{GLIDER}then\n```\nOO\n```\nand\n```\nx = 1, y = 1\nk!\n```")
    glider, domino, bad = members("post")
    assert (glider.read().pattern.population, domino.read().pattern.population) == (5, 2)
    with pytest.raises(wlgol.PatternError, match=r"^post:12: expected a count"):
        bad.read()


def test_each_block_keeps_its_own_version_of_a_rule():
    slow = RING.replace("0,1,p,q,r,1", "0,2,p,q,r,1")
    Path("post").write_text(f"Old [code]{DOT}{RING}[/code] New [code]{DOT}{slow}[/code]")
    assert [each.read().pattern.advance(1).population for each in members("post")] == [5, 1]


def test_prose_after_a_table_is_no_part_of_it():
    assert parse(f"{RING}\nHere is a dot, at last:\n\n{DOT}", "in").pattern.rule.states == 3
    spaced = RING.replace("2,p,q,r,s,0", "2 p q r t 0")
    with pytest.raises(wlgol.RuleError, match="line 14"):
        wlgol.loads(DOT + spaced)


def test_the_advice_for_a_lone_rule_works():
    with pytest.raises(wlgol.PatternError, match="is a rule file") as raised:
        wlgol.loads(RING)
    path = Path(re.search(r"save it as (\S+)", str(raised.value))[1]).expanduser()
    path.parent.mkdir(parents=True)
    path.write_text(RING)
    assert wlgol.loads(DOT).advance(3).population == 20


@pytest.mark.parametrize(
    ("link", "code", "rule"),
    [
        (LINK, "xq4_153", "Life"),
        ("http://catagolue.appspot.com/object/xp2_7/b3s2-i34q/", "xp2_7", "tlife"),
        ("catagolue.hatsya.com/object/xs4_33#comments", "xs4_33", "Life"),
        ("https://catagolue.hatsya.com/object/xq1_3_c/g3b2s?a_b=1", "xq1_3_c", "/2/3"),
    ],
)
def test_a_catagolue_link_spells_out_its_object(link, code, rule):
    assert wlgol.load(link) == wlgol.loads(f" {link}\n") == wlgol.load(code, rule)
    assert wlgol.load(link, "HighLife").rule == "B36/S23"


@pytest.mark.parametrize("page", ["object/yl144_1_16_afb5/b3s23", "object/xs4/b3s23", "census/b3"])
def test_other_pages_of_catagolue_are_refused(page):
    with pytest.raises(wlgol.PatternError, match=r"only apgcodes that|no network"):
        wlgol.load(f"https://catagolue.hatsya.com/{page}")
