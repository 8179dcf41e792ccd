"""The colours and names of a table's states, from the @COLORS and @NAMES sections."""

import re

from wlgol.life.families.tables.sections import Section

_EMPTY, _RED, _YELLOW = 0x303030, (255, 0, 0), (255, 255, 0)  # Golly's defaults
_COLOUR_LINE = re.compile(r"(?:[0-9]{1,9}\b[\s,]*){4,6}")
_NAME_LINE = re.compile(r"^[^\S\n]*([0-9]{1,3})[^\S\n]+(\S.*)", re.MULTILINE)
_MAX_NAME = 100


def default_colours(states: int) -> tuple[int, ...]:
    return _EMPTY, *_gradient(states, _RED, _YELLOW)


def read_colours(section: Section, defaults: tuple[int, ...]) -> tuple[int, ...]:
    """Like Golly, this ignores each line that it cannot use."""
    gradient: tuple[int, ...] = ()
    single: dict[int, tuple[int, ...]] = {}
    for _, text in section.lines():
        match = _COLOUR_LINE.match(text)
        numbers = tuple(map(int, re.findall(r"[0-9]+", match[0]))) if match else ()
        if len(numbers) == 6:  # it covers every state but 0
            gradient, single = numbers, {0: single[0]} if 0 in single else {}
        elif numbers and numbers[0] < len(defaults):
            single[numbers[0]] = numbers[1:4]
    if gradient:
        defaults = defaults[0], *_gradient(len(defaults), gradient[:3], gradient[3:])
    return tuple(_packed(single[s]) if s in single else each for s, each in enumerate(defaults))


def read_names(section: Section) -> dict[int, str]:
    return {
        int(match[1]): "".join(c if c.isprintable() else " " for c in match[2][:_MAX_NAME]).strip()
        for match in _NAME_LINE.finditer(section.body)
    }


def _gradient(states: int, first: tuple[int, ...], last: tuple[int, ...]) -> list[int]:
    """For state 1 and up."""
    steps = max(states - 2, 1)
    return [
        _packed(tuple(a + (b - a) * step // steps for a, b in zip(first, last, strict=True)))
        for step in range(states - 1)
    ]


def _packed(channels: tuple[int, ...]) -> int:
    return int.from_bytes(bytes(min(channel, 255) for channel in channels))
