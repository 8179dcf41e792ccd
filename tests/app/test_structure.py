import ast
from pathlib import Path

import pytest

import wlgol.app
from tests.app.driver import Driver

SOURCES = sorted(Path(wlgol.app.__file__).parent.rglob("*.py"))
IO_NAMES = {"os", "sys", "subprocess", "threading", "shutil", "read", "write", "load", "save"}
IO_METHODS = {"stat", "exists", "is_file", "is_dir", "iterdir", "glob", "read_text", "write_text"}


def test_the_app_does_no_io_and_no_part_of_it_imports_the_whole():
    for path in SOURCES:
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = {getattr(node, "module", None), *(alias.name for alias in node.names)}
                assert not names & {*IO_NAMES, "wlgol.app.app"}, path
            if isinstance(node, ast.Attribute):
                assert node.attr not in IO_METHODS, path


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
