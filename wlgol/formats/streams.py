"""Gets the bytes of a pattern from a file or a pipe, gunzipped and within the limit."""

import io
import os
from collections.abc import Iterator
from typing import IO

from wlgol import watch
from wlgol.errors import PatternError
from wlgol.formats.limits import MAX_TEXT, text_too_long

_GZIP_MAGIC = b"\x1f\x8b"
_ZIP_MAGICS = (b"PK\x03\x04", b"PK\x05\x06")  # the second is an empty zip
_CHUNK = 1 << 20
_READ_UNMEASURED = 16 << 20  # a gzipped text up to this long is read in one pass


def is_zip(data: bytes) -> bool:
    return data.startswith(_ZIP_MAGICS)


def split_member(name: str) -> tuple[str, str | None]:
    """The zip and the member that `archive.zip/member` names; for any other name, it and None."""
    if "\0" in name:
        raise PatternError("is not a file's name")
    outer = name
    while not os.path.exists(outer) and "/" in outer:
        outer = outer.rpartition("/")[0]
    if outer != name and os.path.isfile(outer):
        with open(outer, "rb") as file:
            if is_zip(file.read(4)):
                return outer, name[len(outer) + 1 :] or None
    return name, None


def read_all(file: IO[bytes]) -> bytes:
    size = 0  # a pipe or a device does not tell
    if file.seekable():
        start = file.tell()
        size = file.seek(0, io.SEEK_END) - start
        file.seek(start)
    if size > MAX_TEXT:
        raise text_too_long()
    return file.read() if size else read_in_chunks(file)


def gunzipped(data: bytes, only_first: int | None = None) -> bytes:
    """The data, or what it gunzips to. With `only_first`, the data may be just the start."""
    if len(data) > MAX_TEXT:
        raise text_too_long()
    if not data.startswith(_GZIP_MAGIC):
        return data
    import gzip
    import zlib

    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            text = file.read(only_first or _READ_UNMEASURED)
            if only_first or len(text) < _READ_UNMEASURED:
                return text
            # Measure a long text before holding it, so that a bomb is refused in little memory.
            del text
            file.seek(0)
            for _ in _chunks(file):
                pass
            file.seek(0)
            return read_in_chunks(file)
    except (OSError, EOFError, zlib.error):
        raise PatternError("the gzip data is damaged or cut short") from None


def _chunks(file: IO[bytes] | io.BufferedIOBase) -> Iterator[bytes]:
    size = 0
    while chunk := file.read(_CHUNK):
        size += len(chunk)
        if size > MAX_TEXT:
            raise text_too_long()
        watch.checkpoint()
        yield chunk


def read_in_chunks(file: IO[bytes] | io.BufferedIOBase) -> bytes:
    whole = io.BytesIO()  # grows in place, where join would hold everything twice
    whole.writelines(_chunks(file))
    return whole.getvalue()
