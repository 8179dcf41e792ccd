"""No write loses anything that matters, and a refusal comes before the write."""

from pathlib import Path

import pytest

import wlgol
from tests.formats.test_archive import in_empty_folder  # noqa: F401
from tests.formats.test_travelling_rules import table
from wlgol import PatternError
from wlgol.formats.reading import read
from wlgol.formats.writing import as_posted, check_copy, check_destination, check_save

GLIDER = wlgol.loads("bo$2bo$3o!")


@pytest.mark.parametrize(
    ("text", "endings", "lost"),
    [
        ("#r WireWorld\n.ABC!", ".cells .lif", "the states of WireWorld"),
        ("#r LifeHistory\n.AC!", ".cells .lif", "the marks"),
        ("#CXRLE Gen=3\n#r B03/S23\no!", ".cells .lif", "an odd generation"),
        ("#CXRLE Pos=2,2\n#r Life:P9\no!", ".cells", "a position on the grid"),
        ("#CXRLE Pos=1,0\n#r R1,C0,S2,B3,NL:T8\no!", ".cells", "a position on the grid"),
    ],
)
def test_a_format_that_would_change_the_pattern_is_refused(text, endings, lost):
    for ending in endings.split():
        with pytest.raises(PatternError, match=rf"^a{ending}: {ending} cannot hold {lost}.*\.rle$"):
            wlgol.save(wlgol.loads(text), f"a{ending}")
        with pytest.raises(PatternError, match=lost):
            wlgol.dumps(wlgol.loads(text), ending)
    assert not list(Path().iterdir())


@pytest.mark.parametrize("rule", ["/2/3", "LifeHistory", "B03/S23", "Life:P9"])
def test_what_a_run_may_come_to_is_refused_before_it(rule):
    dot = wlgol.Pattern.from_cells([(0, 0)], rule)
    check_save(dot, "a.cells")
    check_save(dot, "a.rle", generations=1)
    with pytest.raises(PatternError, match="cannot hold"):
        check_save(dot, "a.cells", generations=1)


def test_a_position_or_generation_that_does_not_matter_only_warns():
    with pytest.warns(UserWarning, match="a.cells") as caught:
        wlgol.save(GLIDER.with_rule("Life:T20").advance(4), "a.cells")
    assert str(caught[0].message).endswith("cannot hold the position (1, 1) or the generation (4)")
    assert caught[0].filename == __file__


@pytest.mark.parametrize("kind", ["rle", "cells", "lif", "mc"])
@pytest.mark.parametrize("rule", ["Life", "HighLife", "WireWorld", "LifeHistory"])
@pytest.mark.parametrize("comments", [(), ("Rule: Seeds",), ("B2/S",)])
def test_every_format_holds_the_rule_whatever_the_comments_say(kind, rule, comments):
    pattern = GLIDER.with_rule(rule).with_comments(comments)
    again = wlgol.loads(wlgol.dumps(pattern, kind))
    assert (again, again.comments) == (pattern, comments)


@pytest.mark.filterwarnings("ignore:.*cannot hold the position")
@pytest.mark.parametrize("kind", ["rle", "cells", "lif", "mc", "posted"])
@pytest.mark.parametrize("corner", ["1,0", "-4,7", "3,3"])
def test_triangles_stay_the_same_way_up(kind, corner):
    pattern = wlgol.loads(f"#CXRLE Pos={corner}\n#r R1,C0,S2-3,B3,NL\n2o$b2o!")
    again = wlgol.loads(as_posted(pattern) if kind == "posted" else wlgol.dumps(pattern, kind))
    assert again.populations(8) == pattern.populations(8)
    assert sum(again.bbox[:2]) % 2 == sum(pattern.bbox[:2]) % 2


@pytest.mark.parametrize(
    ("name", "cause"),
    [("no/a.rle", "no such folder"), ("folder.rle", "Is a directory"), ("a.png", "must end in")],
)
def test_a_place_that_cannot_be_written(name, cause):
    Path("folder.rle").mkdir()
    with pytest.raises(PatternError, match=f"^{name}: .*{cause}"):
        check_destination(name)


@pytest.mark.parametrize(
    ("name", "data", "lost"),
    [
        ("a.rle", b"Look:\nx = 1, y = 1\no!", "the text before the pattern"),
        ("a.rle", b"#O Ren\xe9\no!", "the characters that are not UTF-8"),
        ("a.rle", b"#C \x1b[1m\no!", "the characters that are not UTF-8"),
        ("a.rle", b"x = 1, y = 1, h = 2\no!", "the header's h = 2"),
        ("a.rle", b"x = 1, y = 1, rule = Life, v = 3\no!", "the header's v = 3"),
        ("a.rle", b"o!\nx = 1, y = 1\no!", "the other patterns"),
        ("a.rle", b"#r Life:P2\n3o!", "1 cell off the grid"),
        ("a.rle", b"o!\n" + table().encode() + table("B").encode(), "the inline rule B"),
        ("a.rle", b"o!\n" + table().encode() * 2, "the inline rule Turn"),
        ("a.rle", b"o!\n" + table().encode() + b"# Ren\xe9", "the characters that are not"),
        ("a.txt", b"#CXRLE Pos=3,4\no!", r"the position \(3, 4\)"),
    ],
)
def test_a_source_that_was_not_read_whole_is_not_replaced(name, data, lost):
    Path(name).write_bytes(data)
    Path(f"link-{name}").symlink_to(name)
    source = read(name)
    check_save(source.pattern, "other.rle", source=source)
    for target in name, f"./link-{name}":
        with pytest.raises(PatternError, match=f"replacing it would lose {lost}"):
            check_save(source.pattern, target, source=source)


def test_a_mere_copy_does_not_replace_another_file():
    for name in "a.rle", "same.rle":
        wlgol.save(GLIDER, name)
    for name in "b.rle", "b.cells", "b.rle.gz":
        wlgol.save(wlgol.load("block"), name)
    Path("empty.rle").touch()
    Path("notes.rle").write_text("Dear Sir,")
    source = read("a.rle")
    check_save(GLIDER, "a.rle", source=source)
    for name in "a.rle", "same.rle", "empty.rle", "new.rle", "b.cells", "b.rle.gz":
        check_copy(source, name)
    for name in "b.rle", "notes.rle":
        with pytest.raises(PatternError, match=rf"^{name}: differs from a\.rle"):
            check_copy(source, name)
