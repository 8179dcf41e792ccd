"""Opens a pattern from whatever names it: a file, a zip's member, a library name or a soup."""

import os
import sys
import warnings
from contextlib import suppress

from wlgol.errors import PatternError
from wlgol.formats import streams
from wlgol.formats.atomic import StrPath
from wlgol.formats.detection import is_apgcode
from wlgol.formats.parsing import Loaded, loaded_from, parse
from wlgol.formats.rule_resolver import RuleResolver
from wlgol.formats.source import Source, locating_errors
from wlgol.formats.text import printable
from wlgol.life.pattern import Pattern
from wlgol.life.rule import Rule
from wlgol.life.rule_names import UnknownRuleError

__all__ = ["Loaded", "check_rule", "load", "loads", "parse", "read"]

_RANDOM, _SOUP = "random:", "soup:"


def load(source: StrPath, rule: Rule | str | None = None, *, keep_marks: bool = False) -> Pattern:
    """Open a file, `archive.zip/member`, `-` (standard input), a library name, an apgcode,
    `random:WxH[:DENSITY[:SEED]]` or `soup:SEED[:SYMMETRY]`.

    A file's format is told from its content, and it may be gzipped. `rule` replaces the pattern's
    own, even an unsupported one. A History or Super file opens under its base rule, unless
    `keep_marks` is true or its marks affect its evolution. Anything that had to be dropped is
    reported through `warnings`. Raises `PatternError`, `RuleError` or `LimitError`.
    """
    return _warned(read(source, rule, keep_marks=keep_marks))


def loads(
    data: str | bytes, rule: Rule | str | None = None, *, keep_marks: bool = False
) -> Pattern:
    """Like `load`, but from the text or bytes of a file."""
    return _warned(parse(data, "<string>", rule, keep_marks=keep_marks))


def _warned(loaded: Loaded) -> Pattern:
    for message in loaded.warnings:
        warnings.warn(message, stacklevel=3)
    return loaded.pattern


def read(source: StrPath, rule: Rule | str | None = None, *, keep_marks: bool = False) -> Loaded:
    name = os.fsdecode(source)
    if not isinstance(source, str) or (os.path.exists(name) and not os.path.isdir(name)):
        return _read_file(name, rule, keep_marks)
    if name == "-":
        with locating_errors("<stdin>"):
            if sys.stdin is None:
                raise PatternError("is closed")
            data = streams.read_all(sys.stdin.buffer)
        return parse(data, "<stdin>", rule, keep_marks=keep_marks)
    if name.startswith((_RANDOM, _SOUP)):
        return _read_soup(name, rule)
    if is_apgcode(name) and "." not in name:
        return parse(name, name, rule)

    from wlgol.formats import library

    if name.lower() in library.names():
        return parse(library.text_of(name.lower()), name, rule, keep_marks=True)
    if os.path.lexists(name) or (os.sep in name and "://" not in name):
        return _read_file(name, rule, keep_marks)  # a zip's member, or an error from the system
    raise PatternError(f"{printable(name) or repr(name)}: {_why_not_found(name)}")


def _read_file(name: str, rule: Rule | str | None, keep_marks: bool) -> Loaded:
    with locating_errors(name):
        file_name, member = streams.split_member(name)
        with open(file_name, "rb") as file:
            data = streams.read_all(file)
    folder = os.path.dirname(file_name) or os.curdir
    loaded = parse(data, file_name, rule, keep_marks=keep_marks, folder=folder, member=member)
    return loaded if streams.is_zip(data) else loaded._replace(path=file_name)


def _read_soup(name: str, rule: Rule | str | None) -> Loaded:
    source, seeded_name = Source(b"", name), None
    kind, _, recipe = name.partition(":")
    resolver = RuleResolver(source, None if rule is None else Rule(rule))
    with locating_errors(source):
        if kind == "soup":
            from wlgol.formats import apg_soup

            cells = apg_soup.soup_of(recipe)
        else:
            from wlgol.formats import soup

            source.corner = 0, 0
            cells, seeded_recipe = soup.soup_of(recipe)
            if seeded_recipe != recipe:
                seeded_name = _RANDOM + seeded_recipe
                source.add_comment(seeded_name)
        loaded = loaded_from(source, resolver.pattern_of((cells,)), kind)
    return loaded._replace(seeded_name=seeded_name)


def check_rule(rule: Rule | str | None) -> None:
    """Raise if the user's rule is malformed. An unknown name may yet come with a pattern."""
    if rule is not None:
        with suppress(UnknownRuleError):
            Rule(rule)


def _why_not_found(name: str) -> str:
    import difflib

    from wlgol.formats import library

    if "://" in name:
        return "wlgol uses no network; download the file first"
    close = difflib.get_close_matches(name.lower(), library.names(), n=1)
    close = close or [each for each in library.names() if len(name) > 2 and name.lower() in each]
    hint = f"did you mean '{close[0]}'?" if close else "see 'wlgol library'"
    return f"no such file or library pattern; {hint}"
