"""The format of a recovery file: an uncompressed zip, whose checksums show any damage.

    wlgol.json   the version, the document, the camera, and the patterns "now" (as it was shown),
                 "edit" (as it was last edited) and "start" (which Reset returns to)
    N.tree       one bit plane, as `_packing` writes it; patterns name theirs, and may share them

Packing is twenty times as quick as any pattern format, and so keeps up with edits to large ones.
"""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from wlgol.app.tab.state import Document, FileVersion, Moment, State
from wlgol.app.tab.tab import Opened
from wlgol.app.tab.viewport import SavedView
from wlgol.errors import PatternError, RuleError, WlgolError
from wlgol.formats.text import printable
from wlgol.life.pattern import Pattern, assemble, planes_of
from wlgol.life.rule import Rule
from wlgol.trees._packing import pack, unpack
from wlgol.trees._tree import Tree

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
    version: FileVersion | None
    edited: bool
    saved_generation: int
    lossy: bool
    outlook: SavedView

    @staticmethod
    def of(state: State, outlook: SavedView) -> "Snapshot":
        document = state.document
        return Snapshot(
            state.pattern,
            state.now.edit,
            state.start.pattern,
            document.name,
            document.path,
            document.version,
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
    members: dict[Tree, str] = {}

    def described(pattern: Pattern) -> dict[str, object]:
        planes = [members.setdefault(tree, f"{len(members)}.tree") for tree in planes_of(pattern)]
        return {
            "rule": str(pattern.rule),
            "generation": pattern.generation,
            "population": pattern.population,
            "comments": pattern.comments,
            "planes": planes,
        }

    header = {
        "version": VERSION,
        "name": snapshot.name,
        "path": snapshot.path and str(snapshot.path),
        "path_version": snapshot.version,
        "edited": snapshot.edited,
        "saved_generation": snapshot.saved_generation,
        "lossy": snapshot.lossy,
        "camera": {key: str(value) for key, value in snapshot.outlook._asdict().items()},
        "now": described(snapshot.now),
        "edit": described(snapshot.edit),
        "start": described(snapshot.start),
    }
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(HEADER, json.dumps(header, indent=1))
        for tree, member in members.items():
            archive.writestr(member, pack(tree))
    return data.getvalue()


def digest(snapshot: Snapshot) -> str:
    """The same for each sighting of one unedited pattern, whatever its generation and camera."""
    start = snapshot.start
    summary = hashlib.sha256(
        ascii((snapshot.name, snapshot.path, str(start.rule), start.comments)).encode()
    )
    for plane in planes_of(start):
        summary.update(pack(plane))
    return summary.hexdigest()[:16]


def summarise(path: Path) -> Summary:
    with path.open("rb") as file, _reading(file) as (_, header):
        name, now = printable(header["name"]), header["now"]
        return Summary(name, int(now["generation"]), int(now["population"]), bool(header["edited"]))


def decode(path: Path) -> Opened:
    with path.open("rb") as file, _reading(file) as (archive, header):
        now, edit, start = (_pattern(archive, header[role]) for role in ("now", "edit", "start"))
        document = Document(
            printable(header["name"]),
            None if header["edited"] else edit,
            int(header["saved_generation"]),
            header["path"] and Path(header["path"]),
            header["path_version"] and FileVersion(*header["path_version"]),
            bool(header["lossy"]),
            recovered=(path, edit),
        )
        outlook = SavedView(**{key: Fraction(value) for key, value in header["camera"].items()})
        if outlook.cell_size <= 0:
            raise ValueError("no such zoom")
    if (start, start.generation) == (edit, edit.generation):
        start = edit
    # Edits before the last are not stored, so rewinding stops at that one.
    past = (Moment(edit, edit),) if edit.generation < now.generation else ()
    return Opened(
        State(document, Moment(start, start), Moment(now, edit).counted(), past), (), outlook
    )


def _pattern(archive: zipfile.ZipFile, described: Any) -> Pattern:
    planes = [unpack(archive.read(member)) for member in described["planes"]]
    rule, generation = Rule(described["rule"]), int(described["generation"])
    return assemble(planes, rule, generation, described["comments"])


@contextmanager
def _reading(file: BinaryIO) -> Iterator[tuple[zipfile.ZipFile, Any]]:
    """Whatever is wrong with the contents, here or in the enclosed code, is an UnreadableError."""
    try:
        with zipfile.ZipFile(file) as archive:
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
