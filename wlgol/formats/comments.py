"""Comment lines. A name or an author is a comment that starts `Name:` or `Author:`.

That is how plaintext files write them, so they pass from any format to any other.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from wlgol.formats.text import printable
from wlgol.life.pattern import Pattern, may_have_script
from wlgol.life.rule import LIFE

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
_LABELS = {"N": "Name: ", "O": "Author: "}

_RULE_COMMENTS = (
    r"(?i)\s*rule(?:string)?\s*[:=]\s*(\S.*)",
    r"(?i)\s*(?:rule\s+)?"
    r"((?:B(?:[0-8]\S{0,80}?)?/S|B[0-8]\S{0,80}?S(?=[0-8])|S[0-8]\S{0,80}?/B|R[0-9]+,C)"
    r"(?:[0-9/:]\S*)?(?<![.,]))\s*",
)

# Golly reads the rest of a much longer line as a new one, which could then pass for cells.
_LONGEST_LINE = 2000


class Credits(NamedTuple):
    """A pattern's comments, with its name and author picked out."""

    name: str = ""
    author: str = ""
    notes: tuple[str, ...] = ()  # the other comments

    def comments(self) -> tuple[str, ...]:
        """The lines to give a Pattern."""
        fields = zip(_LABELS.values(), (self.name.strip(), self.author.strip()), strict=True)
        labelled = [label + text for label, text in fields if text]
        return tuple(map(printable, (*labelled, *self.notes)))


def credits_of(comments: Iterable[str]) -> Credits:
    """The first name and the first author among the comments, and the rest in their order."""
    found: dict[str, str] = {}
    notes = []
    for comment in comments:
        label, colon, text = comment.partition(":")
        if colon and label.strip() in ("Name", "Author") and label.strip() not in found:
            found[label.strip()] = text.strip()
        else:
            notes.append(comment)
    return Credits(found.get("Name", ""), found.get("Author", ""), tuple(notes))


def split_tag(line: str) -> tuple[str, str]:
    """Split `#C text` into its tag and its text. Spaces after the first belong to the text."""
    if line[1:2] in ("r", "R") and re.match("[BbSs][0-9/]", line[2:]):  # a rule, with no space
        return line[1], line[2:]
    rest = line[1:].lstrip(_LETTERS)
    return line[1 : len(line) - len(rest)], rest[1:] if rest[:1].isspace() else rest


def comment_in(line: str) -> str:
    """The comment that a line starting with `#` or `!` holds."""
    if line[0] == "!":
        return line[1:]
    tag, text = split_tag(line)
    if tag in _LABELS and text:
        return _LABELS[tag] + text
    return text if tag in ("", "C", "c", "D") else line[1:]


def rule_comment(comments: Sequence[str]) -> tuple[int, str] | None:
    """The index of the first comment that names a rule, and that rule.

    `Rule: …` comes before a comment that is only a rule. Such a one must be in a notation that
    nothing else looks like, for `Replicator` may be a title and `3/4/5` a date.
    """
    for form in _RULE_COMMENTS:
        for index, comment in enumerate(comments):
            if named := re.fullmatch(form, comment):
                return index, named[1]
    return None


def must_name_rule(pattern: Pattern) -> bool:
    """Whether a file that did not name the pattern's rule would open under another."""
    return pattern.rule != LIFE or rule_comment(list(_safe_lines(pattern.comments))) is not None


def comment_lines(comments: Iterable[str], prefix: str, labelled: bool = False) -> str:
    """Each comment after the prefix. If `labelled`, names and authors get their own tags."""
    lines, comments = [], list(_safe_lines(comments))
    if may_have_script(comments):
        from wlgol.formats.viewer_script import CELLS_ARE_COMPLETE, adds_cells

        if adds_cells(comments):  # opening the file must give these cells, and no more
            comments.append(CELLS_ARE_COMPLETE)
    for comment in comments:
        line = prefix + comment
        for tag, label in _LABELS.items():
            if labelled and comment.startswith(label):
                line = f"#{tag} {comment.removeprefix(label)}"
        lines.append(line.rstrip() + "\n")
    return "".join(lines)


def _safe_lines(comments: Iterable[str]) -> Iterator[str]:
    for comment in comments:
        text = printable(comment).rstrip()
        start = 0
        while len(text) - start > _LONGEST_LINE:  # a break at a space keeps a script's words whole
            space = text.rfind(" ", start + 1, start + _LONGEST_LINE)
            yield text[start : start + _LONGEST_LINE if space < 0 else space]
            start = space + 1 or start + _LONGEST_LINE
        yield text[start:]
