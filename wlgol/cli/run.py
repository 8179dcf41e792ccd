"""`wlgol run`: advance patterns, then describe or save them."""

import argparse
from collections.abc import Callable
from typing import Any

from wlgol.cli import console, options
from wlgol.cli.console import STANDARD_OUTPUT, Printer
from wlgol.formats.reading import Loaded
from wlgol.formats.text import printable
from wlgol.life.pattern import Pattern, advance_with, live_cells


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
    if args.every == 0:
        raise console.UsageError("--every takes a number from 1 up")
    if args.output == STANDARD_OUTPUT and (args.json or args.every):
        other = "--json" if args.json else "--every"
        raise console.UsageError(f"{other} and '-o -' cannot share standard output")
    if args.output is None:
        return options.for_each_pattern(args, _Run(args).run)
    from wlgol.cli.convert import check_losses, check_place, write_output  # slow to import

    name, *others = args.patterns
    if others:
        raise console.UsageError("-o saves one pattern, but several were given")
    check_place(args.output)
    source, out = options.load_pattern(args, name), Printer(name, several=False)
    check_losses(source, name, args.output, args.generations)
    _Run(args).run(source, out, save=lambda result: write_output(result, args.output))
    return 0


class _Run:
    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._columns: list[str] = []  # of the table that --every is printing

    def run(
        self, source: Loaded, out: Printer, save: Callable[[Pattern], None] | None = None
    ) -> None:
        args, pattern = self._args, source.pattern
        end = pattern.generation + args.generations
        if args.every:
            pattern = self._print_steps(pattern, end, out)
        if left := end - pattern.generation:
            with console.progress("Running"):
                pattern = pattern.advance(left, engine=args.engine, threads=args.threads)
        try:
            if save is not None:
                save(pattern)
        finally:  # a result that cannot be saved is still described
            if not args.every and args.output != STANDARD_OUTPUT:
                self._print(pattern, out)

    def _print_steps(self, pattern: Pattern, end: int, out: Printer) -> Pattern:
        """Prints the start, each --every generations and the end. Gives the last one reached."""
        from wlgol.life.engines.runner import Runner

        runner = Runner(self._args.engine, self._args.threads)
        try:
            self._print(pattern, out)
            while left := end - pattern.generation:
                pattern = advance_with(runner, pattern, min(self._args.every, left))
                self._print(pattern, out)
        except BrokenPipeError:
            if self._args.output is None:  # otherwise the file is wanted, if the lines are not
                raise
        return pattern

    def _print(self, pattern: Pattern, out: Printer) -> None:
        summary = _summary(pattern)
        if self._args.json:
            out.json(summary)
        elif self._args.every:
            self._print_row(summary, out)
        else:
            box = summary["bbox"]
            summary["bbox"] = f"{box[2]:,} x {box[3]:,} at ({box[0]}, {box[1]})" if box else "none"
            for name, value in summary.items():
                out.text(f"{name:<12}{value:,}" if isinstance(value, int) else f"{name:<12}{value}")

    def _print_row(self, summary: dict[str, Any], out: Printer) -> None:
        row = {"pattern": printable(out.name)} if out.several else {}
        row |= {name: summary[name] for name in ("generation", "population")}
        row |= zip(("left", "top", "width", "height"), summary["bbox"] or ("",) * 4, strict=True)
        row |= {name: summary[name] for name in ("rule", "alive") if name in summary}
        if list(row) != self._columns:
            self._columns = list(row)
            print(*row, sep="\t")
        print("\t".join(map(str, row.values())))


def _summary(pattern: Pattern) -> dict[str, Any]:
    summary: dict[str, Any] = {"generation": pattern.generation, "population": pattern.population}
    if pattern.rule.has_marks:
        summary["alive"] = live_cells(pattern).population
    return summary | {"bbox": pattern.bbox, "rule": str(pattern.rule)}
