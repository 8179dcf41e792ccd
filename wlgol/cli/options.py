"""Arguments that several commands share."""

import argparse
import math
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from wlgol.cli.console import Printer, progress, report, warn
from wlgol.errors import LimitError, PatternError, WlgolError
from wlgol.life.counts import parse_generations

if TYPE_CHECKING:
    from fractions import Fraction

    from wlgol.formats.reading import Loaded

MIN_TPS = 0.1

_Value = TypeVar("_Value")


def add_pattern_arguments(
    parser: argparse.ArgumentParser, optional: bool = False, several: bool = False
) -> None:
    """Add PATTERN as `pattern`, or as the list `patterns`, and the options that go with it."""
    parser.add_argument(
        "patterns" if several else "pattern",
        metavar="PATTERN",
        nargs=("*" if optional else "+") if several else ("?" if optional else None),
        help="a file, archive.zip/member, - for standard input, a library name, an apgcode, "
        "random:WxH[:DENSITY[:SEED]] or soup:SEED[:SYMMETRY]",
    )
    parser.add_argument(
        "--rule",
        metavar="R",
        help="use this rule in place of the pattern's: B36/S23, HighLife, WireWorld, Life:T64",
    )
    parser.add_argument(
        "--rules",
        metavar="FOLDER",
        action="append",
        type=_folder,
        help="look for rule files here too",
    )
    parser.add_argument(
        "--keep-marks",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="open History and Super files as written, or else under the base rule",
    )
    parser.add_argument(
        "--engine",
        choices=("auto", "tiles", "flat", "hashlife", "streamlife"),
        default="auto",
        help="how to compute generations; all give the same cells (default: auto)",
    )
    parser.add_argument(
        "--threads", metavar="N", type=positive_integer, help="use at most this many threads"
    )
    parser.add_argument(
        "--max-memory",
        metavar="MB",
        type=positive_integer,
        help="memory for cells (default: a quarter of what is available, 4 GiB at most)",
    )


def add_generations_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-g",
        "--generations",
        metavar="N",
        type=generations,
        default=0,
        help="how many generations to advance: 1000, 1,000, 1e9 or 2^40 (default: 0)",
    )


def add_view_arguments(parser: argparse.ArgumentParser) -> None:
    """Add --cell-size and --theme. Each is None unless it is given."""
    from wlgol.view.theme import THEMES

    parser.add_argument(
        "--cell-size",
        metavar="PX",
        type=_cell_size,
        help="the side of a cell in pixels; 1/8 is eight cells to a pixel",
    )
    parser.add_argument("--theme", choices=tuple(THEMES), help="the colours to draw with")


def load_pattern(
    args: argparse.Namespace, name: str | None = None, report_seed: bool = True
) -> "Loaded":
    """Read one PATTERN, by default `args.pattern`, under the options, and print any warnings."""
    from wlgol.formats.reading import read

    return _load(args, partial(read, args.pattern if name is None else name), report_seed)


def _load(
    args: argparse.Namespace, read: Callable[..., "Loaded"], report_seed: bool = True
) -> "Loaded":
    with progress("Reading"):
        loaded = read(args.rule, keep_marks=args.keep_marks)
    if loaded.seeded_name and report_seed:
        report(f"this soup is {loaded.seeded_name}")
    warn(loaded.warnings)
    return loaded


def for_each_pattern(args: argparse.Namespace, work: Callable[["Loaded", Printer], None]) -> int:
    """Pass each pattern in each of `args.patterns` to `work`. Gives the command's status.

    A pattern that fails gets its line on standard error, and the rest go on.
    """
    from wlgol.formats.members import members
    from wlgol.formats.reading import check_rule

    status = 0

    @contextmanager
    def reporting(prefix: str = "") -> Iterator[None]:
        nonlocal status
        try:
            yield
        except WlgolError as error:
            report(f"{prefix}{error}")
            status = 1

    check_rule(args.rule)  # once, rather than as a failure of every pattern
    for name in args.patterns:
        with reporting():
            for member in members(name):
                out = Printer(member.name, several=len(args.patterns) > 1 or member.name != name)
                with reporting():  # an error in reading names the file itself
                    source = _load(args, member.read)
                    with reporting(f"{member.name}: " if out.several else ""):
                        work(source, out)
    return status


def argument_type(parse: Callable[[str], _Value]) -> Callable[[str], _Value]:
    """A `type` for argparse that shows the parser's own message, rather than "invalid value"."""

    def checked(text: str) -> _Value:
        try:
            return parse(text)
        except (ValueError, PatternError) as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return checked


generations = argument_type(parse_generations)


def positive_integer(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text) or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 999999999")
    return int(text)


def parse_tps(text: str) -> float:
    """Generations a second: a decimal, or any form that -g takes."""
    try:
        rate = float(text) if re.fullmatch("[-+.0-9eE]+", text) else float(parse_generations(text))
    except (ValueError, OverflowError, LimitError):
        rate = math.nan
    if not MIN_TPS <= rate < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a rate from {MIN_TPS} up, such as 1e9")
    return rate


def _folder(name: str) -> str:
    if not os.path.isdir(name):
        raise argparse.ArgumentTypeError(f"{name!r} is not a folder")
    return name


def _cell_size(text: str) -> "Fraction":
    from fractions import Fraction

    if re.fullmatch(r"[0-9]+/0*[1-9][0-9]*|[0-9]*\.?[0-9]+", text) and (size := Fraction(text)):
        return size
    raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 8 or 1/8")
