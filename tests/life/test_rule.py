import pickle
import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wlgol import Rule, RuleError
from wlgol.life.families import neighbourhoods as hoods
from wlgol.life.rule import LIFE, NAMED, dynamics_of
from wlgol.trees.geometry import Grid

LIFE_MAP = (
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
)

SPELLINGS = {
    "B3/S23": "b3/s23 S23/B3 s23b3 B3S23 B3_S23 23/3 23_3 B3/23 B3/S32 Life LIFE B3/S23:T0,0",
    "B2/S": "B2 /2 B2/ S/B2 seeds",
    "B/S23": "S23 23/",
    "B2-a/S12": "B2cekin/S12 B2-aS12 b2-A_s12 B2−a/\u200bS12 12/2-a JustFriends",
    "B3/S2-i34q": "tlife B3/S2acekn34q",
    "B4aceikny/S": "B4-qjrtwz/S",
    "B3-ai/S2": "B3-a3-i/S2",
    "B23/S": "B2aceikn3/S B2-3/S",
    "B3/S": "B2-aceikn3/S",
    "B3678/S34678": "Day&Night DayAndNight day-night",
    "B2/S34H": "b2s34h 34/2H",
    "B13/S012V": "B31/S210v",
    "345/2/4": "B2/S345/C4 B2/S345/G4 B2/S345/4 b2s345g4 g4b2s345 StarWars",
    "/2/3": "B2/S/C3 g3b2s Brian'sBrain briansbrain",
    "23/3/5H": "B3/S23H/C5 B3/S23/C5H",
    "W22": "w22 W022",
    LIFE_MAP: f"{LIFE_MAP}== map{LIFE_MAP[3:]}",
    f"{LIFE_MAP}/3": f"{LIFE_MAP}==/3",
    "B3/S23:T30,30": "life:t30 Life:T30,",
    "B3/S23:T0,30": "Life:T,30",
    "B3/S23:T30,20-5": "Life:T30,20-25",
    "B3/S23:K30,20*": "Life:K30,20",
    "B3/S23:K30*+1,20": "Life:K30*+3,20",
    "B3/S23:K31*,20": "Life:K31*+3,20",
    "B3/S23:S10": "Life:s10",
}


@pytest.mark.parametrize(
    ("text", "canonical"),
    [(text, canonical) for canonical, texts in SPELLINGS.items() for text in texts.split()],
)
def test_spellings(text, canonical):
    assert str(Rule(text)) == canonical == str(Rule(canonical))


@pytest.mark.parametrize("text", ["B36 / S23", "B36 S23", "B3 6/S23", "B 3 6 / S 2 3", "23/ 36"])
def test_spaces_that_can_have_one_meaning_are_ignored(text):
    assert Rule(text) == "B36/S23"


def test_names_ignore_case_and_punctuation():
    assert Rule(" day & NIGHT ") == "B3678/S34678"
    assert Rule("Brian\u2019s Brain") == "/2/3"
    assert {name: str(Rule(name)) for name in NAMED} == NAMED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "expected a name"),
        ("3", "expected a name"),
        ("B3/S23/", "expected a name"),
        ("B3/B4", "expected a name"),
        *((text, "the letter 'x' has no meaning") for text in ("B3/S2x", "23/3x", "B3/S2x3")),
        ("B9/S23", "only 8 neighbours"),
        ("B7/S2H", "only 6 neighbours"),
        ("B5/S2V", "only 4 neighbours"),
        ("B1a/S", "no arrangement 1a"),
        ("B0c/S", "no arrangement 0c"),
        ("23/3/1", "from 2 to 256 states"),
        ("23/3/257", "from 2 to 256 states"),
        ("/0/3", "B0 are not supported"),
        ("W1", "even number"),
        ("W256", "even number"),
        (LIFE_MAP[:-1], "86, 22 or 6"),
        ("B456/S12XL", "triangular rules are not supported"),
        *(
            (text, "triangular rules")
            for text in ("B4/S34/C4L", "g3b4s34l", "B2a3/S12LO", "B1/SLE")
        ),
        ("B2/S23HT", "tripod rules are not supported"),
        ("M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14,15", "Margolus rules are not supported"),
        ("MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15", "Margolus rules are not supported"),
        ("2PCA4,0,2,4,12,8,5,9,7,1,6,10,11,3,13,14,15", "(PCA) rules are not supported"),
        ("PCA_4", "(PCA) rules are not supported"),
        ("R2,C2,S1,B3|R2,C2,S2,B4", "alternating rules are not supported"),
        ("r2b0c0s3c0", "B and S each take 6 hexadecimal digits"),
        ("B2a/S2H", "no arrangement 2a"),
        ("B3/S23|B2/S", "alternating rules are not supported"),
        ("Wirewrold", "no rule is named 'Wirewrold' (did you mean WireWorld?)"),
        ("B3/S23 4", "write B3/S23 or B3/S234"),
        ("B3/S23 4:T8", "write B3/S23:T8,8 or B3/S234:T8,8"),
        ("W22 4", "write W22 or W224"),
        ("23/3 6", "write B3/S23 or B36/S23"),
        ("b3s23 nice", "write B3/S23 or B3/S23cein"),
        ("Life:T30 20", "a grid is P, T, K, C or S"),
        ("Hihglife", "did you mean HighLife"),
        ("Life:Q30", "a grid is P, T, K, C or S"),
        ("Life:T3000000000", "at most 2,000,000,000"),
        ("Life:T30+5,20+3", "one pair of edges only"),
        ("Life:T30+5,0", "takes no shift"),
        ("Life:P30+2,3", "takes no shift"),
        ("Life:T30*,20", "takes no twist"),
        ("Life:K30*,20*", "one twist"),
        ("Life:K30*,20+1", "twisted edges only"),
        ("Life:C0,20", "cannot be unbounded"),
        ("Life:S10,20", "must be square"),
        ("B3" * 5000, "too long"),
    ],
)
def test_bad_rules_are_named(text, cause):
    with pytest.raises(RuleError, match=re.escape(cause)):
        Rule(text)


@given(st.text("BSCGHVWMAPT0123489aceikz-_/:,*+ \n\x1b", max_size=14))
def test_any_text_is_a_rule_or_a_rule_error(text):
    try:
        rule = Rule(text)
    except RuleError as error:
        message = str(error)
    else:
        message = str(rule)
        assert dynamics_of(Rule(message)) == dynamics_of(rule)
    assert message.isprintable()


def test_a_rule_is_a_value():
    rule = Rule("StarWars:T9")
    assert rule == Rule(rule) == "345/2/4:T9,9" == pickle.loads(pickle.dumps(rule))
    assert {rule: 1}["345/2/4:T9,9"] == 1
    assert (rule.states, repr(rule)) == (4, "Rule('345/2/4:T9,9')")
    assert rule != LIFE
    with pytest.raises(TypeError):
        Rule(3)


def test_grids():
    assert dynamics_of(Rule("Life:T30+5,20")).grid == Grid("T", 30, 20, horizontal_shift=5)
    assert dynamics_of(Rule("Life:K8,6*+1")).grid == Grid("K", 8, 6, 0, 1, False, True)
    assert dynamics_of(Rule("Life:P0,7")).grid == Grid("P", 0, 7)


def tables(*rules):
    return tuple(table for rule in rules for table in dynamics_of(Rule(rule)).tables)


def test_map_is_the_same_table_as_its_rule():
    assert tables(LIFE_MAP) == tables("Life")
    assert tables("MAPaZaWaQ") == tables("B13/S024V")  # the parity of five cells


def test_b0_is_rewritten_for_an_empty_background():
    assert tables("AntiLife") == tables("Life")
    assert tables("B03/S23") == tables("B1245678/S0145678", "B56/S58")
    assert tables("B0124-k/S1c25") == tables("B34k5678/S01-c34678", "B367c/S4-k678")


def test_hensel_letters_divide_each_count():
    for count in range(1, 8):
        sets = [hoods.with_letter(count, letter) for letter in hoods.letters_for(count)]
        assert sum(sets) == hoods.with_count(hoods.MOORE, count)


@st.composite
def halves(draw, lowest):
    counts = draw(st.lists(st.integers(lowest, 8), unique=True))
    parts = []
    for count in counts:
        letters = draw(st.permutations(hoods.letters_for(count)))[: draw(st.integers(0, 13))]
        minus = "-" if letters and draw(st.booleans()) else ""
        parts.append(f"{count}{minus}{''.join(letters)}")
    return "".join(parts)


@given(halves(1), halves(0), st.sampled_from(["", "/3", "/256"]), st.sampled_from(["", ":k8,6"]))
def test_canonical_spellings_are_gollys(tmp_path, births, survivals, states, grid):
    text = f"{survivals}/{births}{states}{grid}"
    start, end = tmp_path / "start.rle", tmp_path / "end.rle"
    start.write_text(f"x = 1, y = 1, rule = {text}\no!\n")
    algorithm = "Generations" if states else "HashLife"
    command = ["bgolly", "-a", algorithm, "-m", "0", "-o", end, start]
    subprocess.run(command, check=True, capture_output=True)
    assert str(Rule(text)) == re.search(r"rule = (\S+)", end.read_text())[1]
