"""`wlgol identify`: find a pattern's kind, period, speed and apgcode."""

import argparse
import dataclasses
from functools import partial

from wlgol.analysis.identification import identify
from wlgol.analysis.outcome import DEFAULT_GENERATIONS
from wlgol.cli import console, options
from wlgol.formats.reading import Loaded

_DETAILS = ("name", "growth", "mod", "heat", "min_rule", "max_rule")


def configure(parser: argparse.ArgumentParser) -> None:
    add_arguments(parser)
    parser.add_argument(
        "--details",
        action="store_true",
        help="add the name, the kind of growth, the mod, the heat and the range of rules",
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments that `census` has too."""
    options.add_pattern_arguments(parser, several=True)
    parser.add_argument(
        "--max-generations",
        metavar="N",
        type=options.generations,
        default=DEFAULT_GENERATIONS,
        help=f"how far to look ahead (default: {DEFAULT_GENERATIONS:,})",
    )
    parser.add_argument("--json", action="store_true", help="print a JSON object for each pattern")


def execute(args: argparse.Namespace) -> int:
    return options.for_each_pattern(args, partial(_describe, args))


def _describe(args: argparse.Namespace, source: Loaded, out: console.Printer) -> None:
    pattern = source.pattern
    with console.progress("Identifying"):
        found = identify(pattern, args.max_generations, engine=args.engine, threads=args.threads)
    fields = dataclasses.asdict(found)
    details = {name: fields.pop(name) for name in _DETAILS}
    if not args.details:
        details.clear()
    if args.json:
        for name in "searched", "limit":
            if fields[name] is None:
                del fields[name]
        out.json(fields | details)
        return
    if details.get("heat"):
        details["heat"] = f"{found.heat:.2f}".rstrip("0").rstrip(".")
    facts = {
        "displacement": found.displacement if found.speed else None,
        "apgcode": found.apgcode,
        "searched": None if found.kind == "unknown" else found.searched,  # or the summary has it
    }
    lines = [f"{name} {value}" for name, value in (facts | details).items() if value]
    out.text("\n".join([str(found), *lines]))
