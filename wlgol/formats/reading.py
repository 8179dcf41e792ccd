"""Opens a pattern from whatever names it: a file, a member of one, a library name or a soup."""

import io
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from wlgol.errors import PatternError
from wlgol.formats import streams
from wlgol.formats.atomic import StrPath
from wlgol.formats.parsing import Loaded, Origin, parse, parse_text, unpacked
from wlgol.formats.rule_resolver import offset_on
from wlgol.formats.source import locating_errors
from wlgol.formats.text import printable
from wlgol.formats.unwrapping import NO_NETWORK, catagolue_link, is_apgcode
from wlgol.life.editing import moved_onto
from wlgol.life.pattern import Pattern, assemble
from wlgol.life.rule import LIFE, Rule
from wlgol.life.rule_names import UnknownRuleError

__all__ = ["Loaded", "check_rule", "load", "loads", "parse", "read"]

STANDARD_INPUT = "-"
_RANDOM, _SOUP, _RLE = "random:", "soup:", "rle:"


def load(source: StrPath, rule: Rule | str | None = None, *, keep_marks: bool = True) -> Pattern:
    """Open a file, `archive.zip/member`, `several.rle/2`, `-` (standard input), a library name,
    an apgcode, a Catagolue link, `rle:CELLS`, `random:WxH[:DENSITY[:SEED]]` or
    `soup:SEED[:SYMMETRY]`.

    A file's format is told from its content, and it may be gzipped. `rule` replaces the pattern's
    own, even an unsupported one. With `keep_marks=False`, a History or Super file opens under its
    base rule, unless it has walls. Anything that had to be dropped is reported through `warnings`.
    Raises `PatternError`, `RuleError` or `LimitError`.
    """
    return _warned(read(source, rule, keep_marks=keep_marks))


def loads(data: str | bytes, rule: Rule | str | None = None, *, keep_marks: bool = True) -> Pattern:
    """Like `load`, but from the text or bytes of a file."""
    return _warned(parse(data, "<string>", rule, keep_marks=keep_marks))


def _warned(loaded: Loaded) -> Pattern:
    for message in loaded.warnings:
        warnings.warn(message, stacklevel=3)
    return loaded.pattern


def read(source: StrPath, rule: Rule | str | None = None, *, keep_marks: bool = True) -> Loaded:
    name = os.fsdecode(source)
    if not isinstance(source, str):
        return _read_file(os.path.join(os.curdir, name) if name == "-" else name, rule, keep_marks)
    if is_file(name) or name.partition("/")[0] == STANDARD_INPUT:
        return _read_file(name, rule, keep_marks)
    if name.startswith((_RANDOM, _SOUP)):
        return _read_soup(name, rule)
    if name.startswith(_RLE):
        return parse(name.removeprefix(_RLE), name[:50], rule, keep_marks=keep_marks)
    if (is_apgcode(name) and "." not in name) or catagolue_link(name):
        return parse(name, name, rule)

    from wlgol.formats import library

    if name.lower() in library.names():
        return parse(library.text_of(name.lower()), name, rule)
    if os.path.lexists(name) or (os.sep in name and "://" not in name):
        return _read_file(name, rule, keep_marks)  # a member, or an error from the system
    raise PatternError(f"{printable(name) or repr(name)}: {_why_not_found(name)}")


def is_file(name: str) -> bool:
    """Whether the name is a file's or a pipe's, which comes before any other meaning."""
    return os.path.exists(name) and not os.path.isdir(name)


@contextmanager
def opened(name: str) -> Iterator[tuple[IO[bytes], Origin]]:
    """A file, or standard input."""
    if name == STANDARD_INPUT and not is_file(name):
        if sys.stdin is None:
            raise PatternError("<stdin>: is closed")
        yield sys.stdin.buffer, Origin("<stdin>")
        return
    with locating_errors(name):
        if "\0" in name:
            raise PatternError("is not a file's name")
        file = open(name, "rb")  # noqa: SIM115 (errors from the caller's block are not ours)
    with file:
        yield file, Origin(name, name, os.path.dirname(name) or os.curdir)


def _read_file(name: str, rule: Rule | str | None, keep_marks: bool) -> Loaded:
    file_name, member = _split_member(name)
    with opened(file_name) as (file, origin):
        with locating_errors(origin.name):
            is_numbered = member is not None and not streams.is_zip(streams.first_bytes(file))
            found = _numbered(file, origin, member or "") if is_numbered else None
            data = b"" if found else streams.read_all(file)
        text, origin = found or _unpacked(data, origin, member)
    del data
    return parse_text(text, origin, rule, keep_marks=keep_marks)


def _split_member(name: str) -> tuple[str, str | None]:
    """The file and the member that `a.zip/b` or `a.rle/2` names; any other name, and None."""
    outer = name
    while not os.path.exists(outer) and "/" in outer:
        outer = outer.rpartition("/")[0]
    if outer != name and (os.path.isfile(outer) or outer == STANDARD_INPUT):
        return outer, name[len(outer) + 1 :] or None
    return name, None


def _unpacked(data: bytes, origin: Origin, member: str | None) -> tuple[bytes, Origin]:
    """If a zip has no member `a.rle/2`, that means the second pattern of its member `a.rle`."""
    try:
        return unpacked(data, origin, member)
    except PatternError:
        outer, _, number = (member or "").rpartition("/")
        if not (outer and number.isdigit()):
            raise
    text, origin = unpacked(data, origin, outer)
    with locating_errors(origin.name):
        return _numbered(io.BytesIO(text), origin, number)


def _numbered(file: IO[bytes], origin: Origin, member: str) -> tuple[bytes, Origin]:
    from wlgol.formats.splitting import split

    for number, found in enumerate(split(file, origin), 1):
        if str(number) == member:
            return found
    held = "only one" if number == 1 else f"those from 1 to {number}"
    raise PatternError(f"has no pattern {member!r}; it holds {held}")


def _read_soup(name: str, rule: Rule | str | None) -> Loaded:
    kind, _, recipe = name.partition(":")
    rule, seeded_name = LIFE if rule is None else Rule(rule), None
    with locating_errors(name):
        if kind == "soup":
            from wlgol.formats import apg_soup

            cells = apg_soup.soup_of(recipe)
            if rule.grid and cells.bbox:
                cells = cells.translate(*offset_on(rule.grid, cells.bbox, None))
        else:
            from wlgol.formats import soup

            cells, seeded_recipe = soup.soup_of(recipe)
            seeded_name = None if seeded_recipe == recipe else _RANDOM + seeded_recipe
        pattern = assemble((cells,), LIFE, comments=[seeded_name] if seeded_name else [])
        return Loaded(moved_onto(pattern, rule), kind, (), (), seeded_name=seeded_name)


def check_rule(rule: Rule | str | None) -> None:
    """Raise if the user's rule is malformed. An unknown name may yet come with a pattern."""
    if rule is not None:
        with suppress(UnknownRuleError):
            Rule(rule)


def _why_not_found(name: str) -> str:
    import difflib

    from wlgol.formats import library

    if "://" in name:
        return NO_NETWORK
    close = difflib.get_close_matches(name.lower(), library.names(), n=1)
    close = close or [each for each in library.names() if len(name) > 2 and name.lower() in each]
    hint = f"did you mean '{close[0]}'?" if close else "see 'wlgol library'"
    return f"no such file or library pattern; {hint}"
