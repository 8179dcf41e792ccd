"""Separates the rule in a header from the fields and remarks that follow it.

Golly ends a rule at the first space. People also write `B3 / S23` and `Day & Night`, so here a
space ends a rule only where the rule does not plainly go on.
"""

import re

from wlgol.life.rule import Rule, is_spelling
from wlgol.life.rule_names import built_in_table, forum_rule, named_rule

_REMARK_START = r"[,;]\s*+[A-Za-z]\w*+\s*+=|[;(]|\s(?:[#\[]|//|-+\s)"
_NAME_WITH_BRACKETS = r"[^\s,;(]++\([^\s,;]*+"  # a table's, such as Loop(2)
_NAME_AND_GRID = r"(?i)[^:]++:\s*+[PTKCS][0-9](?:,\s++(?=[0-9])|\S)*+(?=\s++[a-z])"
_SPEED = r"[0-9]*c/[0-9]+"
_LATTICES = (r"(?i)\(?hex", "H"), (r"(?i)\(?von.?neumann", "V")
_SECOND_RULE = r"(?i)\(?(?:(?:or |rule ?= ?)([^)]++)|([bs][0-9/][^)]*+))\)?"
_NOTATION_START = r"(?i)[bs]\s*[0-9/]|[0-9]*+\s*+[/,]|[0-9][-a-z0-9]*+/|[rwg][0-9]|map\S{6}"
_NOTATION = r"""(?ix)
    (?: [bs][-0-9a-z]*+ \s++ (?=[bs][0-9]) )?                # B3 S23
    (?: [bs] \s++ [0-9]++ \s*+ / \s*+ [bs] \s*+ )?           # B 3/S 23
    (?: : \s*+ [ptkcs] \s++ (?=[0-9])                        # :T 30
      | / [cg] \s++ (?=[0-9])                                # B2/S345/C 4
      | / [bs] \s++ (?=[0-9]++ \s*+ (?::|$))                 # B3/S 23
      | \S
      | \s++ (?=[hv] \s*+ (?::|$))                           # B2/S34 H
      | (?<=[/:_]) \s++                                      # B3/ S23
      | \s++ (?=[/:,] | (?:history|super|investigator)\b)    # B3/S23 :T30
      | (?<=,) \s++ (?=[cmsb]?[0-9] | [sb](?:,|$) | n(?:\S|[w@]\w+)(?:[\s:,]|$))  # R5, C0, ...
    )*+"""


def split_remark(field: str) -> tuple[str, str]:
    """The rule, and whatever follows it."""
    text = " ".join(field.split())
    if " " not in text and text.replace("/", "").isalnum():
        return text, ""
    remark = re.compile(_REMARK_START).search(text, _end_of_bracketed_name(text) or 1)
    rule = _leading_rule(text[: remark.start()] if remark else text)
    return rule.rstrip().rstrip(","), text[len(rule) :].lstrip(",;").strip()


def conflict(first: str, second: str) -> bool:
    """Whether two texts spell out different rules. Marks and grids make no difference."""
    are_rules = is_spelling(first) and is_spelling(second)
    return are_rules and Rule(first).base.name != Rule(second).base.name


def other_reading(rule: str, remark: str) -> Rule | None:
    """Another rule that may be meant, if what was taken for a remark is more than that."""
    if not is_spelling(rule) or re.fullmatch(_SPEED, remark):
        return None
    taken, rest = Rule(rule), remark.replace(" ", "")
    readings = [rule + rest, f"{rule}:{rest}"]
    readings += [rule + suffix for word, suffix in _LATTICES if re.match(word, remark)]
    if second := re.fullmatch(_SECOND_RULE, remark):
        readings += [text for text in second.groups() if text and conflict(rule, text)]
    return next(
        (Rule(text) for text in readings if is_spelling(text) and Rule(text) != taken), None
    )


def _end_of_bracketed_name(text: str) -> int | None:
    name = re.match(_NAME_WITH_BRACKETS, text)
    stem = text.partition("(")[0]
    return name.end() if name and not (is_spelling(stem) or built_in_table(stem)) else None


def _leading_rule(text: str) -> str:
    if is_notation(text) and (notation := re.match(_NOTATION, text)):
        return notation[0]
    if named := re.match(_NAME_AND_GRID, text):
        return named[0]
    return text if ":" in text else re.split(r",(?!\S)", text)[0]  # Ring1,2 is a name


def is_notation(text: str) -> bool:
    """Whether the text starts like a rule that is spelt out, rather than named."""
    return re.match(_NOTATION_START, text) is not None


def name_before_remark(text: str) -> str | None:
    """The first word of `WireWorld clock`, to try when the whole text names no rule.

    Names such as Life and Vote are everyday words, and `Life on the Edge` is another rule, so
    those are never taken from a phrase.
    """
    first, *rest = text.split(maxsplit=1) or [""]
    if (
        not rest
        or is_notation(text)
        or re.search(r"(?i):\s*[PTKCS][0-9]", rest[0])
        or named_rule(first)
        or forum_rule(first)
    ):
        return None
    return first
