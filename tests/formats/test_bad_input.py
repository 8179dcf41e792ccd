"""Each kind of bad input gives one line with the file, the line and the cause."""

import gzip

import pytest

import wlgol
from wlgol import LimitError, PatternError, RuleError
from wlgol.formats.reading import parse

MACROCELL = "[M2]\n*$\n"

BAD_PATTERNS = [
    ("", "in: is empty"),
    (" \r\n\ufeff\n", "in: is empty"),
    ("#C only this\n", "in: holds comments but no pattern"),
    ("!Name: only this\n", "in: holds comments but no pattern"),
    ("\nDear Sir,\nbo$2bo$3o!", "in:2: this text is not a pattern"),
    *(
        (word, "in:1: this text is not a pattern")
        for word in ("soup", "box!", "HELP!", "42", "1 2", "$5")
    ),
    ("<!DOCTYPE html>\n<pre>\nx = 1, y = 1\no!\n</pre>", "in: is an HTML page"),
    ("x = 1, y = 1\no!".encode("utf-16"), "in: is UTF-16 text"),
    (b"\x89PNG\r\n\x1a\n\0\0", "in: is a binary file"),
    ("\x1b[32m.O\x1b[0m", "in: holds a terminal's colour codes"),
    (b"PK\x03\x04", "in: the zip is damaged or cut short"),
    (gzip.compress(b"o$o$o!")[:-9], "in: the gzip data is damaged or cut short"),
    (gzip.compress(b"o$o$o!")[:-8] + bytes(8), "in: the gzip data is damaged or cut short"),
    ("#C\nx = 3, y = three\no!", "in:2: expected a header"),
    ("x = 3, y = 3\r\nbo$\r\n2bk!", "in:3: expected a count, a cell, $ or !, not 'k'"),
    ("x = 3, y = 3\nbo$ # note\no!", "in:2: expected a count, a cell, $ or !, not '#'"),
    ("x = 3, y = 3\no\0o!", "in:2: expected a count, a cell, $ or !, not '\\x00'"),
    ("x = 3, y = 3\no\x1b[2J!", "in:2: expected a count, a cell, $ or !, not '\\x1b'"),
    ("x = 3, y = 3\n3o\nx = 2, y = 1\n2o!", "in:3: is cut short: it stops in row 1 of 3"),
    ("x = 3, y = 3\nbo$2bo$", "in:2: is cut short: it stops in row 3 of 3"),
    ("x = 3, y = 3\nbo$2bo$3\n", "in:3: is cut short: it stops after a count"),
    ("x = 4, y = 2\n4o$o2b", "in:2: is cut short: it stops within its last row"),
    ("x = 4, y = 2\n2o$obo", "in:2: is cut short: it stops within its last row"),
    ("x = 3, y = 1, rule = B3/S2", "in:1: is cut short"),
    ("Look:\n```\nx = 1, y = 1\no?\n```", "in:4: expected a count"),
    ("x = 3, y = 1\n\nAB!", "in:3: a cell is in state 2, but B3/S23 has only 0 to 1"),
    ("x = 1, y = 1, rule = /2/256\nyP!", "in:2: there is no state 256"),
    ("#CXRLE Pos=1.5,2\no!", "in:1: expected a position"),
    ("#CXRLE Gen=-1\no!", "in:1: expected a generation"),
    (".O\n.X\n", "in:2: expected a row of . and O or *, not 'X'"),
    (".O\nO O\n", "in:2: expected a row of . and O or *, not 'O'"),
    ("OO\n    OO\n", "in: all rows but the first are indented"),
    ("!\n.O\n3\n", "in:3: expected a cell after the count"),
    ("x = 3, y = 3, rul = B36/S23\no!", "in:1: expected a header"),
    ("x = 3, y = 3, HighLife\no!", "in:1: expected a header"),
    ("#P 0 0\n*\n#I glider 10 -4\n", "in:3: Xlife's #I, which includes another pattern"),
    ("#Life 1.06\n1 2\n3\n", "in:3: expected a space between x and y, not the end of the line"),
    ("#Life 1.06\n1 2 3\n", "in:2: expected one x and y on each line, not '3'"),
    ("#Life 1.06\n1.5 2\n", "in:2: expected a space between x and y, not '.'"),
    ("#Life 1.05\n#P 1\n*\n", "in:2: expected a position"),
    ("#Life 1.05\n*\n#R 23/36\n", "in:3: the rule must come before the cells"),
    (MACROCELL + "4 1 2 0 0\n", "in:3: node 2 refers to a node that is not before it"),
    (MACROCELL + f"4 {2**64 + 1} 0 0 0\n", "in:3: node 2 refers to a node that is not before it"),
    (MACROCELL + "5 1 0 0 0\n", "in:3: a node of level 5 has a child of level 3"),
    (MACROCELL + "4 1 0 0\n", "in:3: expected a number, not the end of the line"),
    (MACROCELL + "4 1 0 0 0\n.*$\n", "in: the last node is not the root"),
    (MACROCELL + "........*$\n", "in:3: a leaf is larger than 8×8"),
    (MACROCELL + "$$$$$$$$*$\n", "in:3: a leaf is larger than 8×8"),
    (MACROCELL + "0 0 0 0 0\n", "in:3: a node has level 0"),
    (MACROCELL + "#R B2/S\n", "in:3: the rule and the generation must come before the nodes"),
    ("[M2]\n1 0 0 0 2\n", "in:2: a cell is in state 2"),
    ("[M2]\n1 0 0 0 256\n", "in:2: a cell's state is past the last"),
    ("[M2]\n#G soon\n", "in:2: expected a generation"),
    ("[M2]\n#FRAMES 2 0 2^0\n", "in:2: timelines are not supported"),
    ("#MCell\n#BOARD big\n", "in:2: expected a size"),
    ("#MCell\n#L 2Ab\n", "in:2: expected a count"),
    ("xs4_3!", "in:1: expected only digits and small letters in an apgcode, not '!'"),
    ("xs4_33y", "in:1: expected a digit or a letter after y"),
    ("xs4_33\nxp2_7", "in:2: expected one apgcode"),
    ("xq1_3_c", "in:1: an apgcode with layers needs its Generations rule"),
    ("yl144_1_16_afb5", "in:1: only apgcodes that start xs, xp or xq"),
]

BAD_RULES = [
    ("#C\nx = 1, y = 1, rule = B9/S\no!", "in:2: rule 'B9/S': a cell has only 8 neighbours"),
    ("x = 1, y = 1, rule = JvN28\nI!", "in:1: no rule is named 'JvN28' (did you mean"),
    ("[M2]\n#R B456/S12XL\n", "in:2: rule 'B456/S12XL': triangular rules are not supported"),
    ("x = 1, y = 1, rule = \x1b[2J\no!", "in:1: no rule is named '\\x1b[2J'"),
    ("x = 1, y = 1, rule = Life on the Edge\no!", "in:1: no rule is named 'Life on the Edge'"),
    (
        "x = 1, y = 1, rule = Vote for Life\no!",
        "in:1: no rule is named 'Vote for Life' (did you mean Vote",
    ),
    ("#Life 1.05\n#R some remark\n*", "in:2: no rule is named 'some remark'"),
    ("#MCell\n#GAME Cyclic CA\n#RULE 23/3\n#L A", "in:3: MCell's game 'Cyclic CA' is not"),
]

PAST_LIMITS = [
    (f"o$\n{2**31 + 1}o!", "in:2: a run of live cells passes the limit of 2^31"),
    (f"{10**30}o!", "in:1: a run of live cells passes the limit of 2^31"),
    ("x = 1, y = 1\n" + "9" * 100_000 + "bo!", "in:2: a number passes the limit of 2^1024"),
    (f"#CXRLE Gen={2**1024 + 1}\no!", "in:1: a number passes the limit of 2^1024"),
    (f"#Life 1.06\n0 {'9' * 5000}", "in:2: a number passes the limit of 2^1024"),
    ("[M2]\n1025 0 0 0 0", "in:2: a macrocell's side passes the limit of 2^1024"),
]


@pytest.mark.parametrize(
    ("kind", "data", "start"),
    [
        pytest.param(kind, data, start, id=start)
        for kind, table in (
            (PatternError, BAD_PATTERNS),
            (RuleError, BAD_RULES),
            (LimitError, PAST_LIMITS),
        )
        for data, start in table
    ],
)
def test_the_cause_is_named(kind, data, start):
    with pytest.raises(kind) as caught:
        parse(data, "in")
    assert str(caught.value).startswith(start)
    assert str(caught.value).isprintable()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("glidr", "glidr: no such file or library pattern; did you mean 'glider'?"),
        ("gosper", "gosper: no such file or library pattern; did you mean 'gosper-gun'?"),
        ("qq\x1b\n", "qq\ufffd : no such file or library pattern; see 'wlgol library'"),
        ("", "'': no such file or library pattern; see 'wlgol library'"),
        ("./glider", "./glider: No such file or directory"),
        (".", ".: Is a directory"),
        ("a/\0", "a/\ufffd: is not a file's name"),
        ("https://example.org/a", "https://example.org/a: wlgol uses no network, so download"),
        ("random:64", "random:64: expected random:WxH[:DENSITY[:SEED]]"),
        ("random:8x8:50", "random:8x8:50: the density is a fraction from 0 to 1"),
        (f"random:8x8::{2**64}", f"random:8x8::{2**64}: the seed must be less than 2^64"),
    ],
)
def test_bad_names(name, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(PatternError) as caught:
        wlgol.load(name)
    assert str(caught.value).startswith(message)


def test_a_bad_override_is_not_blamed_on_the_file():
    with pytest.raises(RuleError, match=r"^rule 'B9'"):
        wlgol.load("glider", "B9")
