"""Gets the bytes of a pattern from a file or a pipe, gunzipped and within the limit."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, cast

from wlgol import watch
from wlgol.errors import PatternError
from wlgol.formats.limits import MAX_TEXT, text_too_long

BLOCK = 1 << 20

_GZIP_MAGIC = b"\x1f\x8b"
_ZIP_MAGICS = (b"PK\x03\x04", b"PK\x05\x06")  # the second is an empty zip
_READ_UNMEASURED = 16 << 20  # a gzipped text up to this long is read in one pass


def is_zip(data: bytes) -> bool:
    return data.startswith(_ZIP_MAGICS)


def first_bytes(file: IO[bytes]) -> bytes:
    """Enough to tell a zip or a gzip by. They are left to be read."""
    if not file.seekable():
        return cast(io.BufferedReader, file).peek(4)
    start, data = file.tell(), file.read(4)
    file.seek(start)
    return data


def size_of(file: IO[bytes]) -> int:
    """The bytes that are left; 0 for a pipe or a device, which does not tell."""
    if not file.seekable():
        return 0
    start = file.tell()
    size = file.seek(0, io.SEEK_END) - start
    file.seek(start)
    return size


def read_all(file: IO[bytes]) -> bytes:
    if (size := size_of(file)) > MAX_TEXT:
        raise text_too_long()
    return file.read() if size else read_in_chunks(file)


def read_in_chunks(file: IO[bytes]) -> bytes:
    whole = io.BytesIO()  # grows in place, where join would hold everything twice
    whole.writelines(_chunks(file))
    return whole.getvalue()


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    size = 0
    while chunk := file.read(BLOCK):
        size += len(chunk)
        if size > MAX_TEXT:
            raise text_too_long()
        watch.checkpoint()
        yield chunk


def gunzipped(data: bytes, only_first: int | None = None) -> bytes:
    """The data, or what it gunzips to. With `only_first`, the data may be just the start."""
    if len(data) > MAX_TEXT:
        raise text_too_long()
    if not data.startswith(_GZIP_MAGIC):
        return data
    with _gunzipping(io.BytesIO(data)) as file:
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


def blocks(file: IO[bytes]) -> Iterator[bytes]:
    """The text, gunzipped, in whole lines as they come. Only a line's length is limited."""
    if first_bytes(file).startswith(_GZIP_MAGIC):
        with _gunzipping(file) as text:
            yield from _whole_lines(io.BufferedReader(cast(io.RawIOBase, text)))
    else:
        yield from _whole_lines(cast(io.BufferedReader, file))


def _whole_lines(file: io.BufferedReader) -> Iterator[bytes]:
    unfinished = bytearray()
    while chunk := file.read1(BLOCK):
        # A CR at the very end may be half of a CRLF.
        if end := chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1:
            yield b"".join((unfinished, chunk[:end]))
            unfinished.clear()
        unfinished += chunk[end:]
        if len(unfinished) > MAX_TEXT:
            raise text_too_long()
        watch.checkpoint()
    if unfinished:
        yield bytes(unfinished)


@contextmanager
def _gunzipping(file: IO[bytes]) -> Iterator[IO[bytes]]:
    import gzip
    import zlib

    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as text:
            yield cast(IO[bytes], text)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise PatternError("the gzip data is damaged or cut short") from None
