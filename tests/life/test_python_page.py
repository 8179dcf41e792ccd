import doctest
from pathlib import Path

import wlgol

PAGE = Path(__file__).parents[2] / "docs/python.md"


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(
        str(PAGE), module_relative=False, optionflags=doctest.ELLIPSIS, encoding="utf-8"
    )
    assert attempted > 20
    assert not failed
    assert doctest.testmod(wlgol) == (0, 2)


def test_the_readme_example_runs():
    assert doctest.testfile(str(PAGE.parents[1] / "README.md"), False, encoding="utf-8") == (0, 2)


def test_every_public_name_is_on_the_page():
    members = [name for name in vars(wlgol.Pattern) if not name.startswith("_")]
    assert [name for name in wlgol.__all__ + members if name not in PAGE.read_text()] == []
