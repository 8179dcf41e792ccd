"""Saves a pattern in the format that a file's extension names."""

import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple

from wlgol.errors import LimitError, PatternError
from wlgol.formats import lif, limits, macrocell, plaintext, rle
from wlgol.formats.atomic import StrPath, replacing
from wlgol.formats.source import Emit
from wlgol.formats.text import printable
from wlgol.formats.two_states import lost_states
from wlgol.life.pattern import Pattern
from wlgol.life.rule import LIFE, dynamics_of, inline_text
from wlgol.store._store import overdraft

_GZIP = ".gz"
_GZIP_LEVEL = 6  # gzip's own default; Python's takes several times as long for 1% less


class Format(NamedTuple):
    name: str
    extensions: tuple[str, ...]
    write: Callable[[Pattern, Emit], None]
    lacks: tuple[str, ...] = ()


RLE = Format("rle", (".rle",), rle.write)
MACROCELL = Format("macrocell", (".mc",), macrocell.write, lacks=("table",))
FORMATS = (
    RLE,
    Format(
        "plaintext",
        (".cells", ".txt"),
        plaintext.write,
        lacks=("rule", "states", "position", "generation"),
    ),
    Format("life106", (".lif", ".life"), lif.write, lacks=("table", "states", "generation")),
    MACROCELL,
)


def save(pattern: Pattern, path: StrPath) -> None:
    """Write a `.rle`, `.cells`, `.lif` or `.mc` file, gzipped if `.gz` follows.

    A failed write leaves the old file whole. Whatever the format cannot hold is reported through
    `warnings`. Raises `PatternError` or `LimitError`.
    """
    _warn(write(pattern, path))


def dumps(pattern: Pattern, format: str = "rle") -> str:
    """The text of a pattern as `rle`, `plaintext`, `life106` or `macrocell`.

    An extension such as `cells` or `mc` serves too. Warns and raises as `save` does.
    """
    chosen = _format_named(format)
    chunks: list[bytes] = []
    stream(pattern, chunks.append, chosen)
    _warn(_losses(pattern, chosen, chosen.name))
    return b"".join(chunks).decode()


def _warn(messages: tuple[str, ...]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)


def write(pattern: Pattern, path: StrPath) -> tuple[str, ...]:
    """Save the pattern, and say what the file could not hold."""
    name = os.fsdecode(path)
    chosen = format_of(name)
    try:
        with replacing(name) as file, _emitting(file, name) as emit:
            stream(pattern, emit, chosen)
    except LimitError as error:
        raise type(error)(printable(f"{name}: {error}")) from None
    except OSError as error:
        raise PatternError(printable(f"{name}: {error.strerror}")) from error
    return losses(pattern, name)


def stream(pattern: Pattern, emit: Emit, chosen: Format = RLE) -> None:
    """Give the text to `emit` piece by piece. It is never more than could be read back."""
    if not isinstance(pattern, Pattern):
        raise TypeError(f"expected a Pattern, not {type(pattern).__name__}")
    size = 0

    def counted(chunk: bytes) -> None:
        nonlocal size
        size += len(chunk)
        if size > limits.MAX_TEXT:
            raise limits.text_too_long()
        emit(chunk)

    try:
        with overdraft():  # work must not be lost because it has filled the memory budget
            chosen.write(pattern, counted)
    except limits.TooLargeError as error:
        advice = "" if chosen is MACROCELL else "; save it as macrocell (.mc)"
        raise LimitError(f"{error}{advice}") from None


def losses(pattern: Pattern, path: StrPath, serious_only: bool = False) -> tuple[str, ...]:
    """What a file of this name would not hold. A loss is serious if it changes the evolution."""
    name = os.fsdecode(path)
    subject = f"{printable(name)}: {format_of(name).extensions[0]}"
    return _losses(pattern, format_of(name), subject, serious_only)


def format_of(name: str) -> Format:
    plain_name = name.lower().removesuffix(_GZIP)
    for each in FORMATS:
        if plain_name.endswith(each.extensions) and "\0" not in name:
            return each
    known = ", ".join(each.extensions[0] for each in FORMATS)
    raise PatternError(f"{printable(name)}: the name must end in one of {known}, or that and .gz")


def _format_named(name: str) -> Format:
    for each in FORMATS:
        if (
            str(name).lower() == each.name
            or "." + str(name).lower().removeprefix(".") in each.extensions
        ):
            return each
    known = ", ".join(each.name for each in FORMATS)
    raise PatternError(f"cannot write the format {name!r}; the formats are {known}")


def _losses(
    pattern: Pattern, chosen: Format, subject: str, serious_only: bool = False
) -> tuple[str, ...]:
    lost = []
    if "rule" in chosen.lacks and pattern.rule != LIFE:
        lost.append(f"the rule ({pattern.rule})")
    if "table" in chosen.lacks and inline_text(pattern.rule):
        lost.append(f"the table of {pattern.rule} (.rle can)")
    if "states" in chosen.lacks and (states := lost_states(pattern)):
        lost.append(states)
    if "position" in chosen.lacks and not serious_only:
        left, top, _, _ = pattern.bbox or (0, 0, 0, 0)
        if left or top:
            lost.append(f"the position ({left}, {top})")
    phase = pattern.generation % dynamics_of(pattern.rule).phase_count
    if "generation" in chosen.lacks and (phase if serious_only else pattern.generation):
        lost.append(f"the generation ({pattern.generation})")
    return (f"{subject} cannot hold {' or '.join(lost)}",) if lost else ()


@contextmanager
def _emitting(file: BinaryIO, name: str) -> Iterator[Emit]:
    if not name.lower().endswith(_GZIP):
        yield file.write
        return
    import gzip

    # With no name and no time inside, the same pattern gives the same bytes.
    with gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) as zipped:
        yield zipped.write
