"""The names, flags and JSON fields that release 1.1.0 added. Only ever add to this."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

import wlgol
from wlgol import Pattern, Rule
from wlgol.app.actions import ACTIONS

DATA = Path(__file__).parents[1] / "data"


def test_reading_patterns():
    glider = wlgol.load("glider")
    assert "glider" in wlgol.library()
    assert glider.populations(generations=4, step=2) == [5, 5, 5]
    pair = glider | glider.translate(10, 0)
    assert pair.components() == [glider, glider.translate(10, 0)]
    assert pair.find(target=glider) == [(0, 0), (10, 0)]
    assert len(glider.orientations()) == 8
    assert glider <= pair
    assert np.asarray(glider).tolist() == glider.to_numpy().tolist()


def test_operations():
    cell = Pattern.from_cells([(2, 0)])
    assert list(cell.rotate(about=(0, 0)).cells()) == [(0, 2)]
    assert list(cell.flip_x(about=(0.5, 0)).flip_y(about=(0, 1)).cells()) == [(-1, 2)]
    assert cell.with_comments(lines=["a", "b"]).comments == ("a", "b")
    assert cell.with_generation(7).generation == 7
    assert wlgol.to_image(cell, cell_size=4, box=(0, 0, 5, 3)).size == (20, 12)


def test_marks_and_tables():
    text = "x = 3, y = 1, rule = LifeHistory\nABC!"
    assert wlgol.loads(text, keep_marks=True).to_numpy().tolist() == [[1, 2, 3]]
    assert wlgol.load("glider", None, keep_marks=True).population == 5
    assert Rule.from_file(path=DATA / "Drift.rule").states == 3


def test_the_details_of_an_identification():
    found = wlgol.identify(wlgol.load("pentadecathlon"))
    assert (found.name, found.mod, found.heat, found.growth) == ("pentadecathlon", 15, 22.4, None)
    assert (found.min_rule, found.max_rule[:8]) == ("B3-ckny/S23aeiy", "B2n34-ae")
    assert wlgol.identify(wlgol.load("r-pentomino")).kind == "ash"
    gun = wlgol.identify(wlgol.load("gosper-gun"), 2000)
    assert (gun.kind, gun.growth, gun.period) == ("linear growth", "gun", 30)


def test_a_census():
    found = wlgol.census(pattern=wlgol.load("acorn"), max_generations=100_000)
    assert isinstance(found, wlgol.Census)
    assert (found.counts["xs4_33"], found.settles_at) == (34, 5206)
    last = found.objects[-1]
    assert (last.name, last.apgcode, last.pattern.bbox) == ("mango", "xs8_69ic", (-38, -37, 4, 5))
    assert last.pattern.generation == 5206


def test_a_search():
    with ThreadPoolExecutor(1) as executor:
        found = wlgol.search(soups=130, rule="Life", symmetry="C1", seed="k_abc", executor=executor)
    assert (found.rule, found.symmetry, found.seed, found.soups) == ("B3/S23", "C1", "k_abc", 130)
    assert found.samples["xp2_318c"][0] == "soup:k_abc128"
    assert found.counts.most_common(1)[0][0] == "xs4_33"
    assert wlgol.load("soup:k_abc128:C1") == wlgol.load("soup:k_abc128")


def test_several_patterns(command):
    lines = command("run", "glider", "lwss", "--json").out.splitlines()
    assert [json.loads(line)["pattern"] for line in lines] == ["glider", "lwss"]
    assert command("convert", "glider", "lwss", "ships/", "--to", "cells").status == 0
    assert sorted(path.name for path in Path("ships").iterdir()) == ["glider.cells", "lwss.cells"]


def test_run_every(command):
    rows = command("run", "r-pentomino", "-g", "200", "--every", "100").out.splitlines()
    expected = [["generation", "population"], ["0", "5"], ["100", "121"], ["200", "120"]]
    assert [row.split("\t")[:2] for row in rows] == expected


def test_rule_folders_and_marks(command):
    Path("rules").mkdir()
    shutil.copy(DATA / "Drift.rule", "rules")
    assert "Drift" in command("run", "glider", "--rules", "rules", "--rule", "Drift").out
    Path("m.rle").write_text("x = 3, y = 1, rule = LifeHistory\nABC!")
    assert command("convert", "m.rle", "-", "--keep-marks").out.endswith("ABC!\n")


def test_identify_and_census(command):
    details = json.loads(command("identify", "pentadecathlon", "--details", "--json").out)
    assert {"name", "growth", "mod", "heat", "min_rule", "max_rule"} <= details.keys()
    found = json.loads(command("census", "pi-heptomino", "--max-generations", "999", "--json").out)
    assert found["settles_at"] == 173
    assert found["objects"][0].items() >= {"apgcode": "xs4_33", "name": "block", "count": 6}.items()


def test_search(command):
    options = "search", "--rule", "HighLife", "--symmetry", "D8_1", "--workers", "1", "-o", "a.json"
    assert command(*options, "--soups", "3", "--seed", "k_abc").status == 0
    found = json.loads(command(*options, "--soups", "5", "--json").out)
    head = {"rule": "B36/S23", "symmetry": "D8_1", "seed": "k_abc", "soups": 5}
    assert found.items() >= head.items()
    assert found["objects"][0].keys() >= {"apgcode", "name", "count", "samples"}
    assert "--scheduler" in command("search", "--help").out


def test_render(command):
    assert (
        command("render", "glider", "-o", "a.png", "--box", "0,0,4,3", "--cell-size", "5")[0] == 0
    )
    assert command("render", "glider", "-o", "a.gif", "--follow").status == 0
    with Image.open("a.png") as still, Image.open("a.gif") as moving:
        assert (still.size, moving.n_frames) == ((20, 15), 4)


def test_the_actions_that_settings_can_bind():
    names = """run step back go-to again reset restart faster slower rule zoom-in zoom-out fit
        fit-selection go-to-place hand follow grid graph trails theme full-screen undo redo copy cut
        paste clear clear-outside shrink select-all fill draw select next-state states marks mark
        clear-marks rotate flip-x flip-y phase previous-phase ghost ghost-nearer ghost-further mode
        cancel new close-tab reopen-tab next-tab previous-tab open-clipboard open save save-as
        export soup credits library info census menu help quit left right up down"""
    numbered = {f"{kind}-{number}" for kind in ("stamp", "store") for number in range(1, 10)}
    assert {*names.split(), *numbered} <= set(ACTIONS)
