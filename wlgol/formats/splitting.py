"""Cuts a file or a pipe into its RLE patterns as it is read, holding only a block of it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import IO

from wlgol.errors import LimitError
from wlgol.formats import limits, streams, unwrapping
from wlgol.formats.parsing import Origin
from wlgol.formats.text import decoded
from wlgol.formats.unwrapping import InlineRule, start_of_next
from wlgol.life.rule_places import RuleFile


def split(file: IO[bytes], origin: Origin) -> Iterator[tuple[bytes, Origin]]:
    """The decoded text of each pattern. Text in any other format than RLE is one pattern."""
    text, line, is_first = b"", 1, True
    waiting: list[bytes] = []
    size = 0  # of the blocks that are waiting
    rules: dict[str, InlineRule] = {}
    for block in chain(_blocks(file), [b""]):
        waiting.append(decoded(block))
        size += len(block)
        if len(text) + size > limits.MAX_TEXT:
            raise limits.text_too_long()
        if block and size + streams.BLOCK < len(text):
            continue  # a long pattern is searched again only each time that it has doubled
        if not size and text:
            break
        text, waiting, size = text + b"".join(waiting), [], 0
        rules = _rules_so_far(rules, text, origin.name, line)
        shared = partial(_rule_file, tuple(rules.values()), origin) if rules else origin.rules
        start, cells = 0, _start_of_rle(text) if is_first else 0
        while cells is not None and (end := start_of_next(text, cells)) is not None:
            yield text[start:end], Origin(*origin[:3], shared, line, is_one_of_several=True)
            line += text.count(b"\n", start, end)
            start, cells, is_first = end, end, False
        text = text[start:]
    yield text, origin if is_first else Origin(*origin[:3], shared, line, is_one_of_several=True)


def _blocks(file: IO[bytes]) -> Iterable[bytes]:
    """A file that is small, or seems to be one large pattern, is best read in one piece."""
    if not file.seekable():
        return streams.blocks(file)
    if streams.size_of(file) > streams.BLOCK:
        start = file.tell()
        head = decoded(streams.gunzipped(file.read(streams.BLOCK), only_first=streams.BLOCK // 2))
        file.seek(start)
        if (cells := _start_of_rle(head)) is not None and start_of_next(head, cells) is not None:
            return streams.blocks(file)
    return [streams.gunzipped(streams.read_all(file))]


def _start_of_rle(text: bytes) -> int | None:
    if kind := unwrapping.format_at_start(text):
        return 0 if kind == "rle" else None
    return unwrapping.start_of_first(text)


def _rule_file(rules: tuple[InlineRule, ...], origin: Origin, name: str) -> RuleFile | None:
    return unwrapping.file_named(rules, name) or (origin.rules(name) if origin.rules else None)


def _rules_so_far(
    rules: dict[str, InlineRule], text: bytes, name: str, line: int
) -> dict[str, InlineRule]:
    """An inline rule serves the patterns around it too, as it does in a post."""
    with suppress(LimitError):  # the pattern that holds such a rule will say so
        _, found = unwrapping.without_inline_rules(text, name, line)
        rules = rules | {rule.name: rule for rule in found}
    return dict(list(rules.items())[-unwrapping.MAX_INLINE_RULES :])
