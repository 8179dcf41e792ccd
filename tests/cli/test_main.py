import argparse
import os
import pty
import select
import shlex
import signal
import subprocess
import sys
import termios
from fractions import Fraction
from pathlib import Path

import pytest

from wlgol import __version__
from wlgol.cli import options, run
from wlgol.cli.commands import COMMANDS, WINDOW, build_parser, parse_arguments

WLGOL = [sys.executable, "-m", "wlgol"]


def test_bad_input_is_one_line_with_status_1(command):
    Path("a\x1b.rle").write_text("x = 1, y = 1\nk!")
    line = "wlgol: a\ufffd.rle:2: expected a count, a cell, $ or !, not 'k'\n"
    assert command("run", "a\x1b.rle") == (1, "", line)
    assert command("run", "glider", "-g", "2^2000").status == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("rnu glider", "no command 'rnu'; did you mean 'run'?"),
        ("Convert a b", "did you mean 'convert'?"),
        ("help", "did you mean '--help'?"),
        ("run", "required: PATTERN (see 'wlgol run --help')"),
        ("run glider -g 1.5", "'1.5' is not a whole number"),
        ("run glider --threads 0", "'0' is not a whole number from 1"),
        ("run glider --engine fast", "invalid choice"),
        ("run glider --js", "unrecognized arguments: --js"),
        ("glider --tps 0", "'0' is not a rate from 0.1 up"),
        ("glider --tps 2^2000", "'2^2000' is not a rate"),
        ("search --soups 2^2000", "'2^2000' is not a count"),
        ("glider --cell-size 1/0", "'1/0' is not a size"),
    ],
)
def test_bad_usage_is_one_line_with_status_2(command, arguments, cause):
    status, out, err = command(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_command_wins_over_a_file_and_a_file_over_a_suggestion():
    Path("run").touch()
    Path("rnu").touch()
    assert parse_arguments(["run", "glider"]).execute is run.execute
    assert [parse_arguments([name]).patterns[0] for name in ("./run", "rnu", "glidr")] == [
        *("./run", "rnu", "glidr")
    ]


@pytest.mark.parametrize("name", [None, *COMMANDS])
def test_help_has_examples_that_parse(command, name):
    status, out, _ = command(*filter(None, [name, "--help"]))
    assert status == 0
    for example in COMMANDS.get(name, WINDOW).examples:
        assert example in out
        assert callable(parse_arguments(shlex.split(example)[1:]).execute)


def test_the_whole_parser_and_the_help_list_every_command(command):
    for text in (build_parser().format_help(), command("--help").out):
        assert all(each.summary in " ".join(text.split()) for each in COMMANDS.values())


def test_version(command):
    assert command("--version") == (0, f"wlgol {__version__}\n", "")


def test_rates_and_sizes():
    assert list(map(options.parse_tps, ["0.1", "1e9", "1,000", "2^10"])) == [0.1, 1e9, 1000, 1024]
    parser = argparse.ArgumentParser()
    options.add_view_arguments(parser)
    sizes = [parser.parse_args(["--cell-size", text]).cell_size for text in ("8", "1/8", ".5")]
    assert sizes == [8, Fraction(1, 8), Fraction(1, 2)]


def test_running_out_of_memory_is_a_line(command, monkeypatch):
    monkeypatch.setattr(options, "_load", lambda *arguments: bytes(2**60))
    assert command("run", "glider") == (1, "", "wlgol: out of memory\n")


@pytest.mark.parametrize("arguments", ["run glider", "convert random:999x999 -", "--help"])
def test_a_closed_pipe_is_quiet(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*WLGOL, *arguments.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_full_standard_output_is_a_line():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*WLGOL, "run", "glider"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"wlgol: No space left on device\n")


def test_commands_pipe_into_one_another():
    first = subprocess.run([*WLGOL, "run", "glider", "-g", "4", "-o", "-"], capture_output=True)
    command = [*WLGOL, "run", "-", "-g", "4", "--json"]
    second = subprocess.run(command, input=first.stdout, capture_output=True)
    assert second.stdout.startswith(b'{"generation": 8, "population": 5, "bbox": [2, 2, 3, 3]')


def test_long_work_shows_progress_on_a_terminal_and_stops_at_ctrl_c():
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    endless = [*WLGOL, "run", "random:512x512::1", "--rule", "Seeds:T512", "-g", "1e12"]
    with subprocess.Popen(
        endless,
        stdout=subprocess.PIPE,
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert select.select([screen], [], [], 60)[0]
            assert b"Running   0% |" in os.read(screen, 1000)
            process.send_signal(signal.SIGINT)
            assert (process.wait(30), process.stdout.read()) == (130, b"")
        finally:
            process.kill()
            os.close(screen)
            os.close(terminal)


def test_run_imports_nothing_heavy():
    script = "import sys, wlgol.cli as c; c.main(['run', 'glider', '-g1']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    loaded = set(done.stdout.split())
    assert "wlgol.cli.run" in loaded
    assert not loaded & {"numpy", "PIL", "pywayland", "tqdm", "wlgol.desktop", "wlgol.cli.render"}
