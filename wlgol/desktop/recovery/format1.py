"""Reads the recovery files of wlgol 1.0. They are never written to.

Each is an uncompressed zip, whose checksums show any damage:

    wlgol.json   the version, the document, the camera, and the patterns "now" (as it was shown),
                 "edit" (as it was last edited) and "start" (which Reset returns to)
    N.tree       one bit plane, as `_packing` writes it; patterns name theirs, and may share them
"""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wlgol.app.tab.history import History
from wlgol.app.tab.state import Document, FileVersion, Moment, State
from wlgol.app.tab.tab import Opened
from wlgol.desktop.recovery.entries import decode_view
from wlgol.desktop.recovery.folder import UnreadableError, decoding
from wlgol.formats.text import printable
from wlgol.life.pattern import Pattern, assemble
from wlgol.life.rule import restore_rule
from wlgol.trees._packing import unpack


def summarise(path: Path) -> tuple[str, int, int, bool]:
    """The name, the generation, the population, and whether it has edits."""
    with _reading(path) as (_, header):
        name, now = printable(header["name"]), header["now"]
        return name, int(now["generation"]), int(now["population"]), bool(header["edited"])


def read(path: Path) -> Opened:
    with _reading(path) as (archive, header):
        now, edit, start = (_pattern(archive, header[role]) for role in ("now", "edit", "start"))
        document = Document(
            printable(header["name"]),
            None if header["edited"] else edit,
            int(header["saved_generation"]),
            header["path"] and Path(header["path"]),
            header["path_version"] and FileVersion(*header["path_version"]),
            bool(header["lossy"]),
        )
        view, _ = decode_view(tuple(header["camera"][key] for key in ("x", "y", "cell_size")), "1")
    if (start, start.generation) == (edit, edit.generation):
        start = edit
    history = History(State.recovered(start, Moment(now, edit)), is_edited=document.saved is None)
    return Opened(document, history.state, view=view, history=history)


def _pattern(archive: zipfile.ZipFile, described: Any) -> Pattern:
    planes = [unpack(archive.read(member)) for member in described["planes"]]
    rule, generation = restore_rule(described["rule"], None), int(described["generation"])
    return assemble(planes, rule, generation, described["comments"])


@contextmanager
def _reading(path: Path) -> Iterator[tuple[zipfile.ZipFile, Any]]:
    file = io.BytesIO(path.read_bytes())  # so that a read that fails is not taken for damage
    with decoding():
        try:
            with zipfile.ZipFile(file) as archive:
                header = json.loads(archive.read("wlgol.json"))
                if header["version"] > 1:
                    raise UnreadableError(newer=True)
                yield archive, header
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
            raise UnreadableError from error
