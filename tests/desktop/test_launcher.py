"""`wlgol desktop`, checked with the programs that will read its files."""

import json
import os
import pty
import select
import subprocess
import sys
import time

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


# How to start each shell, and what loads the completions and makes `wlgol` record its last word.
RECORD = 'wlgol() { printf %s "${@: -1}" > ../word; }'
SHELLS = {
    "bash": ("bash --norc", f'. "$SCRIPT"; {RECORD}'),
    "fish": (
        "fish --no-config",
        "function wlgol; printf %s $argv[-1] > ../word; end; source $SCRIPT",
    ),
    "zsh": ("zsh -f", f"fpath+=(${{SCRIPT:h}}); autoload compinit; compinit -uD; {RECORD}"),
}
FILES = "plain.rle", "my gun (1).rle", "zz$(touch X).rle", "yy`touch X`;'\"*.rle"
COMPLETED = {
    "iden": "identify",
    "gosp": "gosper-gun",
    "pla": "plain.rle",
    "run gosp": "gosper-gun",
    "run glider -o pla": "plain.rle",
    "identify glider --max-g": "--max-generations",
    "run glider --engine h": "hashlife",
    "desktop un": "uninstall",
    **{f"{before}{name[:2]}": name for name in FILES[1:] for before in ("", "run ", "run a -o ")},
    r"run my\ gun\ \(": "my gun (1).rle",
    r"run zz\$\(touch\ X\)": "zz$(touch X).rle",
    "run 'zz$(tou": "zz$(touch X).rle",
    "run zz\tmy": "my gun (1).rle",
    "zz\tmy": "my gun (1).rle",
    "convert gosp": "gosper-gun",
    "run a --rules fo": "folder $(touch X)",
    "run fo\tinn": "folder $(touch X)/inner.rle",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_a_word_and_runs_nothing(shell, installed, tmp_path):
    """Types each line into the real shell, then Tab and Enter."""
    folder, word = tmp_path / "patterns", tmp_path / "word"
    (folder / "folder $(touch X)").mkdir(parents=True)
    for name in (*FILES, "folder $(touch X)/inner.rle"):
        (folder / name).touch()
    command, setup = SHELLS[shell]
    script = str(installed / COMPLETIONS[shell])
    env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "SCRIPT": script, "TERM": "xterm"}
    screen, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    process = subprocess.Popen(["setsid", "-c", *command.split()], cwd=folder, env=env, **streams)

    def enter(line):
        word.unlink(missing_ok=True)
        os.write(screen, f"{line}\n".encode())
        shown, deadline = b"", time.monotonic() + 30
        while not (word.exists() and word.read_text()):
            assert time.monotonic() < deadline, shown
            if select.select([screen], [], [], 0.01)[0]:
                shown += os.read(screen, 1 << 16)
        return word.read_text().removesuffix("/")

    try:
        enter(f"{setup}; wlgol ready")
        assert {typed: enter(f"wlgol {typed}\t") for typed in COMPLETED} == COMPLETED
    finally:
        process.kill()
        process.wait()
        os.close(screen)
        os.close(terminal)
    assert not (folder / "X").exists()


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


def test_fish_takes_every_line_of_its_completions(installed, tmp_path):
    command = "fish", "--no-config", installed / COMPLETIONS["fish"]
    env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    assert subprocess.run(command, env=env, capture_output=True, check=True).stderr == b""
