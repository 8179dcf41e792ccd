import os
from pathlib import Path
from typing import NamedTuple

import pytest

import wlgol
from wlgol.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    """Works in an empty folder, from which a child process still imports this wlgol."""
    paths = [str(Path(wlgol.__file__).parents[1]), os.environ.get("PYTHONPATH")]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(filter(None, paths)))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command(capsys):
    """Runs wlgol in this process."""
    return lambda *arguments: Result(main(arguments), *capsys.readouterr())
