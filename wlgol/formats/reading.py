"""Opens a pattern from whatever names it, in any format."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, Protocol, cast

from wlgol import watch
from wlgol.errors import PatternError, WlgolError
from wlgol.formats import streams
from wlgol.formats.atomic import StrPath
from wlgol.formats.detection import detect, is_apgcode
from wlgol.formats.ruling import Ruling, base_rule
from wlgol.formats.source import Source, StateCheck
from wlgol.formats.text import printable
from wlgol.life.pattern import Pattern
from wlgol.life.planes import Planes
from wlgol.life.rule import LIFE, Rule

_RANDOM, _SOUP = "random:", "soup:"
_PEEK_BYTES = 1 << 18


class _Reader(Protocol):
    def read_header(self, source: Source) -> None: ...
    def read_cells(self, source: Source, check_state: StateCheck) -> Planes: ...


def _reader_for(kind: str) -> _Reader:
    """The format's module, which is imported only now because start-up time counts."""
    module = "lif" if kind in ("life105", "life106") else kind
    return cast(_Reader, import_module(f"wlgol.formats.{module}"))


class Loaded(NamedTuple):
    pattern: Pattern
    format: str  # rle, plaintext, life105, life106, macrocell, mcell, apgcode, random or soup
    warnings: tuple[str, ...]
    lossy: bool  # saving it back would drop something that the file held
    path: Path | None
    seeded_name: str | None = None  # of a `random:` soup whose seed was made up


def load(source: StrPath, rule: Rule | str | None = None) -> Pattern:
    """Open a file, `-` (standard input), a library name, an apgcode or `random:WxH[:D[:SEED]]`.

    A file's format is told from its content, and it may be gzipped. `rule` replaces the pattern's
    own, even an unsupported one. Anything that had to be dropped is reported through `warnings`.
    Raises `PatternError`, `RuleError` or `LimitError`.
    """
    return _warned(read(source, rule))


def loads(data: str | bytes, rule: Rule | str | None = None) -> Pattern:
    """Like `load`, but from the text or bytes of a file."""
    return _warned(parse(data, "<string>", rule))


def _warned(loaded: Loaded) -> Pattern:
    for message in loaded.warnings:
        warnings.warn(message, stacklevel=3)
    return loaded.pattern


def read(source: StrPath, rule: Rule | str | None = None) -> Loaded:
    name = os.fsdecode(source)
    if not isinstance(source, str) or (os.path.exists(name) and not os.path.isdir(name)):
        return _read_file(name, rule)
    if name == "-":
        with _naming(Source(b"", "<stdin>")):
            if sys.stdin is None:
                raise PatternError("is closed")
            data = streams.read_all(sys.stdin.buffer)
        return parse(data, "<stdin>", rule)
    if name.startswith(_RANDOM):
        return _random(name, rule)
    if name.startswith(_SOUP):
        return _apg_soup(name, rule)
    if is_apgcode(name) and "." not in name:
        return parse(name, name, rule)

    from wlgol.formats import library

    if name.lower() in library.names():
        return parse(library.text_of(name.lower()), name, rule)
    if os.path.lexists(name) or (os.sep in name and "://" not in name):
        return _read_file(name, rule)  # to have the system say what is wrong
    raise PatternError(f"{printable(name) or repr(name)}: {_why_not_found(name)}")


def parse(
    data: str | bytes, name: str, rule: Rule | str | None = None, default: Rule = LIFE
) -> Loaded:
    """Read the text or bytes of a file, which the messages call `name`.

    `rule` replaces the text's own, and `default` serves if there is neither.
    """
    check_rule(rule)
    if isinstance(data, str):
        data = data.encode("utf-8", "replace")
    elif not isinstance(data, bytes):
        data = memoryview(data).tobytes()
    with _naming(Source(b"", name)):
        source = Source(streams.unzipped(data), name)
    with _naming(source):
        kind = detect(source)
        _reader_for(kind).read_header(source)
        ruling = Ruling(source, rule, default)
        source.mark = None
        planes = _reader_for(kind).read_cells(source, ruling.check_state)
        source.mark = None
        with watch.subtask():
            return _loaded(ruling.pattern_of(planes), kind, source)


def peek_rule(path: StrPath) -> Rule:
    """The rule of a file, from its start alone. Raises why it cannot be run, if that shows."""
    name = os.fsdecode(path)
    with _naming(Source(b"", name)), open(name, "rb") as file:
        source = Source(streams.unzipped(file.read(_PEEK_BYTES), _PEEK_BYTES // 2), name)
    with _naming(source):
        _reader_for(detect(source)).read_header(source)
        return Ruling(source, None).rule


def _read_file(name: str, rule: Rule | str | None) -> Loaded:
    with _naming(Source(b"", name)):
        if "\0" in name:
            raise PatternError("is not a file's name")
        with open(name, "rb") as file:
            data = streams.read_all(file)
    return parse(data, name, rule)._replace(path=Path(name))


def _random(name: str, rule: Rule | str | None) -> Loaded:
    from wlgol.formats.soup import soup_of

    check_rule(rule)
    source = Source(b"", name)
    source.corner = 0, 0
    with _naming(source):
        cells, recipe = soup_of(name.removeprefix(_RANDOM))
        seeded_name = None if _RANDOM + recipe == name else _RANDOM + recipe
        if seeded_name:
            source.add_comment(seeded_name)
        loaded = _loaded(Ruling(source, rule).pattern_of((cells,)), "random", source)
        return loaded._replace(seeded_name=seeded_name)


def _apg_soup(name: str, rule: Rule | str | None) -> Loaded:
    from wlgol.formats.apg_soup import soup_of

    check_rule(rule)
    source = Source(b"", name)
    with _naming(source):
        cells = soup_of(name.removeprefix(_SOUP))
        return _loaded(Ruling(source, rule).pattern_of((cells,)), "soup", source)


def _loaded(pattern: Pattern, kind: str, source: Source) -> Loaded:
    notes = tuple(map(printable, source.warnings))
    return Loaded(pattern, kind, notes, source.lossy, None)


def check_rule(rule: Rule | str | None) -> None:
    """Raise now if the user's rule is bad, so that the file does not take the blame."""
    if rule is not None:
        base_rule(rule)


def _why_not_found(name: str) -> str:
    import difflib

    from wlgol.formats import library

    if "://" in name:
        return "wlgol uses no network; download the file first"
    close = difflib.get_close_matches(name.lower(), library.names(), n=1)
    close = close or [each for each in library.names() if len(name) > 2 and name.lower() in each]
    hint = f"did you mean '{close[0]}'?" if close else "see 'wlgol library'"
    return f"no such file or library pattern; {hint}"


@contextmanager
def _naming(source: Source) -> Iterator[None]:
    """Put the file and the line in front of an error's cause."""
    try:
        yield
    except WlgolError as error:
        raise type(error)(printable(f"{source.where()}: {error}")) from None
    except OSError as error:
        raise PatternError(printable(f"{source.name}: {error.strerror or error}")) from error
