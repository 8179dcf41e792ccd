"""`wlgol convert`: save a pattern in another format."""

import argparse

from wlgol.cli import options
from wlgol.cli.output import check_output, write_output


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_pattern_arguments(parser)
    parser.add_argument(
        "output",
        metavar="FILE",
        help="a name that ends in .rle, .cells, .lif or .mc, with .gz to zip it; - prints RLE",
    )


def execute(args: argparse.Namespace) -> int:
    check_output(args.output)
    write_output(options.load_pattern(args).pattern, args.output)
    return 0
