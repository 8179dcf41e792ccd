"""Zip archives, read in memory. A member's name is only ever a key, never a path on the disk."""

import io
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from posixpath import basename, dirname

from wlgol.errors import LimitError, PatternError
from wlgol.formats import limits, streams
from wlgol.life.rule_places import MAX_RULE_FILE, RuleFile

MAX_MEMBERS = 10_000

_MEMBER_SIGNATURE = b"PK\x01\x02"  # starts each entry of the archive's directory
_PATTERNS = (".rle", ".mc", ".lif", ".life", ".cells", ".mcl", ".l")
_NOT_PATTERNS = (".rule", ".table", ".tree", ".colors", ".icons", ".lua", ".py", ".pl", ".zip")
_DOCUMENTS = (".doc", ".htm", ".html", ".md", ".pdf", ".png", ".gif", ".jpg")
_MOST_LISTED = 20


class Archive:
    def __init__(self, data: bytes, name: str) -> None:
        self.name, self._data = name, data
        # zipfile makes an object for each member, so count them first.
        if data.count(_MEMBER_SIGNATURE) > MAX_MEMBERS:
            raise LimitError(f"the zip passes the limit of {MAX_MEMBERS:,} members")
        with _reporting_damage():
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        members = {_as_typed(info.filename): info for info in self._zip.infolist()}
        self._members = {path: info for path, info in members.items() if not _is_hidden(path)}

    def __reduce__(self) -> tuple[type["Archive"], tuple[bytes, str]]:
        return Archive, (self._data, self.name)

    def patterns(self) -> list[str]:
        """The members that are named like patterns or, if there are none, that may be some."""
        names = {name: name.lower().removesuffix(".gz") for name in sorted(self._members)}
        return [name for name, lower in names.items() if lower.endswith(_PATTERNS)] or [
            name
            for name, lower in names.items()
            if not lower.endswith(_NOT_PATTERNS + _DOCUMENTS) and "readme" not in lower
        ]

    def choose(self, member: str | None) -> str:
        """The member that was asked for, or else the only pattern."""
        if member is not None and _as_typed(member) in self._members:
            return _as_typed(member)
        patterns = self.patterns()
        if member is None and len(patterns) == 1:
            return patterns[0]
        if not patterns:
            raise PatternError(f"the zip holds no pattern{_listing(', only', list(self._members))}")
        if member is None:
            problem = f"the zip holds {len(patterns):,} patterns; add one to its name, after a /"
            raise PatternError(_listing(f"{problem}:", patterns))
        raise PatternError(_listing(f"the zip has no member {member!r}; it holds", patterns))

    def rule_file(self, member: str, file_name: str) -> RuleFile | None:
        """A rule file from any folder of the zip, by preference from that of the member."""
        found = [name for name in self._members if basename(name) == file_name]
        if not found:
            return None
        nearest = min(found, key=lambda name: dirname(name) != dirname(member))
        return RuleFile(self.read(nearest, MAX_RULE_FILE + 1), f"{self.name}/{nearest}")

    def size_of(self, member: str) -> int:
        return self._members[member].file_size

    def read(self, member: str, only_first: int | None = None) -> bytes:
        info = self._members[member]
        if info.flag_bits & 1:
            raise PatternError("is encrypted; unpack the zip first")
        # zipfile cannot limit what its other methods unpack in one step.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise PatternError("is packed by a method other than deflate; unpack the zip first")
        if only_first is None and info.file_size > limits.MAX_TEXT:
            raise limits.text_too_long()
        with _reporting_damage(), self._zip.open(info) as file:
            return streams.read_in_chunks(file) if only_first is None else file.read(only_first)


def _as_typed(name: str) -> str:
    """Windows may store a name with backslashes, and macOS with its accents apart."""
    return unicodedata.normalize("NFC", name.replace("\\", "/").removeprefix("./"))


def _is_hidden(name: str) -> bool:
    """Folders, dot files and the metadata that macOS adds."""
    return basename(name)[:1] in ("", ".") or "__MACOSX" in name.split("/")


def _listing(lead: str, names: list[str]) -> str:
    more = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
    return f"{lead} {', '.join(name[:200] for name in names[:_MOST_LISTED])}{more}" if names else ""


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, RuntimeError):
        raise PatternError("the zip is damaged or cut short") from None
