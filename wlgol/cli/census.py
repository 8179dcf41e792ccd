"""`wlgol census`: count the objects that a pattern leaves."""

import argparse
from collections import Counter
from functools import partial

from wlgol.analysis.census import by_count, take_census
from wlgol.analysis.history import advancer
from wlgol.analysis.names import name_of
from wlgol.cli import identify, options
from wlgol.life.pattern import Pattern


def configure(parser: argparse.ArgumentParser) -> None:
    identify.add_arguments(parser)


def execute(args: argparse.Namespace) -> int:
    return options.for_each_pattern(args, partial(_count, args))


def table_lines(counts: Counter[str]) -> list[str]:
    """A line for each kind of object: how many, its name and its apgcode."""
    rows = [(f"{count:,}", name_of(code) or "", code) for code, count in by_count(counts)]
    count_width = max((len(count) for count, _, _ in rows), default=0)
    name_width = max((len(name) for _, name, _ in rows), default=0)
    return [f"{count:>{count_width}}  {name:<{name_width}}  {code}" for count, name, code in rows]


def _count(args: argparse.Namespace, pattern: Pattern, out: options.Printer) -> None:
    with options.progress("Counting"):
        found = take_census(pattern, args.max_generations, advancer(args.engine, args.threads))
    if args.json:
        objects = [
            {"apgcode": code, "name": name_of(code), "count": count}
            for code, count in by_count(found.counts)
        ]
        out.json({"settles_at": found.settles_at, "objects": objects})
        return
    total = f"{len(found.objects):,} object{'' if len(found.objects) == 1 else 's'}"
    when = "not settled" if found.settles_at is None else f"from generation {found.settles_at:,}"
    out.text("\n".join([f"{total}, {when}", *table_lines(found.counts)]))
