"""`wlgol library`: list the patterns that come with wlgol."""

import argparse
import json

from wlgol.formats import library


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print a JSON array of objects")


def execute(args: argparse.Namespace) -> int:
    if args.json:
        print(json.dumps([entry._asdict() for entry in library.entries()]))
        return 0
    name_width = max(map(len, library.names()))
    kind_width = max(len(entry.kind) for entry in library.entries())
    for entry in library.entries():
        print(f"{entry.name:{name_width}}  {entry.kind:{kind_width}}  {entry.description}")
    return 0
