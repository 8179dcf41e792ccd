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

# Names from the conwaylife.com forum. Each began as a table's, so such a table comes first.
_FORUM_NAMES = {
    "22da": "B2/S2-mH",
    "Arrow": "B3-jkn4a/S1e2-a3ijnry4n",
    "Billiard": "B36-e/S12345",
    "blockandglider": "B3/S234cw7c",
    "Butterfly": "B2i34e6i7c/S2-i36n",
    "CapLife": "B36c/S23",
    "CommonRepl": "B3/S23-ac4eiy6",
    "Conway--": "B3/S2-ei3",
    "crawl": "B37e/S2-i34y8",
    "DLife": "B3-n/S23",
    "dolife": "B2-ak3acei4ceqz5y/S234ce5ceky78",
    "Dustclouds01": "B2ce3-ai/S01",
    "Dustclouds03": "B2ce3-ai/S03",
    "HeptaFish": "B3-e4i5i/S234e",
    "HexLife": "B3o/S234-o6H",
    "Kgdm": "B3/S2-c3-en4ceitz",
    "LeapLife": "B2n3/S23-q",
    "LifeWithoutGliders": "B35n/S23",
    "longlast": "B3/S234ce8",
    "lotsofdots": "B2ikn34e/S023-a4ce",
    "maze2": "B3/S234-acew",
    "move_rep": "B3-r4e5e6-n/S23cr457e",
    "MoveIt": "B368/S23cy45-j6n",
    "MovingStrings": (
        "MAPARH+/wMT//8BEf7/AxP//wER/v8DE///AREAAAMTAAABEf7/AxP//wER/v8DE///AREAAAMTAAABEQAAAxMAAA"
    ),
    "notlife": "B3-q7c/S2-i3-q4q",
    "Pinwheels": "R1,C7,S2,B2-3,NW110101011",
    "pre-x-rule": "B2cei3ci4jnr5ikn/S12-ck4einqy5er6aei8",
    "quadraticlife": "B34j/S23",
    "replife": "B34jy6n/S2-i3",
    "Rhufo": (
        "MAPARH//wMA//8AAP9/AAD//wAA//8AAP9/AAD//wAA//8AAP//AAB//wAA//8AAP//AAD//wAA//8AAH9/AAB//w"
    ),
    "Salad": "B2i34c/S2-i3",
    "sansdomino": "B2-a/S014",
    "testlife": "B36a/S23",
    "tosc": "B3/S234wz",
    "tq6": "B2i34e/S023-a4ce",
    "Train": "B34t6k8/S2-i35a7e",
    "x-rule": (
        "MAPBSB64CCTqARFBImEADAGBSCTgICTSIAAADCFCSTAAAANAMEUBCKEBchCE00YAE3IACSFACCIQQDIIF4UIIAGSA"
    ),
    "x-rule-pre": "B2cei3ci4jnr5ikn/S12aen3c4einqy5er6aei8",
}

BUILT_IN_TABLES = ("WireWorld", "Langtons-Loops", "JvN29", "Nobili32", "Hutton32")
_OLD_TABLE_NAMES = {"JvN-32": "Nobili32", "modJvN-32": "Hutton32"}
_SUGGESTED_TOO = ("LifeHistory", "LifeSuper", "LifeInvestigator")

_UNSUPPORTED = {
    r"(?:[-0-9a-z]*/[-/0-9a-z]*|(?:g[0-9]+)?b[0-9xyz]*s[0-9xyz]*)(?<=[0-9sxyz/])l[beiorvy]?": (
        "triangular rules"
    ),
    r"[bcgs0-9/]*/[bcgs0-9/]*ht": "tripod rules",
    r"m[0-9]+,.*|ms,d.*": "Margolus rules",
    r"2pca4,.*|pca_[0-9]+": "partitioned (PCA) rules",
    r"[^|]+\|.+": "alternating rules",
}
_ALMOST_A_NOTATION = r"|[bs]?[0-9/][-_/0-9abceghijknqrstvwyz]*"


class UnknownRuleError(RuleError):
    """The text is in no notation, and no rule has it as a name."""


def _key(name: str) -> str:
    """The name without its spaces, or a mark that joins two words. `Conway--` is not Conway."""
    words = name.lower().replace("&", "and").replace(" ", "").replace("\u2019", "'")
    return re.sub(r"(?<=[a-z0-9])[-_'](?=[a-z0-9])", "", words)


_BY_KEY = {_key(name): name for name in NAMED} | {
    _key(other): name for other, name in _OTHER_NAMES.items()
}
_TABLES_BY_KEY = {_key(name): name for name in BUILT_IN_TABLES} | {
    _key(old): name for old, name in _OLD_TABLE_NAMES.items()
}


def named_rule(text: str) -> str | None:
    """The notation for the rule of this name, in any case and however its words are joined."""
    name = _BY_KEY.get(_key(text))
    return None if name is None else NAMED[name]


def forum_rule(text: str) -> str | None:
    """The notation for a name from the forum, which may be followed by History or Super."""
    name, marks, _ = re.split("(history|super|$)$", _key(text), maxsplit=1)
    if marks and not name:  # LifeViewer takes a bare History for LifeHistory
        return f"Life{marks}"
    notation = next((rule for each, rule in _FORUM_NAMES.items() if _key(each) == name), None)
    return notation and notation + marks


def built_in_table(text: str) -> str | None:
    """The canonical name of a built-in table, in any case and however its words are joined."""
    return _TABLES_BY_KEY.get(_key(text))


def why_malformed(text: str) -> str | None:
    """What is wrong with text that no family reads, unless it seems to be a name."""
    for shape, family in _UNSUPPORTED.items():
        if re.fullmatch(shape, text.lower()):
            return f"{family} are not supported"
    if re.fullmatch(_ALMOST_A_NOTATION, text.lower()):
        return "expected a name such as HighLife, or a rule such as B36/S23 or 345/2/4"
    # A table's name may end in a word, as in B3/S23-Symbiosis, but seldom in one stray letter.
    if stray := re.fullmatch(r"[bs]?[0-9][^/]*/[bs]?[0-9]+([a-z])[0-9]*", text.lower()):
        return f"the letter {stray[1]!r} has no meaning there"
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
