"""`wlgol convert`: save patterns in another format. `run -o` saves in the same way."""

import argparse
import os
import re
import sys

from wlgol.cli import console, options
from wlgol.cli.console import STANDARD_OUTPUT
from wlgol.errors import PatternError
from wlgol.formats.reading import STANDARD_INPUT, Loaded
from wlgol.formats.writing import check_copy, check_destination, check_save, stream, write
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
        raise console.UsageError("expected PATTERN FILE, or PATTERN... FOLDER/ --to FORMAT")
    check_place(args.output)
    printed = args.output == STANDARD_OUTPUT  # a soup's seed then shows in its comments
    source = options.load_pattern(args, args.patterns[0], report_seed=not printed)
    check_losses(source, args.patterns[0], args.output)
    if not printed and args.rule is None and args.keep_marks:
        check_copy(source, args.output)
    write_output(source.pattern, args.output)
    return 0


def check_place(output: str) -> None:
    """Refuse an output that cannot be written, before anything is read."""
    if output != STANDARD_OUTPUT:
        check_destination(output)
    elif sys.stdout is None:
        raise PatternError("standard output is closed")


def check_losses(source: Loaded, name: str, output: str, generations: int = 0) -> None:
    """Refuse an output that would lose part of the PATTERN `name`, after `generations`."""
    if name == STANDARD_INPUT:  # the shell may have opened it on the output itself
        source = source._replace(path="/dev/stdin")
    if output != STANDARD_OUTPUT:
        check_save(source.pattern, output, generations=generations, source=source)


def write_output(pattern: Pattern, output: str) -> None:
    if output == STANDARD_OUTPUT:
        stream(pattern, sys.stdout.buffer.write)
        return
    with console.progress("Writing"):
        warnings = write(pattern, output)
    console.warn(warnings)


def _convert_into_folder(args: argparse.Namespace) -> int:
    # No result may replace another pattern, whether one that was given or one just saved.
    owners = {os.path.realpath(name): name for name in args.patterns if os.path.isfile(name)}

    def save(source: Loaded, out: console.Printer) -> None:
        target = os.path.join(args.output, f"{_stem(out.name)}.{args.to}")
        owner = owners.setdefault(os.path.realpath(target), out.name)
        if owner != out.name:
            raise PatternError(f"not saved, because {target} already holds {owner}")
        check_losses(source, out.name, target)
        write_output(source.pattern, target)

    os.makedirs(args.output, exist_ok=True)
    return options.for_each_pattern(args, save)


def _stem(name: str) -> str:
    """A file's name without its extension, for any PATTERN."""
    if name == STANDARD_INPUT:
        return "stdin"
    file, _, number = name.rpartition("/")  # as in the name of one of several patterns in a file
    if number.isdecimal() and (file == STANDARD_INPUT or os.path.isfile(file)):
        return f"{_stem(file)}-{number}"
    stem = re.sub(r"(?i)(?<=.)(?:\.[a-z]+)?(?:\.gz)?$", "", os.path.basename(name), count=1)
    return stem if os.path.exists(name) else stem.replace(":", "-")
