"""Turns the bytes of a file into a Pattern, in three stages.

1. `text.decoded` evens out line breaks and spaces.
2. `unwrapping.unwrap` finds the text of one pattern, its format and any rule files.
3. That format's module reads it strictly: first the header, and then the cells.

Each stage says what it left out, so that no caller replaces a file that was not read whole.
"""

import re
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast

from wlgol import watch
from wlgol.errors import WlgolError
from wlgol.formats import streams
from wlgol.formats.comments import rule_comment
from wlgol.formats.rule_resolver import RuleFiles, pattern_of, settle_rule
from wlgol.formats.source import Source, locating_errors
from wlgol.formats.text import decoded
from wlgol.formats.unwrapping import OTHER_PATTERNS, Unwrapped, unwrap
from wlgol.life.dynamics import Planes
from wlgol.life.pattern import Pattern, assemble, may_have_script
from wlgol.life.rule import LIFE, Rule, find_rule
from wlgol.life.rule_places import RuleSource
from wlgol.trees.geometry import Box

if TYPE_CHECKING:
    from wlgol.formats.archive import Archive

_LONGEST_PLAIN = 1 << 12
_PLAIN_RLE = re.compile(
    rb"\n*+(?:#CXRLE Pos=(-?[0-9]{1,9}),(-?[0-9]{1,9})\n)?"
    rb"(?:x = ([1-9][0-9]{0,8}), y = ([1-9][0-9]{0,8})(?:, rule = (B[-0-9a-z]*/S[-0-9a-z]*))?\n)?"
    rb"[0-9b$]*+o[0-9bo$]*+(?:\n[0-9bo$\n]*+)?!\n*+"
)


class Loaded(NamedTuple):
    pattern: Pattern
    format: str  # rle, plaintext, life105, life106, macrocell, mcell, apgcode, random or soup
    warnings: tuple[str, ...]
    omitted: tuple[str, ...]  # what the file holds and the pattern does not, in words
    path: str | None = None  # the file, if it could be saved over: not a zip
    box: Box | None = None  # that an RLE's header declares, margins included
    seeded_name: str | None = None  # of a `random:` soup whose seed was made up

    @property
    def lossy(self) -> bool:
        return bool(self.omitted)


class Origin(NamedTuple):
    """Where the text of a pattern comes from."""

    name: str  # for messages
    path: str | None = None
    folder: str | None = None  # to look for rule files in
    rules: RuleSource | None = None  # those in its zip, or with other patterns of its file
    first_line: int = 1
    is_one_of_several: bool = False


class _Reader(Protocol):
    def read_header(self, source: Source) -> None: ...
    def read_cells(self, source: Source) -> Planes: ...


@cache
def _reader_for(kind: str) -> _Reader:
    """The format's module, which is imported only now to keep start-up quick."""
    module = "lif" if kind in ("life105", "life106") else kind
    return cast(_Reader, import_module(f"wlgol.formats.{module}"))


def parse(
    data: str | bytes,
    name: str,
    rule: Rule | str | None = None,
    default: Rule = LIFE,
    *,
    keep_marks: bool = True,
    folder: str | None = None,
) -> Loaded:
    """Read the text or bytes of a file, which the messages call `name`.

    `rule` replaces the text's own, and `default` serves if there is neither. `folder` is where the
    file lies, to look for rule files in.
    """
    if isinstance(data, str):
        data = data.encode("utf-8", "replace")
    elif not isinstance(data, bytes):
        data = memoryview(data).tobytes()
    text, origin = unpacked(data, Origin(name, folder=folder))
    return parse_text(text, origin, rule, default, keep_marks=keep_marks)


def unpacked(data: bytes, origin: Origin, member: str | None = None) -> tuple[bytes, Origin]:
    """The decoded text of a file that may be gzipped, or of a pattern in a zip."""
    if streams.is_zip(data):
        from wlgol.formats.archive import Archive

        with locating_errors(origin.name):
            archive = Archive(data, origin.name)
            member = archive.choose(member)
        return unzipped(archive, member, origin.folder)
    with locating_errors(origin.name):
        return decoded(streams.gunzipped(data)), origin


def parse_member(
    archive: "Archive",
    member: str,
    folder: str | None,
    rule: Rule | str | None,
    default: Rule = LIFE,
    *,
    keep_marks: bool = True,
) -> Loaded:
    return parse_text(*unzipped(archive, member, folder), rule, default, keep_marks=keep_marks)


def unzipped(archive: "Archive", member: str, folder: str | None) -> tuple[bytes, Origin]:
    origin = Origin(f"{archive.name}/{member}", None, folder, partial(archive.rule_file, member))
    with locating_errors(origin.name):
        return decoded(streams.gunzipped(archive.read(member))), origin


def parse_text(
    text: bytes,
    origin: Origin,
    rule: Rule | str | None = None,
    default: Rule = LIFE,
    *,
    keep_marks: bool = True,
) -> Loaded:
    """The stages after decoding."""
    if len(text) < _LONGEST_PLAIN and not (origin.rules or default.grid):
        with suppress(WlgolError):  # the stages give the error its place
            if loaded := _parse_plain_rle(text, origin, rule, default):
                return loaded
    found = unwrap(text, origin.name, origin.first_line)
    source = read_header(found, origin.name)
    files = RuleFiles(found.rules, origin.rules, origin.folder)
    asked = None if rule is None else files.asked_rule(rule)  # its errors are not the file's
    settle_rule(source, files, asked, default)
    with locating_errors(source):
        planes = _reader_for(found.format).read_cells(source)
        source.error_at = None
        with watch.subtask():
            if may_have_script(source.comments):
                from wlgol.formats.script_cells import with_script_cells

                planes = with_script_cells(source, planes)
            pattern = pattern_of(source, planes, asked, keep_marks)

    for what in found.omitted:
        hint = f"; {origin.name}/2 is the next" if what == OTHER_PATTERNS and origin.path else ""
        source.omit(what, f"ignored {what}{hint}")
    if origin.is_one_of_several:
        source.omit(OTHER_PATTERNS)
    has_box = found.format == "rle" and source.size and min(source.size) > 0
    box = (*(source.corner or (0, 0)), *source.size) if has_box and source.size else None
    warnings, omitted = tuple(source.warnings), tuple(source.omitted)
    return Loaded(pattern, found.format, warnings, omitted, origin.path, box)


def _parse_plain_rle(
    text: bytes, origin: Origin, rule: Rule | str | None, default: Rule
) -> Loaded | None:
    """What the stages would give for RLE that has no comments, marks or grid, four times as fast.

    A search reads ten thousand such patterns a second.
    """
    if (plain := _PLAIN_RLE.fullmatch(text)) is None:
        return None
    left, top, width, height, own = plain.groups()
    source = Source(text, origin.name)
    source.corner = int(left or 0), int(top or 0)
    source.position = plain.end(5) if own else max(plain.end(4), plain.end(2), 0)
    pattern = assemble(
        _reader_for("rle").read_cells(source), find_rule(own.decode()) if own else default
    )
    if rule is not None and (asked := find_rule(rule, beside=origin.folder)) != pattern.rule:
        if asked.grid:
            return None
        pattern = pattern.with_rule(asked)
    box = (*source.corner, int(width), int(height)) if width else None
    omitted = (OTHER_PATTERNS,) if origin.is_one_of_several else ()
    return Loaded(pattern, "rle", (), omitted, origin.path, box)


def read_header(found: Unwrapped, name: str) -> Source:
    """Read all that comes before the cells. With no rule there, a comment or a table names it."""
    source = Source(found.text, name, found.first_line)
    with locating_errors(source):
        _reader_for(found.format).read_header(source)
    if not source.rule_text:
        source.error_at = None
        if named := rule_comment(source.comments):
            source.comments_as_written = source.comments.copy()
            del source.comments[named[0]]
            source.set_rule(named[1], may_be_remark=True)
        elif found.rules:
            source.rule_text = found.rules[0].name
    return source
