"""Comment lines. A name or an author is a comment that starts `Name:` or `Author:`.

That is how plaintext files write them, so they pass from any format to any other.
"""

from collections.abc import Iterable, Iterator

from wlgol.formats.text import printable

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
_LABELS = {"N": "Name: ", "O": "Author: "}

# Golly reads the rest of a much longer line as a new one, which could then pass for cells.
_LONGEST_LINE = 2000


def split_tag(line: str) -> tuple[str, str]:
    """Part `#C text` into its tag and its text. One space may divide them; more are text."""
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


def comment_lines(comments: Iterable[str], prefix: str, labelled: bool = False) -> str:
    """Each comment after the prefix. If `labelled`, names and authors get their own tags."""
    lines = []
    for comment in _safe_lines(comments):
        line = prefix + comment
        for tag, label in _LABELS.items():
            if labelled and comment.startswith(label):
                line = f"#{tag} {comment.removeprefix(label)}"
        lines.append(line.rstrip() + "\n")
    return "".join(lines)


def _safe_lines(comments: Iterable[str]) -> Iterator[str]:
    for comment in comments:
        text = printable(comment).rstrip()
        for start in range(0, max(len(text), 1), _LONGEST_LINE):
            yield text[start : start + _LONGEST_LINE]
