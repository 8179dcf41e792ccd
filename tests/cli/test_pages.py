"""Runs the shell sessions in the manual. In what they print, `...` stands for any text."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from wlgol.cli.commands import COMMANDS
from wlgol.life.rule import NAMED

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    "page", ["commands.md", "formats.md", "census.md", "identify.md", "../README.md"]
)
def test_the_examples_run(page, tmp_path_factory, monkeypatch):
    launcher = tmp_path_factory.mktemp("bin") / "wlgol"
    launcher.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m wlgol "$@"\n')
    launcher.chmod(0o755)
    monkeypatch.setenv("PATH", str(launcher.parent), prepend=os.pathsep)

    sessions = re.findall(r"```console\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    examples = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(sessions), re.MULTILINE)
    assert len(examples) >= 3
    for line, expected in examples:
        printed = subprocess.getoutput(line) + "\n"
        assert doctest.OutputChecker().check_output(expected or "\n", printed, doctest.ELLIPSIS), (
            f"$ {line}\n{printed}"
        )


@pytest.mark.parametrize("name", [None, *COMMANDS])
def test_every_option_is_on_the_page(command, name):
    options = set(re.findall(r"--[a-z-]+", command(*filter(None, [name, "--help"])).out))
    page = "".join(path.read_text() for path in DOCS.glob("[ci]*.md"))  # commands, census, identify
    assert [option for option in options if option not in page] == []


def test_every_rule_name_is_on_the_page():
    page = (DOCS / "rules.md").read_text()
    assert [name for name in NAMED if name not in page] == []
