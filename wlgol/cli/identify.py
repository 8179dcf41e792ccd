"""wlgol identify: find a pattern's kind, period, speed and apgcode."""

import argparse
import dataclasses
import json

from wlgol.analysis import DEFAULT_GENERATIONS, identify
from wlgol.cli import options


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_pattern_arguments(parser)
    parser.add_argument(
        "--max-generations",
        metavar="N",
        type=options.generations,
        default=DEFAULT_GENERATIONS,
        help=f"how far to look ahead (default: {DEFAULT_GENERATIONS:,})",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def execute(args: argparse.Namespace) -> int:
    pattern = options.load_pattern(args).pattern
    with options.progress("Identifying"):
        found = identify(pattern, args.max_generations, engine=args.engine, threads=args.threads)
    if args.json:
        fields = dataclasses.asdict(found)
        if found.searched is None:
            del fields["searched"]
        print(json.dumps(fields))
        return 0
    print(found)
    if found.speed:
        print("displacement", found.displacement)
    if found.apgcode:
        print("apgcode", found.apgcode)
    return 0
