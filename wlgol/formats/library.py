"""The classic patterns that come with wlgol. They are listed in library.json."""

import json
import os
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from wlgol.errors import PatternError
from wlgol.formats.parsing import parse
from wlgol.life.pattern import Pattern


class Entry(NamedTuple):
    name: str
    title: str
    kind: str
    description: str
    rule: str
    rle: str  # the body alone, with no header


@cache
def entries() -> Sequence[Entry]:
    with open(os.path.join(os.path.dirname(__file__), "library.json"), "rb") as file:
        return tuple(Entry(**fields) for fields in json.load(file))


def names() -> list[str]:
    return [entry.name for entry in entries()]


def library() -> list[str]:
    """The names of the patterns that come with wlgol, each of which `load` takes."""
    return names()


def text_of(name: str) -> str:
    """A pattern as an RLE file, with its title and description as comments."""
    for entry in entries():
        if entry.name == name:
            return f"#N {entry.title}\n#C {entry.description}\n#r {entry.rule}\n{entry.rle}\n"
    raise PatternError(f"the library has no pattern {name!r}")


def load(name: str) -> Pattern:
    return parse(text_of(name), name).pattern
