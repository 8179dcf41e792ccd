"""Cuts a file or a pipe into its patterns. A stream of RLE is held only a block at a time."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import IO

from wlgol.errors import LimitError
from wlgol.formats import limits, streams, unwrapping
from wlgol.formats.parsing import Origin
from wlgol.formats.text import decoded
from wlgol.formats.unwrapping import InlineRule, start_of_next, start_of_rle
from wlgol.life.rule_places import RuleFile, RuleSource


def split(file: IO[bytes], origin: Origin) -> Iterator[tuple[bytes, Origin]]:
    """The decoded text of each pattern. Outside a post's blocks, only RLE can hold several."""
    text, line, is_first, is_post = b"", 1, True, False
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
        if is_post := is_first and unwrapping.is_post(text):
            continue  # a post is read whole
        start, cells = 0, start_of_rle(text) if is_first else 0
        while cells is not None and (end := start_of_next(text, cells)) is not None:
            yield text[start:end], Origin(*origin[:3], shared, line, is_one_of_several=True)
            line += text.count(b"\n", start, end)
            start, cells, is_first = end, end, False
        text = text[start:]
    if is_post:
        yield from _in_post(text, origin, shared)
    else:
        yield text, origin if is_first else Origin(*origin[:3], shared, line, True)


def _blocks(file: IO[bytes]) -> Iterable[bytes]:
    """A file that is small, or seems to be one large pattern, is best read in one piece."""
    if not file.seekable():
        return streams.blocks(file)
    if streams.size_of(file) > streams.BLOCK:
        start = file.tell()
        head = decoded(streams.gunzipped(file.read(streams.BLOCK), only_first=streams.BLOCK // 2))
        file.seek(start)
        if (cells := start_of_rle(head)) is not None and start_of_next(head, cells) is not None:
            return streams.blocks(file)
    return [streams.gunzipped(streams.read_all(file))]


def _in_post(text: bytes, origin: Origin, rules: RuleSource | None) -> list[tuple[bytes, Origin]]:
    found = [
        (pattern, Origin(*origin[:3], rules, 1 + lines_above, is_one_of_several=True))
        for pattern, lines_above in unwrapping.patterns_in_post(text)
    ]
    return found if len(found) > 1 else [(text, origin)]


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
