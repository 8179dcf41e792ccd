"""`convert` and `-o` lose neither a file nor the work."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import wlgol

WLGOL = [sys.executable, "-m", "wlgol"]
MARKED = "x = 5, y = 1, rule = LifeHistory\nABCDE!\n"
WITH_PROSE = "I found this today:\n\nx = 3, y = 1, rule = B3/S23\n3o!\nIs it new?\n"
ENDLESS = "random:999x999::1", "--rule", "/2/3", "-g", "1e9"


def files():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def refusal(command, *arguments):
    """The last line of a command that must fail, print no result and change no file."""
    before = files()
    status, out, err = command(*arguments)
    assert (status, out, files()) == (1, "", before)
    return err.splitlines()[-1]


def test_marks_are_kept_unless_the_user_drops_them(command):
    Path("m.rle").write_text(MARKED)
    assert command("convert", "m.rle", "m.rle") == (0, "", "")
    assert Path("m.rle").read_text().endswith("\nABCDE!\n")
    assert command("convert", "m.rle", "-", "--no-keep-marks").out.endswith("B3/S23\nobobo!\n")
    assert "cannot hold the marks" in refusal(command, "convert", "m.rle", "m.cells")


def test_a_summary_counts_the_live_cells_among_marks(command):
    Path("m.rle").write_text(MARKED)
    assert "population  5\nalive       3\n" in command("run", "m.rle").out
    assert json.loads(command("run", "m.rle", "--json").out)["alive"] == 3
    assert "alive" not in command("run", "m.rle", "--no-keep-marks").out
    lines = command("run", "tub", "m.rle", "--every", "1").out.splitlines()
    assert [line.split("\t")[-1] for line in lines] == ["rule", "B3/S23", "alive", "3"]


@pytest.mark.parametrize(
    "arguments",
    [
        "convert m.rle m.rle",
        "convert m.rle ./link.rle",
        "convert m.rle . --to rle",
        "run m.rle -g 1 -o m.rle",
    ],
)
@pytest.mark.parametrize(
    ("text", "options"), [(WITH_PROSE, ()), (MARKED, ("--no-keep-marks",))], ids=["prose", "marks"]
)
def test_a_source_that_was_not_read_whole_is_not_replaced(command, arguments, text, options):
    Path("m.rle").write_text(text)
    Path("link.rle").symlink_to("m.rle")
    assert "replacing it would lose" in refusal(command, *arguments.split(), *options)


def test_nor_is_it_replaced_through_standard_input():
    Path("m.rle").write_text(WITH_PROSE)
    with open("m.rle") as source:
        done = subprocess.run([*WLGOL, "convert", "-", "m.rle"], stdin=source, capture_output=True)
    assert (done.returncode, Path("m.rle").read_text()) == (1, WITH_PROSE)


def test_a_picture_does_not_replace_its_pattern(command):
    Path("a.png").write_text("3o!")
    assert "would lose the pattern" in refusal(command, "render", "a.png", "-o", "a.png")


def test_a_wildcard_that_matches_two_files_replaces_neither(command):
    command("convert", "glider", "lwss", ".", "--to", "rle")
    assert "differs from glider.rle" in refusal(command, "convert", "glider.rle", "lwss.rle")


@pytest.mark.parametrize(
    "arguments", ["a.rle b.rle --rule HighLife", "a.rle b.mc", "a.rle b.rle.gz", "tub b.rle"]
)
def test_a_real_conversion_replaces_its_output(command, arguments):
    wlgol.save(wlgol.load("tub"), "a.rle")
    output = arguments.split()[1]
    wlgol.save(wlgol.load("lwss"), output)
    assert command("convert", *arguments.split()) == (0, "", "")
    assert wlgol.load(output).population == 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run -o a.png", "the name must end in"),
        ("run -o none/a.rle", "no such folder"),
        ("run -o folder.rle", "Is a directory"),
        (f"run -o {'a' * 300}.rle", "File name too long"),
        ("run -o a.cells", "cannot hold the states"),
        ("render -o none/a.png", "no such folder"),
        ("render -o folder.gif", "Is a directory"),
        ("render -o a.png --cell-size 20000", "would pass the limit"),
        ("render -o a.png --box 0,0,5000,1 --cell-size 8", "would pass the limit"),
    ],
)
def test_a_bad_output_is_refused_before_the_work(command, arguments, cause):
    os.mkdir("folder.rle")
    os.mkdir("folder.gif")
    assert cause in refusal(command, *arguments.split(), *ENDLESS)


def test_a_result_that_cannot_be_saved_is_still_described(command):
    Path("full.rle").symlink_to("/dev/full")
    assert command("run", "acorn", "-g", "99", "-o", "full.rle") == (
        1,
        command("run", "acorn", "-g", "99").out,
        "wlgol: full.rle: No space left on device\n",
    )


def test_the_result_is_saved_though_the_reader_of_the_steps_has_left():
    reader, writer = os.pipe()
    os.close(reader)
    arguments = "run", "glider", "-g", "2000", "--every", "1", "-o", "a.rle"
    done = subprocess.run([*WLGOL, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr, wlgol.load("a.rle").generation) == (0, b"", 2000)


def test_the_rule_that_is_asked_for_wins_over_an_embedded_table(command):
    table = "@RULE Mine\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,"
    Path("a.rle").write_text(f"x = 1, y = 1, rule = Mine\nA!\n{table}2\n")
    Path("Mine.rule").write_text(f"{table}0\n")
    run = "run", "a.rle", "-g", "1", "--json"
    assert json.loads(command(*run).out)["population"] == 1
    assert json.loads(command(*run, "--rules", ".", "--rule", "Mine").out)["population"] == 0
