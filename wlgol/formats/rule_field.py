"""Separates the rule in a header from the fields and remarks that follow it.

Golly ends a rule at the first space. People also write `B3 / S23` and `Day & Night`, so here a
space ends a rule only where the rule does not plainly go on.
"""

import re

from wlgol.life.rule_names import named_rule

_REMARK_START = r"[,;]\s*+[A-Za-z]\w*+\s*+=|[;(]|\s(?:[#\[]|//|-+\s)"
_NOTATION_START = r"(?i)[bs]\s*[0-9/]|[0-9]*+\s*+[/,]|[0-9][-a-z0-9]*+/|[rwg][0-9]|map\S{6}"
_NOTATION = r"""(?ix)
    (?: [bs][-0-9a-z]*+ \s++ (?=[bs][0-9]) )?                # B3 S23
    (?: [bs] \s++ [0-9]++ \s*+ / \s*+ [bs] \s*+ )?           # B 3/S 23
    (?: \S
      | (?<=[/:_]) \s++                                      # B3/ S23
      | \s++ (?=[/:,] | (?:history|super|investigator)\b)    # B3/S23 :T30
      | (?<=,) \s++ (?=[cmsb]?[0-9] | [sb](?:,|$) | n(?:\S|[w@]\w+)(?:[\s:,]|$))  # R5, C0, ...
    )*+"""


def split_remark(field: str) -> tuple[str, str]:
    """The rule, and whatever follows it."""
    text = field.strip()
    if " " not in text and text.replace("/", "").isalnum():
        return text, ""
    remark = re.compile(_REMARK_START).search(text, 1)
    rule = text[: remark.start()] if remark else text
    if is_notation(rule) and (notation := re.match(_NOTATION, rule)):
        rule = notation[0]
    elif ":" not in rule:
        rule = rule.partition(",")[0]
    return rule.rstrip().rstrip(","), text[len(rule) :].lstrip(",;").strip()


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
    ):
        return None
    return first
