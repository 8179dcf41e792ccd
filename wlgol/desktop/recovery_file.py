"""The format of a recovery file: a zip of a JSON header and macrocell files.

    wlgol.json  version, name, path, the camera and the rest; it names the member for each pattern
    now.mc      the pattern as it was shown
    edit.mc     the pattern as it was last edited, and
    start.mc    the one that Reset returns to, each only if it differs from those above

Zip's checksums show damage, and the members open in any Life program.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from wlgol.app.files import Opened
from wlgol.app.state import Document, Moment, State
from wlgol.app.viewport import Outlook
from wlgol.errors import PatternError, RuleError, WlgolError
from wlgol.formats.reading import parse
from wlgol.formats.text import printable
from wlgol.life.pattern import Pattern

VERSION = 1
HEADER = "wlgol.json"


class UnreadableError(WlgolError):
    """The file is damaged, or is from a newer release."""


class Snapshot(NamedTuple):
    """What is stored. Unlike a Document, it cannot change while a thread writes it."""

    now: Pattern
    edit: Pattern
    start: Pattern
    name: str
    path: Path | None
    edited: bool
    saved_generation: int
    lossy: bool
    outlook: Outlook

    @staticmethod
    def of(state: State, outlook: Outlook) -> "Snapshot":
        document = state.document
        return Snapshot(
            state.pattern,
            state.now.edit,
            state.start.pattern,
            document.name,
            document.path,
            state.is_edited,
            document.saved_generation,
            document.lossy,
            outlook,
        )


class Summary(NamedTuple):
    name: str
    generation: int
    population: int
    edited: bool


def encode(snapshot: Snapshot) -> bytes:
    from wlgol.formats.writing import MACROCELL, stream

    members: dict[tuple[Pattern, int], str] = {}
    roles = {
        role: members.setdefault((pattern, pattern.generation), f"{role}.mc")
        for role, pattern in zip(("now", "edit", "start"), snapshot[:3], strict=True)
    }
    header = {
        "version": VERSION,
        "name": snapshot.name,
        "path": snapshot.path and str(snapshot.path),
        "edited": snapshot.edited,
        "saved_generation": snapshot.saved_generation,
        "lossy": snapshot.lossy,
        "generation": snapshot.now.generation,
        "population": snapshot.now.population,
        "camera": {key: str(value) for key, value in snapshot.outlook._asdict().items()},
        "patterns": roles,
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(HEADER, json.dumps(header, indent=1))
        for (pattern, _), member in members.items():
            with archive.open(member, "w") as file:
                stream(pattern, file.write, MACROCELL)
    return data.getvalue()


def summarise(path: Path) -> Summary:
    with _reading(path) as (_, header):
        name, edited = printable(header["name"]), bool(header["edited"])
        return Summary(name, int(header["generation"]), int(header["population"]), edited)


def decode(path: Path) -> Opened:
    with _reading(path) as (archive, header):
        roles = header["patterns"]
        patterns = {name: parse(archive.read(name), name).pattern for name in set(roles.values())}
        now, edit, start = (patterns[roles[role]] for role in ("now", "edit", "start"))
        document = Document(
            printable(header["name"]),
            None if header["edited"] else edit,
            header["path"] and Path(header["path"]),
            int(header["saved_generation"]),
            bool(header["lossy"]),
        )
        outlook = Outlook(**{key: Fraction(value) for key, value in header["camera"].items()})
        if outlook.cell_size <= 0:
            raise ValueError("no such zoom")
    # Edits before the last are not stored, so rewinding stops at that one.
    past = (Moment(edit, edit),) if edit.generation < now.generation else ()
    return Opened(State(document, Moment(start, start), Moment(now, edit), past), (), outlook)


@contextmanager
def _reading(path: Path) -> Iterator[tuple[zipfile.ZipFile, Any]]:
    """Whatever is wrong with the contents, here or in the enclosed code, is an UnreadableError."""
    data = io.BytesIO(path.read_bytes())
    try:
        with zipfile.ZipFile(data) as archive:
            header = json.loads(archive.read(HEADER))
            if header["version"] > VERSION:
                raise UnreadableError("is from a newer wlgol")
            yield archive, header
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
        *(ValueError, TypeError, LookupError, AttributeError, ArithmeticError),
        *(PatternError, RuleError),
    ) as error:
        raise UnreadableError("is damaged") from error
