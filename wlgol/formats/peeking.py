"""What a file says of itself, read from its start alone, for listing many files quickly."""

import os
from typing import NamedTuple

from wlgol import watch
from wlgol.errors import WlgolError
from wlgol.formats import streams
from wlgol.formats.archive import Archive
from wlgol.formats.atomic import StrPath
from wlgol.formats.comments import Credits, credits_of
from wlgol.formats.parsing import read_header
from wlgol.formats.source import locating_errors
from wlgol.formats.text import decoded, printable
from wlgol.formats.unwrapping import unwrap
from wlgol.formats.viewer_script import without_scripts
from wlgol.life.rule import LIFE

_PEEK_BYTES = 1 << 17


class Summary(NamedTuple):
    path: str  # what `read` takes: the file, or `archive.zip/member`
    size: int  # in bytes, as the file or member is stored before any gunzip
    credits: Credits = Credits()
    rule: str = ""  # as the file spells it, and not looked up
    error: str | None = None  # why it cannot be opened, if its start shows that


def peek(path: StrPath) -> list[Summary]:
    """One summary for a file, or one for each pattern of a zip. Failures go into `error`."""
    name = os.fsdecode(path)
    try:
        with locating_errors(name), open(name, "rb") as file:
            start = file.read(_PEEK_BYTES)
            if not streams.is_zip(start):
                return [_summary(name, os.fstat(file.fileno()).st_size, start)]
            file.seek(0)
            archive = Archive(streams.read_all(file), name)
            members = archive.patterns() or [archive.choose(None)]
    except WlgolError as error:
        return [_failure(name, error)]
    return [_peek_member(archive, member, f"{name}/{member}") for member in members]


def _peek_member(archive: Archive, member: str, name: str) -> Summary:
    watch.checkpoint()
    try:
        return _summary(name, archive.size_of(member), archive.read(member, _PEEK_BYTES))
    except WlgolError as error:
        return _failure(name, error)


def _summary(name: str, size: int, start: bytes) -> Summary:
    try:
        source = read_header(
            unwrap(decoded(streams.gunzipped(start, _PEEK_BYTES // 2)), name), name
        )
    except WlgolError as error:
        return _failure(name, error)
    return Summary(
        name,
        size,
        credits_of(without_scripts(source.comments)),
        printable(source.rule_text or str(LIFE)),
    )


def _failure(name: str, error: WlgolError) -> Summary:
    return Summary(name, 0, error=printable(error.cause or str(error)))
