"""The invariants of docs/architecture.md that concern the window."""

import ast
import builtins
import io
import os
import re
from pathlib import Path

import pytest

import wlgol
from tests.app import fakes
from tests.app.driver import Driver
from wlgol.app import jobs
from wlgol.app.actions import ACTIONS
from wlgol.app.jobs import Status
from wlgol.life.rule import Rule
from wlgol.trees._tree import Tree

PACKAGE = Path(wlgol.__file__).parent
IO_MODULES = {"os", "sys", "subprocess", "threading", "shutil", "socket", "sqlite3"}
IO_FUNCTIONS = {"read", "parse", "write", "load", "save", "refusal", "find_rule"}


def imported(folder):
    for path in (PACKAGE / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                yield from (getattr(node, "module", ""), *(alias.name for alias in node.names))


def test_the_app_imports_nothing_that_does_io_and_no_part_of_it_imports_the_whole():
    assert not set(imported("app")) & {*IO_MODULES, *IO_FUNCTIONS, "wlgol.app.app"}


@pytest.mark.parametrize("folder", ["app", "view", "desktop"])
def test_the_window_knows_no_family_of_rules(folder):
    assert not [name for name in imported(folder) if "families" in name]
    for path in (PACKAGE / folder).rglob("*.py"):
        assert not re.search(r"str\(\S*rule\)\.|\{\S*rule\}(:|History)", path.read_text()), path


def test_the_loop_touches_none_of_the_users_files(tmp_path, private_home, monkeypatch):
    """Every action is done, under a rule that is a file, and only threads may reach the disk."""
    (tmp_path / "Drift.rule").write_text(
        (Path(__file__).parents[1] / "data/Drift.rule").read_text()
    )
    (tmp_path / "a.cells").write_text("!Rule: Drift\nOOO\n")
    user, touched, on_thread = Driver(tmp_path / "a.cells"), {False: [], True: []}, [False]

    def submit(workers, thread, task):
        on_thread.append(True)
        task()
        on_thread.pop()

    def watched(function):
        def call(path=".", *arguments, **options):
            if str(path).startswith((str(tmp_path), str(private_home))):
                touched[on_thread[-1]].append(path)
            return function(path, *arguments, **options)

        return call

    monkeypatch.setattr(fakes.ThreadlessWorkers, "_submit", submit)
    for module, name in (builtins, "open"), (io, "open"), (os, "stat"), (os, "scandir"):
        monkeypatch.setattr(module, name, watched(getattr(module, name)))
    user.paste("x = 1, y = 1, rule = Drift\nA!")
    user.answer("ctrl+l", "Drift")
    for action in ("save", "save-as", *(name for name in ACTIONS if name not in ("quit", "close"))):
        user.app.perform(action)
        user.turn()
        user.press("escape")
    assert (touched[False], bool(touched[True])) == ([], True)


def test_a_state_holds_nothing_mutable():
    def check(value):
        assert isinstance(value, tuple | wlgol.Pattern | Rule | Tree | int | None), value
        for each in value if isinstance(value, tuple) else ():
            check(each)

    user = Driver("glider")
    user.press("h", "space", "space", "ctrl+a", "ctrl+space")
    check(user.tab.state)


def test_the_table_in_the_docstring_of_jobs_is_the_one_in_use():
    for name in ("RUNNING", "SLOW", "STOPPING"):
        (row,) = re.findall(rf"(?m)^    {name} +(.*)", jobs.__doc__)
        assert {Status[word] for word in row.split() if word != "."} == jobs._NEXT[Status[name]]


def test_the_note_of_a_slow_tick_goes_when_the_tick_ends():
    user = Driver("glider")
    user.press("enter")
    user.held_jobs = []
    user.wait(0.06)
    user.session.workers._report(user.held_jobs[0], 0.5)
    user.turn()
    assert user.app.slow_job is not None
    user.release_jobs()
    assert user.app.slow_job is None


def test_a_tick_takes_the_phase_off_the_selections_button():
    user = Driver("blinker")
    user.press("enter", "ctrl+a", "ctrl+space")
    before = user.scene().layers
    user.wait(0.06)
    assert user.scene().layers != before


@pytest.mark.parametrize("chord", ["1", "/", "ctrl+l", "i", "?"])
def test_composing_changes_nothing(chord):
    user = Driver("glider")
    user.press("t", "p")
    user.move((100, 300))
    user.held_jobs = []
    user.press(chord)
    app = user.app
    parts = user.tab, user.tab.viewport, user.tab.log, app.pointer, app.panels.current or app
    before = [dict(vars(part)) for part in parts]
    assert (app.composer.layout(None), app.scene()) == (app.layout, user.scene())
    assert ([vars(part) for part in parts], list(app.context.effects)) == (before, [])
