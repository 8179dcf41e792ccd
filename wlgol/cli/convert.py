"""`wlgol convert`: save patterns in another format."""

import argparse
import os
import re
from typing import TYPE_CHECKING

from wlgol.cli import options
from wlgol.cli.output import STANDARD_OUTPUT, check_output, write_output
from wlgol.errors import PatternError

if TYPE_CHECKING:
    from wlgol.life.pattern import Pattern


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_pattern_arguments(parser, several=True)
    parser.add_argument(
        "output",
        metavar="FILE",
        help="a name that ends in .rle, .cells, .lif or .mc, with .gz to zip it; - prints RLE; "
        "with --to, a folder",
    )
    parser.add_argument(
        "--to",
        choices=("rle", "cells", "lif", "mc"),
        help="save each pattern in this format, under its own name, in the folder",
    )


def execute(args: argparse.Namespace) -> int:
    is_folder = args.output.endswith("/") or os.path.isdir(args.output)
    if args.to is not None and is_folder:
        return _convert_into_folder(args)
    if args.to is not None or len(args.patterns) > 1:
        raise options.UsageError("expected PATTERN FILE, or PATTERN... FOLDER/ --to FORMAT")
    check_output(args.output)
    printed = args.output == STANDARD_OUTPUT  # a soup's seed then shows in its comments
    loaded = options.load_pattern(args, args.patterns[0], report_seed=not printed)
    write_output(loaded.pattern, args.output)
    return 0


def _convert_into_folder(args: argparse.Namespace) -> int:
    # No result may replace another pattern, whether one that was given or one just saved.
    owners = {os.path.realpath(name): name for name in args.patterns if os.path.isfile(name)}

    def save(pattern: "Pattern", out: options.Printer) -> None:
        target = os.path.join(args.output, f"{_stem(out.name)}.{args.to}")
        owner = owners.setdefault(os.path.realpath(target), out.name)
        if owner != out.name:
            raise PatternError(f"not saved, because {target} already holds {owner}")
        write_output(pattern, target)

    os.makedirs(args.output, exist_ok=True)
    return options.for_each_pattern(args, save)


def _stem(name: str) -> str:
    """A file's name without its extension, for any PATTERN."""
    if name == "-":
        return "stdin"
    stem = re.sub(r"(?i)(?<=.)(?:\.[a-z]+)?(?:\.gz)?$", "", os.path.basename(name), count=1)
    return stem if os.path.exists(name) else stem.replace(":", "-")
