"""`wlgol census`: count the objects that a pattern leaves."""

import argparse
from collections import Counter
from collections.abc import Mapping
from functools import partial

from wlgol.analysis.apgcode import name_of
from wlgol.analysis.census import by_count, census, general_census
from wlgol.analysis.trajectory import Advancer
from wlgol.cli import console, identify, options
from wlgol.formats.reading import Loaded
from wlgol.formats.text import counted

_CODE_WIDTH = 20  # a few codes are far longer, and push their notes along


def configure(parser: argparse.ArgumentParser) -> None:
    identify.add_arguments(parser)


def execute(args: argparse.Namespace) -> int:
    return options.for_each_pattern(args, partial(_count, args))


def table_lines(counts: Counter[str], notes: Mapping[str, str] | None = None) -> list[str]:
    """A line for each kind of object: how many, its name, its apgcode and any note."""
    names = {code: name_of(code) or "" for code in counts}
    count_width = len(f"{max(counts.values(), default=0):,}")
    name_width = max(map(len, names.values()), default=0)
    return [
        f"{count:>{count_width},}  {names[code]:<{name_width}}  "
        + (f"{code:<{_CODE_WIDTH}}  {notes[code]}" if notes else code)
        for code, count in by_count(counts).items()
    ]


def _count(args: argparse.Namespace, source: Loaded, out: console.Printer) -> None:
    pattern = source.pattern
    with console.progress("Counting"):
        if args.engine == "auto" and args.threads is None:
            found = census(pattern, args.max_generations)
        else:
            advance = Advancer(args.engine, args.threads)
            found = general_census(pattern, args.max_generations, advance)
        settles_at = found.settles_at
    if args.json:
        objects = [
            {"apgcode": code, "name": name_of(code), "count": count}
            for code, count in by_count(found.counts).items()
        ]
        out.json({"settles_at": settles_at, "objects": objects})
        return
    total = counted(found.counts.total(), "object")
    when = "not settled" if settles_at is None else f"from generation {settles_at:,}"
    out.text("\n".join([f"{total}, {when}", *table_lines(found.counts)]))
