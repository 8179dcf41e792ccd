"""A file or a pipe with several RLE patterns is several patterns, as a zip is."""

import gzip
import io
import pickle
import sys
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wlgol
from tests.formats.test_archive import in_empty_folder, zipped  # noqa: F401
from tests.formats.test_readers import GLIDERS
from tests.formats.test_travelling_rules import becomes, dot, table
from wlgol.formats import streams
from wlgol.formats.members import members
from wlgol.formats.reading import parse, read
from wlgol.formats.writing import check_save, name_of

SEVERAL = """\
#N One!
x = 1, y = 1
o! the first

#CXRLE Pos=5,5
x = 2, y = 1, rule = HighLife
#C late, with x = 1, y = 1 and a !
2o
x = 3, y = 1
3k!
4o!
2o$
3o!
"""


class Pipe(io.RawIOBase):
    """Gives the bytes a few at a time."""

    def __init__(self, data, step):
        self.data, self.step = io.BytesIO(data), step

    def readable(self):
        return True

    def readinto(self, buffer):
        return self.data.readinto(memoryview(buffer)[: self.step])


def pipe_in(monkeypatch, data, step=7):
    pipe = Pipe(data, step)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(pipe)))
    return pipe


def outcome(member):
    try:
        return pickle.loads(pickle.dumps(member)).read().pattern.population
    except wlgol.PatternError as error:
        return str(error).partition(":")[2][:20]


@pytest.mark.parametrize("way", ["file", "large file", "pipe"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_each_pattern_comes_with_its_line_and_a_bad_one_stops_no_other(
    way, pack, newline, monkeypatch
):
    data = pack(SEVERAL.replace("\n", newline).encode())
    Path("a").write_bytes(data)
    pipe_in(monkeypatch, data)
    monkeypatch.setattr(streams, "BLOCK", 70 if way == "large file" else streams.BLOCK)
    found = list(members("-" if way == "pipe" else "a"))
    assert [each.line for each in found] == [1, 4, 9, 11, 12]
    assert list(map(outcome, found)) == [1, 2, "10: expected a count", 4, 5]
    assert found[0].read().pattern.comments == ("Name: One!", "the first")
    for each in found[0], found[3]:
        assert wlgol.load(each.reference()) == each.read().pattern
    again = wlgol.load(found[1].reference())
    assert (again.rule, again.population) == ("B36/S23", 2)


@given(
    st.sampled_from(["", "\n", "#CXRLE Pos=-3,20\n"]),
    st.sampled_from(
        ["", "x = 3, y = 2\n", "x = 1, y = 9, rule = B36/S23\n", "x = 1, y = 1, rule = B9/S\n"]
    ),
    st.text("0129bbooo$\n", max_size=12),
    st.sampled_from([None, "Life", "/2/3", "LifeHistory:T9", "Nothing"]),
)
def test_the_short_path_for_plain_rle_agrees_with_the_stages(position, header, cells, rule):
    def result(text):
        try:
            return parse(text, "in", rule, keep_marks=False)
        except wlgol.WlgolError as error:
            return str(error)

    text = f"{position}{header}{cells}!"
    assert result(text) == result(text + " ")


def test_a_number_picks_a_pattern_and_the_first_needs_none(monkeypatch):
    Path("a.rle").write_text(SEVERAL)
    pipe_in(monkeypatch, SEVERAL.encode())
    assert wlgol.load("a.rle/2").bbox == wlgol.load("-/2").bbox == (5, 5, 2, 1)
    assert read("a.rle").warnings == ("a.rle: ignored the other patterns; a.rle/2 is the next",)
    assert read("a.rle/1").warnings == ()
    with pytest.raises(wlgol.PatternError, match=r"^a.rle: has no pattern '6'.* from 1 to 5$"):
        wlgol.load("a.rle/6")
    with pytest.raises(wlgol.PatternError, match="would lose the other patterns"):
        check_save(wlgol.Pattern(), "a.rle", source=read("a.rle/2"))


@pytest.mark.parametrize(
    "text",
    [
        *GLIDERS.values(),
        "Look!\n\nx = 3, y = 3\nbo$2bo$3o!\nWow! It cost $5.",
        "!bo$o!\n" + "ooooo\n",
        table() + dot() + table("Other"),
        "> x = 1, y = 1\n> o!",
    ],
)
def test_one_pattern_is_one_member(text, monkeypatch):
    Path("a").write_text(text)
    (member,) = members("a")
    assert (member.name, member.read()) == ("a", read("a"))
    pipe_in(monkeypatch, text.encode())
    (member,) = members("-")
    assert (member.name, member.read().pattern) == ("-", read("a").pattern)


def test_other_names_and_zips():
    assert [(each.name, outcome(each)) for each in members("glider")] == [("glider", 5)]
    Path("a.zip").write_bytes(zipped({"a.rle": dot(), "b.rle": "k", "Turn.rule": table()}))
    found = [(each.name, outcome(each)) for each in members("a.zip")]
    assert found == [("a.zip/a.rle", 1), ("a.zip/b.rle", "1: this text is not ")]


@pytest.mark.parametrize("others", [{}, {"z.rle": "3o!"}])
def test_a_member_of_a_zip_may_hold_several_patterns(others):
    files = {"in/a.rle": f"2o!\n{dot()}\n3k$o!\n4o!\n", "Turn.rule": table(), **others}
    Path("a.zip").write_bytes(zipped(files))
    found = list(members("a.zip"))
    names = [f"a.zip/in/a.rle/{number}" for number in (1, 2, 3, 4)]
    assert [each.name for each in found] == names + [f"a.zip/{name}" for name in others]
    for each, population in zip((*found[:2], found[3]), (2, 1, 4), strict=True):
        assert outcome(each) == wlgol.load(each.name).population == population
    with pytest.raises(wlgol.PatternError, match=r"^a.zip/in/a.rle: has no pattern '5'"):
        wlgol.load("a.zip/in/a.rle/5")


def test_a_table_serves_the_patterns_around_it_unless_they_have_their_own():
    Path("a").write_text(dot() + dot() + table(state=3) + "#N Last\n" + dot() + table(state=4))
    assert [becomes(each.read().pattern) for each in members("a")][1:] == [3, 4]
    assert becomes(wlgol.load("a/1")) in (3, 4)
    assert wlgol.load("a/3").comments == ("Name: Last",)


def test_a_stream_is_read_only_as_far_as_it_is_needed_and_not_kept(monkeypatch):
    pipe = pipe_in(monkeypatch, (b"#C " + b"c" * 2000 + b"\n3o!\n") * 2000, step=1 << 14)
    found = members("-")
    assert next(found).name == "-/1"
    assert pipe.data.tell() < 1 << 16
    tracemalloc.start()
    count = sum(1 for _ in found)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (count, peak < streams.BLOCK + (1 << 18)) == (1999, True)


@pytest.mark.parametrize(
    "text",
    [
        "x = 0, y = 0\n!",
        "o!",
        "#r HighLife\n" + "ob" * 99 + "o!",
        "#CXRLE Pos=2,3 Gen=1\n#r B0/S:T9\no!",
        "#CXRLE Pos=1,0\n#r R1,C0,S2-3,B3,NL\n2o$b2o!",
        "#r WireWorld\n.A$BC!",
    ],
)
def test_a_name_can_spell_out_a_pattern(text):
    pattern = wlgol.loads(text)
    assert "\n" not in name_of(pattern)
    assert wlgol.load(name_of(pattern)) == pattern
