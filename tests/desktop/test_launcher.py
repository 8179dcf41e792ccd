"""`wlgol desktop`, checked with the programs that will read its files."""

import json
import os
import subprocess
import sys

import pytest

from wlgol.cli import main
from wlgol.desktop.launcher import COMPLETIONS

PATTERN_TYPE = "application/x-life-pattern"


def output_of(*command, **options):
    return subprocess.check_output(command, text=True, stderr=subprocess.STDOUT, **options)


@pytest.fixture
def data_home(tmp_path, monkeypatch):
    home = tmp_path / "my data"
    monkeypatch.setenv("XDG_DATA_HOME", str(home))
    return home


@pytest.fixture
def installed(data_home):
    assert main(["desktop", "install"]) == 0
    return data_home


@pytest.mark.parametrize("folder", ["plain", "with spaces", "a \"$b\" `c` \\d 'é' &;"])
def test_the_launcher_is_valid_and_starts_this_python(folder, tmp_path, data_home, monkeypatch):
    stand_in = tmp_path / folder / "python"
    stand_in.parent.mkdir()
    stand_in.write_text(f"#!{sys.executable}\nimport json, sys\nprint(json.dumps(sys.argv))\n")
    stand_in.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(stand_in))
    assert main(["desktop", "install"]) == 0

    launcher, pattern = data_home / "applications/wlgol.desktop", tmp_path / "my gun.rle"
    assert output_of("desktop-file-validate", launcher) == ""
    arguments = json.loads(output_of("gio", "launch", launcher, pattern))
    assert arguments == [str(stand_in), "-P", "-m", "wlgol", str(pattern)]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("glider.rle", b"x = 3, y = 3\nbo$2bo$3o!\n", PATTERN_TYPE),
        ("named.rle", b"#N Glider\nx = 3, y = 3\nbo$2bo$3o!\n", PATTERN_TYPE),
        ("block.cells", b"OO\nOO\n", PATTERN_TYPE),
        ("empty.mc", b"[M2] (golly 3.3)\n#R B3/S23\n", PATTERN_TYPE),
        ("bitmap.rle", b"\x52\xcc\0\0\0\0\x10\0", "image/rle"),
        ("sums", b"x = 1\ny = 2\n", "text/plain"),
    ],
)
def test_patterns_are_told_from_other_files(name, content, expected, installed, tmp_path):
    (tmp_path / name).write_bytes(content)
    description = output_of("gio", "info", "-a", "standard::content-type", tmp_path / name)
    assert description.split()[-1] == expected


def in_bash(script, line):
    commands = f"""source "$0"; COMP_WORDS=({line}); COMP_CWORD={line.count(" ")}
        _shtab_wlgol 2>/dev/null; echo "${{COMPREPLY[@]}}" """
    return output_of("bash", "-c", commands, script)


def in_fish(script, line):
    commands = f"function wlgol; end; source $argv[1]; complete -C '{line}' | cut -f1"
    return output_of("fish", "--no-config", "-c", commands, script)


def in_zsh(script, line):
    """Only an interactive zsh completes, so type the line into one and have it run `wlgol`."""
    commands = f"""zmodload zsh/zpty; export FUNCTIONS=${{0:h}}; zpty shell zsh -fi
        zpty -w shell 'fpath+=($FUNCTIONS); autoload compinit; compinit -uD'
        zpty -w shell 'wlgol() {{ print -- $@[-1] > word; exit }}'
        zpty -w shell '{line}\t'; zpty -r shell > /dev/null; cat word"""
    return output_of("zsh", "-fc", commands, script)


@pytest.mark.parametrize("shell", COMPLETIONS)
@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("iden", "identify"),
        ("gosp", "gosper-gun"),
        ("myg", "mygun.rle"),
        ("run gosp", "gosper-gun"),
        ("run myg", "mygun.rle"),
        ("run glider -o myg", "mygun.rle"),
        ("identify glider --max-g", "--max-generations"),
        ("run glider --engine h", "hashlife"),
        ("desktop un", "uninstall"),
    ],
)
def test_shells_complete(shell, words, expected, installed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mygun.rle").touch()
    complete = {"bash": in_bash, "fish": in_fish, "zsh": in_zsh}[shell]
    assert complete(installed / COMPLETIONS[shell], f"wlgol {words}").split() == [expected]


def test_uninstall_removes_our_files_and_no_others(installed, capsys):
    theirs = installed / "mime/packages/other.txt"
    theirs.write_text("kept")
    assert main(["desktop", "install"]) == 0
    assert main(["desktop", "uninstall"]) == 0
    files = [path for path in installed.rglob("*") if path.is_file()]
    assert theirs in files
    assert not [path for path in files if "wlgol" in path.name or b"life" in path.read_bytes()]
    capsys.readouterr()
    assert main(["desktop", "uninstall"]) == 0
    assert capsys.readouterr().out == "nothing was installed\n"


def test_install_needs_no_other_program(data_home, monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    assert main(["desktop", "install"]) == 0
    assert (data_home / "icons/hicolor/scalable/apps/wlgol.svg").read_text().startswith("<svg")


def test_a_folder_that_cannot_be_made_is_one_line(data_home, capsys):
    data_home.write_text("a file")
    assert main(["desktop", "install"]) == 1
    assert capsys.readouterr().err == f"wlgol: {data_home}/applications: Not a directory\n"
