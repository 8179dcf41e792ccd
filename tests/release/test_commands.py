"""Every command, flag and JSON field of release 1.0.0. Only ever add to this."""

import json

import pytest
from PIL import Image

import wlgol

COMMON = "--rule", "Life", "--engine", "auto", "--threads", "1"


def test_run(command):
    summary = {"generation": 4, "population": 5, "bbox": [1, 1, 3, 3], "rule": "B3/S23"}
    for flag in "-g", "--generations":
        assert json.loads(command("run", "glider", flag, "4", "--json", *COMMON).out) == summary
    assert command("run", "glider", "--output", "a.rle").out == (
        "generation  0\npopulation  5\nbbox        3 x 3 at (0, 0)\nrule        B3/S23\n"
    )
    assert command("run", "a.rle", "-o", "-").out.endswith("bo$2bo$3o!\n")


def test_convert(command):
    assert command("convert", "xq4_153", "a.cells.gz", *COMMON).status == 0
    assert command("convert", "a.cells.gz", "-").out.endswith("3o$2bo$bo!\n")


def test_options_may_stand_between_arguments(command):
    assert command("convert", "glider", "--rule", "HighLife", "-").out.count("B36/S23") == 1


def test_identify(command):
    assert json.loads(command("identify", "glider", "--json", *COMMON).out) == {
        "kind": "spaceship",
        "period": 4,
        "displacement": [1, 1],
        "speed": "c/4 diagonal",
        "apgcode": "xq4_153",
        "settles_at": 0,
    }
    unknown = json.loads(command("identify", "acorn", "--max-generations", "50", "--json").out)
    assert (unknown["kind"], unknown["searched"], unknown["period"]) == ("unknown", 50, None)


def test_render(command):
    options = "-g", "2", "--frames", "3", "--step", "1", "--fps", "10", "--cell-size", "4"
    options += "--size", "64x48", "--theme", "light"
    assert command("render", "glider", "-o", "a.gif", *options, *COMMON).status == 0
    with Image.open("a.gif") as picture:
        assert (picture.size, picture.n_frames, picture.info["duration"]) == ((64, 48), 3, 100)
    assert command("render", "glider", "--output", "a.png", "--generations", "1").status == 0


def test_library(command):
    entries = json.loads(command("library", "--json").out)
    assert {"name", "title", "kind", "description", "rule", "rle"} <= entries[0].keys()
    assert len(command("library").out.splitlines()) == len(entries)


def test_desktop(command, private_home):
    launchers = private_home / "data" / "applications"
    assert command("desktop", "install").status == 0
    assert list(launchers.glob("*.desktop"))
    assert command("desktop", "uninstall").status == 0
    assert not list(launchers.glob("*.desktop"))


@pytest.mark.parametrize("name", ["", "run", "convert", "identify", "render", "wallpaper"])
def test_every_command_with_a_pattern_has_the_common_flags(command, name):
    usage = command(*name.split(), "--help").out
    assert all(flag in usage for flag in ("--rule", "--engine", "--threads", "--max-memory"))


def test_statuses(command):
    assert command("--version").out.startswith(f"wlgol {wlgol.__version__}")
    assert [command("run", "no-such").status, command("run", "--no-such").status] == [1, 2]
