"""Rules that go by a name, and what to say of a name that is not known."""

import re
from collections.abc import Iterable

from wlgol.errors import RuleError

NAMED = {
    "Life": "B3/S23",
    "HighLife": "B36/S23",
    "Day & Night": "B3678/S34678",
    "Seeds": "B2/S",
    "Morley": "B368/S245",
    "tlife": "B3/S2-i34q",
    "Brian's Brain": "/2/3",
    "Star Wars": "345/2/4",
    "2x2": "B36/S125",
    "34 Life": "B34/S34",
    "Amoeba": "B357/S1358",
    "Anneal": "B4678/S35678",
    "AntiLife": "B0123478/S01234678",
    "Assimilation": "B345/S4567",
    "Coagulations": "B378/S235678",
    "Coral": "B3/S45678",
    "Diamoeba": "B35678/S5678",
    "DotLife": "B3/S023",
    "DryLife": "B37/S23",
    "EightLife": "B3/S238",
    "Fredkin": "B1357/S02468",
    "Gnarl": "B1/S1",
    "HoneyLife": "B38/S238",
    "Just Friends": "B2-a/S12",
    "Life without Death": "B3/S012345678",
    "Live Free or Die": "B2/S0",
    "LongLife": "B345/S5",
    "Maze": "B3/S12345",
    "Mazectric": "B3/S1234",
    "Pedestrian Life": "B38/S23",
    "Pseudo Life": "B357/S238",
    "Replicator": "B1357/S1357",
    "Serviettes": "B234/S",
    "Stains": "B3678/S235678",
    "Vote": "B5678/S45678",
    "Walled Cities": "B45678/S2345",
    "Banners": "2367/3457/5",
    "Bloomerang": "234/34678/24",
    "Caterpillars": "124567/378/4",
    "Cooties": "23/2/8",
    "Fireworks": "2/13/21",
    "Frogs": "12/34/3",
    "Lava": "12345/45678/8",
    "Lines": "012345/458/3",
    "Sticks": "3456/2/6",
    "Transers": "345/26/5",
    "Xtasy": "1456/2356/16",
}

_OTHER_NAMES = {
    "Conway": "Life",
    "Conway's Life": "Life",
    "Game of Life": "Life",
    "Conway's Game of Life": "Life",
    "Day Night": "Day & Night",
    "Move": "Morley",
    "Flakes": "Life without Death",
    "Persian Rug": "Serviettes",
}

BUILT_IN_TABLES = ("WireWorld", "Langtons-Loops", "JvN29", "Nobili32", "Hutton32")
_OLD_TABLE_NAMES = {"JvN-32": "Nobili32", "modJvN-32": "Hutton32"}
_SUGGESTED_TOO = ("LifeHistory", "LifeSuper", "LifeInvestigator")

_UNSUPPORTED = {
    r"[bs0-9xyz/]*/[bs0-9xyz/]*l[eiov]?|b[0-9xyz]*s[0-9xyz]*l[eiov]?": "triangular rules",
    r"m[0-9]+,.*|ms,d.*": "Margolus rules",
    r"[^|]+\|.+": "alternating rules",
}
_ALMOST_A_NOTATION = r"|[bs]?[0-9/][-_/0-9abceghijknqrstvwyz]*"


class UnknownRuleError(RuleError):
    """The text is in no notation, and no rule has it as a name."""


def _key(name: str) -> str:
    return re.sub(r"[-_'\u2019 ]", "", name.lower().replace("&", "and"))


_BY_KEY = {_key(name): name for name in NAMED} | {
    _key(other): name for other, name in _OTHER_NAMES.items()
}
_TABLES_BY_KEY = {_key(name): name for name in BUILT_IN_TABLES} | {
    _key(old): name for old, name in _OLD_TABLE_NAMES.items()
}


def named_rule(text: str) -> str | None:
    """The notation for the rule of this name, in any case and with any punctuation."""
    name = _BY_KEY.get(_key(text))
    return None if name is None else NAMED[name]


def built_in_table(text: str) -> str | None:
    """The canonical name of a built-in table, from one in any case and with any punctuation."""
    return _TABLES_BY_KEY.get(_key(text))


def why_malformed(text: str) -> str | None:
    """What is wrong with text that no family reads, unless it seems to be a name."""
    for shape, family in _UNSUPPORTED.items():
        if re.fullmatch(shape, text.lower()):
            return f"{family} are not supported"
    if re.fullmatch(_ALMOST_A_NOTATION, text.lower()):
        return "expected a name such as HighLife, or a rule such as B36/S23 or 345/2/4"
    return None


def nearest_names(text: str, tables: Iterable[str]) -> list[str]:
    """Up to three known names, those of these tables included, that the text may have meant."""
    import difflib

    known = {_key(name): name for name in (*tables, *_SUGGESTED_TOO)} | _TABLES_BY_KEY | _BY_KEY
    key = _key(text)
    close = difflib.get_close_matches(key, known, cutoff=0.8)
    if not close:
        close = [k for k in known if min(len(k), len(key)) > 3 and _one_starts_other(k, key)]
        close = close or difflib.get_close_matches(key, known, cutoff=0.65)
    return list(dict.fromkeys(known[each] for each in close))[:3]


def _one_starts_other(first: str, second: str) -> bool:
    return first.startswith(second) or second.startswith(first)


def without_marks(text: str) -> str | None:
    """The base of a History or Super rule, whose extra states only mark cells; else None."""
    match = re.fullmatch(r"([^:]+?)(?:history|super)\s*(:.*)?", text.strip(), re.IGNORECASE)
    return None if match is None else match[1] + (match[2] or "")
