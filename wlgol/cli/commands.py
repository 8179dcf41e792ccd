"""The table of commands, and the parsers made from it.

A command is the module of its name in this package, with `configure(parser)` and
`execute(args) -> int`. Only the one that is asked for is imported.
"""

import argparse
import importlib
import os
import re
from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn

from wlgol import __version__
from wlgol.cli.console import UsageError


class Command(NamedTuple):
    summary: str
    examples: tuple[str, ...]


WINDOW = Command(
    "Play Conway's Game of Life in a Wayland window",
    (
        "wlgol",
        "wlgol gosper-gun --run",
        "wlgol random:256x256 --rule 'Day & Night' --run --tps 60",
        "wlgol run r-pentomino -g 1103",
    ),
)

COMMANDS = {
    "run": Command(
        "Advance a pattern, then describe or save it",
        (
            "wlgol run r-pentomino -g 1103",
            "wlgol run gosper-gun -g 2^40 --json",
            "wlgol run acorn -g 5,000 --every 1,000",
            "wlgol run random:64x64:0.3:7 --rule B36/S23:T64 -g 1,000 -o ash.rle",
        ),
    ),
    "convert": Command(
        "Save a pattern in another format",
        (
            "wlgol convert gosper-gun gun.cells",
            "wlgol convert gun.cells gun.mc.gz",
            "wlgol convert xq4_153 -",
            "wlgol convert glider lwss . --to mc",
        ),
    ),
    "identify": Command(
        "Find a pattern's kind, period, speed and apgcode",
        ("wlgol identify lwss --details", "wlgol identify gosper-gun acorn --json"),
    ),
    "census": Command(
        "Count the objects that a pattern leaves",
        ("wlgol census r-pentomino", "wlgol census soup:k_abc17 --json"),
    ),
    "search": Command(
        "Count the objects in many random soups",
        (
            "wlgol search --soups 10,000",
            "wlgol search --rule B36/S23 --symmetry D8_1 --soups 1e7 -o highlife.json",
            "wlgol search --soups 1e9 --scheduler tcp://localhost:8786 -o life.json",
        ),
    ),
    "render": Command(
        "Draw a pattern as a picture or an animation",
        (
            "wlgol render pulsar -o pulsar.png --cell-size 16",
            "wlgol render gosper-gun -o gun.gif --frames 30",
        ),
    ),
    "wallpaper": Command(
        "Run Life as the desktop's background",
        ("wlgol wallpaper", "wlgol wallpaper gosper-gun --tps 10 --cell-size 6"),
    ),
    "library": Command(
        "List the patterns that come with wlgol",
        ("wlgol library", "wlgol library --json"),
    ),
    "desktop": Command(
        "Add wlgol to the desktop's menus, or take it out",
        ("wlgol desktop install", "wlgol desktop uninstall"),
    ),
}


class _HelpFormatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, width=80)  # measuring the terminal would slow every start


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(formatter_class=_HelpFormatter, **options)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see '{self.prog} --help')")


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    """The arguments, with the command's function as `execute`."""
    if argv and argv[0] in COMMANDS:
        parser = _Parser(prog=f"wlgol {argv[0]}")
        _configure(parser, argv[0], COMMANDS[argv[0]])
        argv = _with_boxes_joined(argv[1:])
        args, extra = parser.parse_known_args(argv)
    else:
        if argv:
            _refuse_mistyped_command(argv[0])
        parser = _Parser(prog="wlgol")
        _configure_window(parser)
        args, extra = parser.parse_known_args(argv)
        if (extra or len(args.patterns) > 1) and args.patterns and args.patterns[0] in COMMANDS:
            raise UsageError(f"the command goes first: wlgol {args.patterns[0]} ...")
    # Only options between patterns need the slower parser.
    return parser.parse_intermixed_args(argv) if extra else args


def _with_boxes_joined(argv: Sequence[str]) -> list[str]:
    """argparse takes the value in `--box -10,-10,40,30` for an option, unless = joins the two."""
    words: list[str] = []
    for word in argv:
        if words[-1:] == ["--box"] and re.match("-[0-9]", word):
            words[-1] += f"={word}"
        else:
            words.append(word)
    return words


def build_parser() -> argparse.ArgumentParser:
    """One parser that describes the window and every command, for making shell completions."""
    parser = _Parser(prog="wlgol")
    subparsers = parser.add_subparsers(metavar="COMMAND")
    for name, command in COMMANDS.items():
        _configure(subparsers.add_parser(name, help=command.summary), name, command)
    _configure_window(parser)
    return parser


def _configure(parser: argparse.ArgumentParser, name: str, command: Command) -> None:
    parser.allow_abbrev = False  # or each new option could break somebody's script
    parser.description = f"{command.summary}."
    parser.epilog = "\n  ".join(("examples:", *command.examples))
    module = importlib.import_module(f"wlgol.cli.{name}")
    module.configure(parser)
    parser.set_defaults(execute=module.execute)


def _configure_window(parser: argparse.ArgumentParser) -> None:
    _configure(parser, "window", WINDOW)
    parser.add_argument("--version", action="version", version=f"wlgol {__version__}")
    parser.usage = "wlgol [PATTERN ...] [options]\n       wlgol COMMAND ..."
    listing = "".join(f"\n  {name:<11}{command.summary}" for name, command in COMMANDS.items())
    parser.epilog = f"commands (each has its own --help):{listing}\n\n{parser.epilog}"


def _refuse_mistyped_command(word: str) -> None:
    if not word.isalpha() or os.path.exists(word):
        return
    from wlgol.formats import library

    if word.lower() in library.names():
        return
    import difflib

    close = difflib.get_close_matches(word.lower(), [*COMMANDS, "help", *library.names()], n=1)
    if close == ["help"]:
        raise UsageError(f"no command '{word}'; did you mean '--help'?")
    if close and close[0] in COMMANDS:
        raise UsageError(f"no command '{word}'; did you mean '{close[0]}'?")
