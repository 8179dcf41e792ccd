"""Finds the commands of a LifeViewer script, which stands between `[[` and `]]` in comments.

A script is only ever data. Each word and command knows its place, as offsets into the comments
joined by line breaks, so `rewritten` can change one command and leave all other text as it was.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

# A script of more words is ignored whole. So many take a fifth of a second to read, and would
# make fifteen thousand labels.
MAX_WORDS = 100_000

SOUP_COMMANDS = "RANDOMIZE", "RANDOMIZE2"
# A file with this comment is read with no cells from its script. Saved files hold these very words.
CELLS_ARE_COMPLETE = "wlgol saved all the cells here, and adds none from the script."

_OPENING = r"(?<!\S)\[\[(?!\S)"
_ENDS = r"(?=\s|\]\]|\Z)"
_CURLY = '[“”„"]'
# A text ends at a quote mark that ends a word. Curly marks within straight ones are plain text.
_WORD = (
    rf'(?s)"(?P<straight>(?:\\.?|(?!"{_ENDS}).)*+)"?'
    rf"|{_CURLY}(?P<curly>(?:\\.?|(?!{_CURLY}{_ENDS}).)*+){_CURLY}?"
    r"|\]\]|(?:(?!\]\])\S)++"
)
_NAME = "[A-Z]+|RANDOMIZE2|STATE1FIT"
_DECIMAL = r"[-+]?(?:[0-9]{1,30}(?:\.[0-9]{0,30})?|\.[0-9]{1,30})"

# How many words after these commands are arguments even if they look like commands.
_NAMES_TAKEN = {
    **dict.fromkeys(("PASTE", "PASTEMODE", "PASTET", "RANDSEED", "RECIPE"), 1),
    **dict.fromkeys(("COLOR", "COLOUR", "RLE"), 2),
}
_AFTER_LABEL_COMMANDS = "ALL", "CENTER", "FIXED", "LEFT", "OFF", "RIGHT"  # are arguments too


class Word(NamedTuple):
    text: str  # of a quoted text: what it says, without its quote marks and escapes
    is_quoted: bool
    start: int
    end: int

    @property
    def number(self) -> Fraction | None:
        """The value of `3`, `-0.5` or `1/2`. No number has more than 30 digits on either side."""
        found = re.fullmatch(f"({_DECIMAL})(?:/({_DECIMAL}))?", self.text)
        if self.is_quoted or not found or not (divisor := Fraction(found[2] or 1)):
            return None
        return Fraction(found[1]) / divisor


class Command(NamedTuple):
    """A word in capitals, and the words up to the next one. `COLOR LABEL Red` is one command."""

    name: str
    arguments: tuple[Word, ...]
    start: int
    end: int

    @property
    def numbers(self) -> tuple[Fraction, ...]:
        """The numbers that the arguments start with."""
        values = []
        for word in self.arguments:
            if (value := word.number) is None:
                break
            values.append(value)
        return tuple(values)


class Block(NamedTuple):
    """One `[[ … ]]`. If it is not closed, it runs to the end of the comments."""

    commands: tuple[Command, ...]
    start: int
    end: int


def cell_size_at(zoom: int | Fraction) -> Fraction:
    """The pixels in a cell's side. A negative zoom gives the cells in a pixel."""
    return -1 / Fraction(zoom) if zoom < 0 else Fraction(zoom)


def has_script(comments: Sequence[str]) -> bool:
    return any("[[" in line and re.search(_OPENING, line) for line in comments)


def commands(comments: Sequence[str]) -> tuple[Command, ...]:
    """The commands of all the blocks, in order."""
    return tuple(command for block in blocks(comments) for command in block.commands)


def adds_cells(comments: Sequence[str]) -> bool:
    return any(command.name in ("PASTE", *SOUP_COMMANDS) for command in commands(comments))


def blocks(comments: Sequence[str]) -> tuple[Block, ...]:
    """No blocks, though `has_script` is true, means that the script passes `MAX_WORDS`."""
    return _blocks("\n".join(comments)) if has_script(comments) else ()


@lru_cache(maxsize=4)
def _blocks(text: str) -> tuple[Block, ...]:
    text = text.replace("\u200b", " ")  # forums break long words with spaces of no width
    found, end, count = [], 0, 0
    while opening := re.compile(_OPENING).search(text, end):
        words, end = [], len(text)
        for match in re.compile(_WORD).finditer(text, opening.end()):
            if (count := count + 1) > MAX_WORDS:
                return ()
            if match[0] == "]]":
                end = match.end()
                break
            said = _unescaped(match[match.lastgroup]) if match.lastgroup else match[0]
            words.append(Word(said, bool(match.lastgroup), *match.span()))
        found.append(Block(tuple(_grouped(words)), opening.start(), end))
    return tuple(found)


def _unescaped(text: str) -> str:
    """A text that is wrapped over several comments is still one line."""
    return re.sub(r'\\([n"\\])', lambda found: found[1].replace("n", "\n"), text.replace("\n", " "))


def _grouped(words: Sequence[Word]) -> Iterator[Command]:
    starts, next_free, last = [], 0, ""
    for index, word in enumerate(words):
        if word.text in _AFTER_LABEL_COMMANDS and last.startswith(("LABEL", "ARROW", "POLY")):
            continue
        if index >= next_free and not word.is_quoted and re.fullmatch(_NAME, word.text):
            starts.append(index)
            next_free, last = index + 1 + _NAMES_TAKEN.get(word.text, 0), word.text
    for first, stop in zip(starts, [*starts[1:], len(words)], strict=False):
        name, *arguments = words[first:stop]
        yield Command(name.text, tuple(arguments), name.start, words[stop - 1].end)


def rewritten(
    comments: Sequence[str], changes: Iterable[tuple[Word | Command | Block, str]]
) -> tuple[str, ...]:
    """The comments with each of these parts, which must not overlap, replaced by its new text.

    A block or a line that the changes leave empty is removed.
    """
    if not (spans := sorted((part.start, part.end, new) for part, new in changes)):
        return tuple(comments)
    text, done = "\n".join(comments), 0
    pieces: list[str] = []
    for start, end, new in spans:
        pieces += text[done:start], new or "\0"  # which marks a gap; no readable comment holds it
        done = end
    text = "".join(pieces) + text[done:]
    text = re.sub(r"(?<!\S)\[\[\s++\0[\s\0]*+\]\]", "\0", text)
    lines = (_without_gaps(line) for line in text.split("\n"))
    return tuple(line for line in lines if line is not None)


def _without_gaps(line: str) -> str | None:
    if "\0" not in line:
        return line
    return re.sub("\0[ \0]*+", "", line).rstrip() or None


def without_scripts(comments: Sequence[str]) -> tuple[str, ...]:
    """The comments that are meant for people."""
    kept = rewritten(comments, ((block, "") for block in blocks(comments)))
    return tuple(line for line in kept if line != CELLS_ARE_COMPLETE)
