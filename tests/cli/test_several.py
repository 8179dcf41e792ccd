"""Several patterns in one command, and several summaries of one run."""

import json
import re
from pathlib import Path

import pytest

import wlgol


def test_each_pattern_gets_a_line_and_a_bad_one_stops_nothing(command):
    status, out, err = command("run", "glider", "nowhere.rle", "block", "-g", "4", "--json")
    lines = [json.loads(line) for line in out.splitlines()]
    assert [(line["pattern"], line["bbox"]) for line in lines] == [
        ("glider", [1, 1, 3, 3]),
        ("block", [0, 0, 2, 2]),
    ]
    assert (status, err.count("\n")) == (1, 1)
    assert err.startswith("wlgol: nowhere.rle: no such file")


def test_summaries_and_failures_name_their_patterns(command):
    assert re.findall("==> (.*) <==\ngeneration", command("run", "tub", "boat").out) == [
        "tub",
        "boat",
    ]
    Path("late.rle").write_text(f"#CXRLE Gen={2**1024}\no!")
    assert command("run", "tub", "late.rle", "-g", "1").err.startswith("wlgol: late.rle: the gen")
    assert command("run", "tub", "boat", "--rule", "B9").err.count("\n") == 1


def test_every(command):
    out = command("run", "diehard", "-g", "130", "--every", "64", "-o", "end.rle").out
    rows = [line.split("\t") for line in out.splitlines()]
    assert rows[0] == ["generation", "population", "left", "top", "width", "height", "rule"]
    assert rows[1] == ["0", "7", "0", "0", "8", "3", "B3/S23"]
    assert [row[0] for row in rows[2:4]] == ["64", "128"]
    assert rows[4:] == [["130", "0", "", "", "", "", "B3/S23"]]
    assert wlgol.load("end.rle").generation == 130


def test_every_in_json_is_the_summary_of_each_generation(command):
    lines = command("run", "acorn", "-g", "6", "--every", "3", "--json").out
    assert lines == "".join(command("run", "acorn", "-g", g, "--json").out for g in "036")


def test_every_with_several_patterns_is_one_table(command):
    out = command("run", "tub", "glider", "-g", "4", "--every", "4").out
    assert [line.split("\t")[:3] for line in out.splitlines()] == [
        ["pattern", "generation", "population"],
        *(["tub", "0", "4"], ["tub", "4", "4"], ["glider", "0", "5"], ["glider", "4", "5"]),
    ]


def test_converting_into_a_folder(command):
    wlgol.save(wlgol.load("lwss"), "28p7.3.rle.gz")
    names = {"28p7.3.rle.gz": "28p7.3", "tub": "tub", "random:8x8:0.5:1": "random-8x8-0.5-1"}
    assert command("convert", *names, "new/", "--to", "mc") == (0, "", "")
    for name, stem in names.items():
        assert wlgol.load(f"new/{stem}.mc") == wlgol.load(name)


def test_a_file_of_several_patterns_is_several_patterns(command):
    Path("many.rle").write_text("x = 1, y = 1\no!\nx = 1, y = 1\nk!\nx = 3, y = 1\n3o!\n")
    status, out, err = command("run", "many.rle", "--json")
    found = [(line["pattern"], line["population"]) for line in map(json.loads, out.splitlines())]
    assert (status, found) == (1, [("many.rle/1", 1), ("many.rle/3", 3)])
    assert err.startswith("wlgol: many.rle:4: ")
    command("convert", "many.rle", "out/", "--to", "mc")
    saved = {path.name: wlgol.load(path).population for path in Path("out").iterdir()}
    assert saved == {"many-1.mc": 1, "many-3.mc": 3}
    assert "replacing it would lose" in command("run", "many.rle", "-o", "many.rle").err


def test_no_result_replaces_another_pattern(command):
    Path("a.cells").write_text("O")
    Path("a.rle").write_text("2o!")
    status, _, err = command("convert", "a.cells", "a.rle", ".", "--to", "rle")
    assert (status, err) == (1, "wlgol: a.cells: not saved, because ./a.rle already holds a.rle\n")
    assert command("convert", "a.rle", "a.cells", ".", "--to", "mc").status == 1
    assert wlgol.load("a.rle").population == wlgol.load("a.mc").population == 2


@pytest.mark.parametrize(
    "arguments",
    [
        "run tub boat -o a.rle",
        "run tub --every 0",
        "run tub --every 1 -o -",
        "convert tub boat a.rle",
        "convert tub boat .",
        "convert tub a.mc --to mc",
    ],
)
def test_bad_usage_writes_nothing(command, arguments):
    assert command(*arguments.split())[:2] == (2, "")
    assert not list(Path().iterdir())


def test_an_unseeded_soup_reports_its_seed(command):
    _, out, err = command("run", "random:16x9:.3", "-o", "-")
    name = re.fullmatch(r"wlgol: this soup is (random:16x9:.3:[0-9]+)\n", err)[1]
    assert (wlgol.loads(out), wlgol.loads(out).comments) == (wlgol.load(name), (name,))
    assert command("run", name).err == ""
