"""Saves a pattern in the format that a file's extension names, unless that would lose something.

A format is refused if the file would open as a pattern that evolves differently. A position or a
generation that makes no difference is left out with a warning.
"""

import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, NamedTuple

from wlgol.errors import LimitError, PatternError, WlgolError
from wlgol.formats import lif, limits, macrocell, plaintext, rle
from wlgol.formats.atomic import StrPath, check_writable, replacing
from wlgol.formats.reading import Loaded, read
from wlgol.formats.source import Emit, locating_errors
from wlgol.formats.text import printable
from wlgol.life.pattern import Pattern, may_have_script, planes_of, replace, with_labels_moved
from wlgol.life.rule import LIFE, dynamics_of, find_rule, inline_text
from wlgol.store._store import allow_over_budget

_GZIP = ".gz"
_GZIP_LEVEL = 6  # gzip's own default; Python's takes several times as long for 1% less


class Format(NamedTuple):
    name: str
    extensions: tuple[str, ...]
    write: Callable[[Pattern, Emit], None]
    lacks: tuple[str, ...] = ()


RLE = Format("rle", (".rle",), rle.write)
PLAINTEXT = Format(
    "plaintext", (".cells", ".txt"), plaintext.write, ("table", "states", "position", "generation")
)
LIFE_106 = Format("life106", (".lif", ".life"), lif.write, ("table", "states", "generation"))
MACROCELL = Format("macrocell", (".mc",), macrocell.write, ("table",))
FORMATS = RLE, PLAINTEXT, LIFE_106, MACROCELL


def save(pattern: Pattern, path: StrPath) -> None:
    """Write a `.rle`, `.cells`, `.lif` or `.mc` file, gzipped if `.gz` follows.

    A format that would drop states or change the evolution is refused, and a failed write leaves
    the old file whole. A position or a generation that is left out is reported through `warnings`.
    Raises `PatternError` or `LimitError`.
    """
    _warn(write(pattern, path))


def dumps(pattern: Pattern, format: str = "rle") -> str:
    """The text of a pattern as `rle`, `plaintext`, `life106` or `macrocell`.

    An extension such as `cells` or `mc` serves too. Warns and raises as `save` does.
    """
    chosen = _format_named(format)
    if reason := _refusal(pattern, chosen):
        raise PatternError(f"{chosen.name} {reason}")
    chunks: list[bytes] = []
    stream(pattern, chunks.append, chosen)
    _warn(_warnings(pattern, chosen, chosen.name))
    return b"".join(chunks).decode()


def _warn(messages: tuple[str, ...]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)


def write(pattern: Pattern, path: StrPath) -> tuple[str, ...]:
    """Save the pattern, and give the warnings."""
    name = os.fsdecode(path)
    check_save(pattern, name)
    chosen = format_of(name)
    with locating_errors(name), replacing(name) as file, _emitting(file, name) as emit:
        stream(pattern, emit, chosen)
    return _warnings(pattern, chosen, f"{printable(name)}: {chosen.extensions[0]}")


def stream(pattern: Pattern, emit: Emit, chosen: Format = RLE) -> None:
    """Give the text to `emit` piece by piece. It is never more than could be read back."""
    size = 0

    def counted(chunk: bytes) -> None:
        nonlocal size
        size += len(chunk)
        if size > limits.MAX_TEXT:
            raise limits.text_too_long()
        emit(chunk)

    if may_have_script(pattern.comments):  # they must be beside the same cells when it is opened
        if "position" in chosen.lacks:
            pattern = with_labels_moved(pattern, *plaintext.move_on_reopening(pattern))
        if "generation" in chosen.lacks:
            pattern = pattern.with_generation(0)
    try:
        with allow_over_budget():  # work must not be lost because it has filled the memory budget
            chosen.write(pattern, counted)
    except limits.TooLargeError as error:
        advice = "" if chosen is MACROCELL else "; save it as macrocell (.mc)"
        raise LimitError(f"{error}{advice}") from None


@contextmanager
def _emitting(file: BinaryIO, name: str) -> Iterator[Emit]:
    if not _is_gzipped(name):
        yield file.write
        return
    import gzip

    # With no name and no time inside, the same pattern gives the same bytes.
    with gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) as zipped:
        yield zipped.write


def as_posted(pattern: Pattern) -> str:
    """RLE for the clipboard, with only as much of the position and generation as matters."""
    if pattern and not pattern.rule.grid:
        pattern = pattern.translate(*plaintext.move_on_reopening(pattern))
    phase = pattern.generation % dynamics_of(pattern.rule).phase_count
    return dumps(pattern.with_generation(phase))


def name_of(pattern: Pattern) -> str:
    """A name that `load` opens as this pattern with no file, such as `rle:bo$2bo$3o!`."""
    text = as_posted(replace(pattern, comments=())).partition("!")[0]
    lines = text.split("\n")
    end = 2 if text.startswith("#") else 1  # of the position and the header
    header = [] if pattern and pattern.rule == LIFE else lines[:end]
    return "rle:" + " ".join([*header, "".join(lines[end:]) + "!"])


def format_of(name: str) -> Format:
    plain_name = name.lower().removesuffix(_GZIP)
    for each in FORMATS:
        if plain_name.endswith(each.extensions) and "\0" not in name:
            return each
    known = ", ".join(each.extensions[0] for each in FORMATS)
    raise PatternError(f"{printable(name)}: the name must end in one of {known}, or that and .gz")


def _format_named(name: str) -> Format:
    key = str(name).lower()
    for each in FORMATS:
        if key == each.name or "." + key.removeprefix(".") in each.extensions:
            return each
    known = ", ".join(each.name for each in FORMATS)
    raise PatternError(f"cannot write the format {name!r}; the formats are {known}")


def _is_gzipped(name: str) -> bool:
    return name.lower().endswith(_GZIP)


# Would this write lose something? Each check raises a PatternError, and writes nothing.


def check_destination(path: StrPath) -> None:
    """Refuse a name that picks no format, or a place that cannot be written."""
    name = os.fsdecode(path)
    format_of(name)
    with locating_errors(name):
        check_writable(name)


def check_save(
    pattern: Pattern, path: StrPath, *, generations: int = 0, source: Loaded | None = None
) -> None:
    """Refuse to save the pattern, or whatever it may become in so many generations, at `path`.

    If the pattern comes from `source`, also refuse to replace a file that holds more than that.
    """
    name = os.fsdecode(path)
    check_destination(name)
    chosen = format_of(name)
    if reason := refusal(pattern, name, generations):
        raise PatternError(printable(f"{name}: {chosen.extensions[0]} {reason}"))
    if source is not None and _is_same_file(source.path or "/dev/stdin", name):
        lost = source.omitted
        if source.format != chosen.name:
            lost += _left_out(source.pattern, chosen)
        if lost:
            problem = f"replacing it would lose {' and '.join(lost)}; choose another name"
            raise PatternError(printable(f"{name}: {problem}"))


def check_copy(source: Loaded, path: StrPath) -> None:
    """Refuse to replace one file with a mere copy of another, as `convert *.rle` on two would."""
    name, original = os.fsdecode(path), source.path
    if not (original and os.path.isfile(name) and os.path.getsize(name)):
        return
    ending = name.lower().removesuffix(_GZIP).rpartition(".")[2]
    is_named_alike = original.lower().removesuffix(_GZIP).endswith(f".{ending}")
    is_same_format = is_named_alike or source.format == format_of(name).name
    if not is_same_format or _is_gzipped(original) != _is_gzipped(name):
        return
    if not (_is_same_file(original, name) or _holds_only(name, source.pattern)):
        problem = f"differs from {original}, and is in the same format; remove it to replace it"
        raise PatternError(printable(f"{name}: {problem}"))


def refusal(pattern: Pattern, path: StrPath, generations: int = 0) -> str | None:
    """Why a file of this name cannot hold the pattern, as "cannot hold …"; None if it can."""
    name = os.fsdecode(path)
    return _refusal(pattern, format_of(name), generations, os.path.dirname(name))


def _refusal(
    pattern: Pattern, chosen: Format, generations: int = 0, folder: str | None = None
) -> str | None:
    if not isinstance(pattern, Pattern):
        raise TypeError(f"expected a Pattern, not {type(pattern).__name__}")
    rule, lacks = pattern.rule, chosen.lacks
    has_states = any(planes_of(pattern)[1:]) or (generations and rule.states > 2)
    if "states" in lacks and has_states:
        lost = "the marks" if rule.has_marks else f"the states of {rule}"
    elif "generation" in lacks and (
        (pattern.generation + generations) % dynamics_of(rule).phase_count
    ):
        lost = f"an odd generation, which matters under {rule}"
    elif "position" in lacks and _position_matters(pattern, generations):
        lost = f"a position on the grid of {rule}"
    elif "table" in lacks and inline_text(rule) and not _finds_table(pattern, folder):
        return f"cannot hold the table of {rule}; use .rle, or put {rule.name}.rule beside the file"
    else:
        return None
    return f"cannot hold {lost}; use .rle"


def _position_matters(pattern: Pattern, generations: int) -> bool:
    """On the plane and on a torus every place is alike, unless triangles meet at its edges."""
    grid, lattice = pattern.rule.grid, dynamics_of(pattern.rule).lattice
    if grid is None or (grid.kind == "T" and lattice.allows_move(1, 0)):
        return False
    return generations > 0 or any(plaintext.move_on_reopening(pattern))


def _finds_table(pattern: Pattern, folder: str | None) -> bool:
    with suppress(WlgolError):
        return find_rule(str(pattern.rule), beside=folder) == pattern.rule
    return False


def _left_out(pattern: Pattern, chosen: Format) -> tuple[str, ...]:
    """What a format that is not refused still does not hold."""
    lost = []
    if "table" in chosen.lacks and inline_text(pattern.rule):
        lost.append(f"the table of {pattern.rule}")
    if "position" in chosen.lacks and pattern.bbox and any(plaintext.move_on_reopening(pattern)):
        lost.append(f"the position {pattern.bbox[:2]}")
    if "generation" in chosen.lacks and pattern.generation:
        lost.append(f"the generation ({pattern.generation})")
    return tuple(lost)


def _warnings(pattern: Pattern, chosen: Format, subject: str) -> tuple[str, ...]:
    lost = _left_out(pattern, chosen)
    return (f"{subject} cannot hold {' or '.join(lost)}",) if lost else ()


def _is_same_file(first: str, second: str) -> bool:
    with suppress(OSError):
        return os.path.samefile(first, second)
    return False


def _holds_only(name: str, pattern: Pattern) -> bool:
    with suppress(WlgolError):
        loaded = read(name)
        held = loaded.pattern
        same_notes = (held.generation, held.comments) == (pattern.generation, pattern.comments)
        return held == pattern and same_notes and not loaded.omitted
    return False
