"""`wlgol run`: advance a pattern, then describe or save it."""

import argparse

from wlgol.cli import options
from wlgol.cli.output import STANDARD_OUTPUT, check_output, write_output


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_generations_argument(parser)
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="save the result as .rle, .cells, .lif or .mc, with .gz to zip it; "
        "- prints RLE in place of the summary",
    )
    parser.add_argument("--json", action="store_true", help="print the summary as one JSON object")
    options.add_pattern_arguments(parser)


def execute(args: argparse.Namespace) -> int:
    if args.output == STANDARD_OUTPUT and args.json:
        raise options.UsageError("--json and '-o -' cannot share standard output")
    if args.output is not None:
        check_output(args.output)
    pattern = options.load_pattern(args).pattern
    if args.generations:
        with options.progress("Running"):
            pattern = pattern.advance(args.generations, engine=args.engine, threads=args.threads)
    if args.output is not None:
        write_output(pattern, args.output)

    generation, population, box = pattern.generation, pattern.population, pattern.bbox
    if args.json:
        import json

        facts = {"generation": generation, "population": population, "bbox": box}
        print(json.dumps(facts | {"rule": str(pattern.rule)}))
    elif args.output != STANDARD_OUTPUT:
        extent = "none" if box is None else f"{box[2]:,} x {box[3]:,} at ({box[0]}, {box[1]})"
        print(f"generation  {generation:,}\npopulation  {population:,}")
        print(f"bbox        {extent}\nrule        {pattern.rule}")
    return 0
