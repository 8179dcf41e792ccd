"""A rule file as a list of sections, each of which knows where it came from."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wlgol.errors import RuleError
from wlgol.watch import checkpoint

MAX_LINES = 1 << 20
MAX_SECTIONS = 1000

_LINES_PER_POLL = 1024
_FENCES = "```", "~~~", "[/code]"  # what is left of the post that a rule was copied from
# Golly wants `@` in the first column. A paste may be indented, but so may prose that names a
# section, so an indented heading must have its line to itself.
_HEADING = re.compile(
    r"^(?:[^\S\n]*@(TABLE|TREE|COLORS|NAMES|ICONS)[^\S\n]*(?:#.*)?|[^\S\n]*@(RULE)\b.*|@.*)$\n?",
    re.MULTILINE | re.IGNORECASE,
)


class Section(NamedTuple):
    kind: str  # such as "TABLE"; empty if wlgol has no use for it
    heading: str
    body: str
    origin: str  # the file, for messages
    line: int  # of the heading

    def lines(self) -> Iterator[tuple[int, str]]:
        """The number and the text of each line that holds more than a comment."""
        for number, line in enumerate(self.body.split("\n"), self.line + 1):
            if number % _LINES_PER_POLL == 0:
                checkpoint()
            if (text := line.partition("#")[0].strip()) and text not in _FENCES:
                yield number, text

    def error(self, line: int, cause: object) -> RuleError:
        return RuleError(f"{self.origin}, line {max(line, 1)}: {cause}")


def split_sections(text: str, origin: str, first_line: int) -> list[Section]:
    """The sections of the first rule in a text."""
    if text.count("\n") > MAX_LINES:
        raise RuleError(f"{origin}: a rule file has at most {MAX_LINES:,} lines")
    sections: list[Section] = []
    line, position, is_named = first_line, 0, False
    match = _HEADING.search(text)
    while match:
        kind = (match[1] or match[2] or "").upper()
        if kind == "RULE" and is_named:
            break
        is_named |= kind == "RULE"
        line += text.count("\n", position, match.start())
        position = match.start()
        following = _HEADING.search(text, match.end())
        body = text[match.end() : following.start() if following else None]
        sections.append(Section(kind, match[0].strip(), body, origin, line))
        match = following
        if len(sections) > MAX_SECTIONS:
            raise sections[-1].error(line, f"a rule file has at most {MAX_SECTIONS:,} sections")
    return sections


def first_section(sections: list[Section], *kinds: str) -> Section | None:
    return next((section for section in sections if section.kind in kinds), None)


def join_sections(name: str, sections: list[Section]) -> str:
    """The text of a rule file with this name."""
    about = first_section(sections, "RULE")
    parts = [f"@RULE {name}\n{about.body if about else ''}"]
    parts += [f"{each.heading}\n{each.body}" for each in sections if each.kind != "RULE"]
    return "".join(part if part.endswith("\n") else part + "\n" for part in parts)


def quoted(text: str) -> str:
    """A piece of a file, fit for a message."""
    return repr(text if len(text) <= 40 else text[:40] + "...")
