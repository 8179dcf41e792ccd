"""Gets the bytes of a pattern from a file or a pipe, unzipped and within the limit."""

import io
from collections.abc import Iterator
from typing import IO

from wlgol import watch
from wlgol.errors import PatternError
from wlgol.formats.limits import MAX_TEXT, text_too_long

_GZIP_MAGIC = b"\x1f\x8b"
_CHUNK = 1 << 20
_HELD_ON_TRUST = 16 << 20


def read_all(file: IO[bytes]) -> bytes:
    size = 0  # a pipe or a device does not tell
    if file.seekable():
        start = file.tell()
        size = file.seek(0, io.SEEK_END) - start
        file.seek(start)
    if size > MAX_TEXT:
        raise text_too_long()
    return file.read() if size else _joined(_chunks(file))


def unzipped(data: bytes, only_first: int | None = None) -> bytes:
    """The data, or what it unzips to. With `only_first`, the data may be just the start."""
    if len(data) > MAX_TEXT:
        raise text_too_long()
    if not data.startswith(_GZIP_MAGIC):
        return data
    import gzip
    import zlib

    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            text = file.read(only_first or _HELD_ON_TRUST)
            if only_first or len(text) < _HELD_ON_TRUST:
                return text
            # Measure a long text before holding it, so that a bomb is refused in little memory.
            del text
            file.seek(0)
            for _ in _chunks(file):
                pass
            file.seek(0)
            return _joined(_chunks(file))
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


def _joined(chunks: Iterator[bytes]) -> bytes:
    whole = io.BytesIO()  # grows in place, where join would hold everything twice
    whole.writelines(chunks)
    return whole.getvalue()
