"""The patterns that a name stands for: one, the members of a zip, or each in a file, post or pipe.

They come one at a time and unread, so memory stays flat, a bad one stops no other, and worker
processes can share the reading.
"""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO, NamedTuple

from wlgol.errors import WlgolError
from wlgol.formats import streams
from wlgol.formats.atomic import StrPath
from wlgol.formats.parsing import Loaded, Origin, parse_member, parse_text, unzipped
from wlgol.formats.reading import STANDARD_INPUT, is_file, opened, read
from wlgol.formats.source import locating_errors
from wlgol.formats.splitting import split
from wlgol.life.rule import Rule


class Member(NamedTuple):
    """One pattern that is yet to be read. It can be pickled."""

    name: str  # a PATTERN, such as `a.zip/b.rle`, `many.rle/17` or `-/17`
    reader: Callable[..., Loaded]
    line: int = 1  # on which it starts
    is_from_pipe: bool = False

    def read(self, rule: Rule | str | None = None, *, keep_marks: bool = True) -> Loaded:
        """As `reading.read` does. An error gives the line in the whole file."""
        return self.reader(rule, keep_marks=keep_marks)

    def reference(self, rule: Rule | str | None = None) -> str:
        """A PATTERN that opens it again. A pipe cannot be read twice, so that one spells it out."""
        if self.is_from_pipe:
            from wlgol.formats.writing import name_of

            with suppress(WlgolError):
                return name_of(self.read(rule).pattern)
        return self.name


def members(source: StrPath) -> Iterator[Member]:
    """Each pattern of a PATTERN. Raises `PatternError` only if a file itself cannot be read."""
    name = os.fsdecode(source)
    if not (is_file(name) or name == STANDARD_INPUT):
        yield Member(name, partial(read, source))
        return
    with opened(name) as (file, origin):
        is_pipe = not os.path.isfile(name) or name.startswith("/dev/")
        yield from members_in(file, name, origin, is_pipe)


def members_in(file: IO[bytes], name: str, origin: Origin, is_pipe: bool) -> Iterator[Member]:
    with locating_errors(origin.name):
        if streams.is_zip(streams.first_bytes(file)):
            yield from _in_zip(file, name, origin)
            return
        for number, (text, place) in enumerate(split(file, origin), 1):
            member = f"{name}/{number}" if place.is_one_of_several else name
            yield Member(member, partial(parse_text, text, place), place.first_line, is_pipe)


def _in_zip(file: IO[bytes], name: str, origin: Origin) -> Iterator[Member]:
    from wlgol.formats.archive import Archive

    archive = Archive(streams.read_all(file), origin.name)
    inside = archive.patterns() or [archive.choose(None)]
    for member in inside:
        number = 0
        with suppress(WlgolError):  # a member that cannot be unpacked says so when it is read
            whole, place = unzipped(archive, member, origin.folder)
            for text, part in split(io.BytesIO(whole), place):
                if part.is_one_of_several:
                    number += 1
                    numbered, reader = f"{name}/{member}/{number}", partial(parse_text, text, part)
                    yield Member(numbered, reader, part.first_line, not origin.path)
        if not number:
            label = f"{name}/{member}" if len(inside) > 1 else name
            reader = partial(parse_member, archive, member, origin.folder)
            yield Member(label, reader, 1, not origin.path)
