"""`wlgol run`: advance patterns, then describe or save them."""

import argparse
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from wlgol.cli import options
from wlgol.cli.output import STANDARD_OUTPUT, check_output, write_output
from wlgol.formats.text import printable

if TYPE_CHECKING:
    from wlgol.life.pattern import Pattern

_COLUMNS = "generation\tpopulation\tleft\ttop\twidth\theight\trule"


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_generations_argument(parser)
    parser.add_argument(
        "--every",
        metavar="N",
        type=options.generations,
        help="print the summary at the start and after each N generations, a line each",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="save the result as .rle, .cells, .lif or .mc, with .gz to zip it; "
        "- prints RLE in place of the summary",
    )
    parser.add_argument("--json", action="store_true", help="print each summary as a JSON object")
    options.add_pattern_arguments(parser, several=True)


def execute(args: argparse.Namespace) -> int:
    several = len(args.patterns) > 1
    if args.every == 0:
        raise options.UsageError("--every takes a number from 1 up")
    if args.output == STANDARD_OUTPUT and (args.json or args.every):
        other = "--json" if args.json else "--every"
        raise options.UsageError(f"{other} and '-o -' cannot share standard output")
    if args.output is not None:
        if several:
            raise options.UsageError("-o saves one pattern, but several were given")
        check_output(args.output)
    if args.every and several and not args.json:
        print(f"pattern\t{_COLUMNS}")
    return options.for_each_pattern(args, partial(_run_in_steps if args.every else _run, args))


def _run(args: argparse.Namespace, pattern: "Pattern", out: options.Printer) -> None:
    if args.generations:
        with options.progress("Running"):
            pattern = pattern.advance(args.generations, engine=args.engine, threads=args.threads)
    if args.output is not None:
        write_output(pattern, args.output)
    if args.json:
        out.json(_fields(pattern))
    elif args.output != STANDARD_OUTPUT:
        box = pattern.bbox
        extent = "none" if box is None else f"{box[2]:,} x {box[3]:,} at ({box[0]}, {box[1]})"
        out.text(
            f"generation  {pattern.generation:,}\npopulation  {pattern.population:,}\n"
            f"bbox        {extent}\nrule        {pattern.rule}"
        )


def _run_in_steps(args: argparse.Namespace, start: "Pattern", out: options.Printer) -> None:
    prefix = f"{printable(out.name)}\t" if out.several else ""
    if not (args.json or out.several):
        print(_COLUMNS)
    for pattern in _steps(args, start):
        if args.json:
            out.json(_fields(pattern))
        else:
            box = "\t".join(map(str, pattern.bbox or ("",) * 4))
            print(f"{prefix}{pattern.generation}\t{pattern.population}\t{box}\t{pattern.rule}")
    if args.output is not None:
        write_output(pattern, args.output)


def _steps(args: argparse.Namespace, pattern: "Pattern") -> Iterator["Pattern"]:
    """The pattern at the start, after each --every generations, and at the end."""
    from wlgol.life.engines.runner import Runner
    from wlgol.life.pattern import advance_with

    runner = Runner(args.engine, args.threads)
    yield pattern
    for done in range(0, args.generations, args.every):
        count = min(args.every, args.generations - done)
        pattern = advance_with(runner, pattern, count)
        yield pattern


def _fields(pattern: "Pattern") -> dict[str, object]:
    return {
        "generation": pattern.generation,
        "population": pattern.population,
        "bbox": pattern.bbox,
        "rule": str(pattern.rule),
    }
