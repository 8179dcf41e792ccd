"""Pasting and dropping what the forum posts: rule blocks, several patterns, and links."""

import errno
import os
import textwrap

import pytest

import wlgol
from tests.app.driver import Driver
from tests.formats.test_posts import DOT, GLIDER, LINK, RING
from wlgol import events

OTHER_RING = RING.replace("0,1,p,q,r,1", "0,2,p,q,r,1")


@pytest.fixture
def rules(private_home):
    return private_home / "data/wlgol/rules"


def rows(user):
    return [choice.row.title for choice in user.app.panels.current.choices]


@pytest.mark.parametrize(
    "text",
    [
        RING,
        "\ufeff" + RING.replace("\n", "\r\n").replace("var ", "var\xa0"),
        textwrap.indent(f"```\n{RING}```", "> "),
        f"Try this: [code]{RING}[/code] and enjoy.",
        f"Try this:\nCode: Select all\n{RING}\nIt makes 2 rings.\nEnjoy!",
    ],
)
@pytest.mark.parametrize("chord", ["ctrl+v", "ctrl+shift+o"])
def test_a_pasted_rule_is_installed_for_later_patterns(rules, text, chord):
    user = Driver()
    user.press(chord)
    user.paste(text)
    assert (user.message, (rules / "Ring3.rule").read_text()) == ("Installed the rule Ring3", RING)
    user.paste(DOT)
    assert user.pattern.advance(3).population == wlgol.loads(DOT).advance(3).population == 20
    user.paste(RING)
    assert user.message == "The rule Ring3 is installed already"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", RING),
        ("Ring3 (1).rule", RING),
        ("Ring3.rule", RING.removeprefix("@RULE Ring3\n")),
        ("Ring3.table", RING.partition("@TABLE\n")[2]),
    ],
)
def test_a_dropped_rule_is_in_the_list_of_rules(rules, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    user = Driver("block")
    user.send(events.FileDropped(str(tmp_path / name)))
    assert (rules / "Ring3.rule").read_text() == RING
    user.press("ctrl+l")
    assert rows(user)[:2] == ["Life", "Ring3"]
    user.answer("ctrl+a", "ring")
    assert user.pattern.rule == "Ring3"


@pytest.mark.parametrize(
    ("keys", "kept"), [(["enter"], RING), (["escape"], RING), (["down", "enter"], OTHER_RING)]
)
def test_a_different_rule_is_replaced_only_if_the_user_says_so(rules, keys, kept):
    user = Driver()
    user.paste(RING)
    user.paste(OTHER_RING)
    assert user.app.panels.current.title == "Replace the rule Ring3?"
    user.press(*keys)
    assert (rules / "Ring3.rule").read_text() == kept


def test_a_rule_that_would_hide_a_built_in_one_asks_and_the_next_is_still_installed(rules):
    user = Driver()
    user.paste(RING.replace("Ring3", "WireWorld") + RING.replace("Ring3", "Ring1,2"))
    user.press("enter")
    assert user.message == "Kept the old rule WireWorld. Installed the rule Ring1,2"
    assert os.listdir(rules) == ["Ring1,2.rule"]
    assert wlgol.loads(DOT.replace("Ring3", "Ring1,2")).rule.states == 3


@pytest.mark.parametrize("name", ["../Ring", "../../../Ring", "{}/Ring", "..", "..\\Ring"])
def test_a_name_chooses_no_path(rules, private_home, name):
    Driver().paste(RING.replace("Ring3", name := name.format(private_home)))
    assert [path.parent for path in private_home.rglob("*.rule")] == [rules]
    assert wlgol.Rule(name).states == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (RING + "0,0,0,0,1,7", "Ring3, line 13: there is no state '7'"),
        (RING + "p,q,r,s,t,u", "Ring3, line 13"),
        ("@RULE Ring3\nJust words.", "there is no @TABLE or @TREE section"),
        (RING.replace("Ring3", "LifeHistory"), "LifeHistory is built in"),
        (RING.replace("Ring3", "a;b"), "could not name it 'a;b'"),
        (RING.replace("Ring3", "a:b"), "cannot be the name of a rule"),
        (RING.replace("Ring3", "é" * 200), "File name too long"),
    ],
)
def test_a_bad_rule_is_not_installed(rules, text, cause):
    user = Driver()
    user.paste(text)
    assert user.message.startswith("Could not install the rule")
    assert (cause in user.message, list(rules.glob("*"))) == (True, [])


def test_a_failed_write_keeps_the_old_rule(rules, monkeypatch):
    def disk_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    user = Driver()
    user.paste(RING)
    monkeypatch.setattr(os, "fsync", disk_full)
    user.paste(OTHER_RING)
    user.press("down", "enter")
    assert user.message.endswith("No space left on device")
    assert [path.read_text() for path in rules.iterdir()] == [RING]


@pytest.mark.parametrize("name", ["Ring3", "Arrow"])
def test_a_rule_that_any_tab_carries_is_known(rules, tmp_path, name):
    dot, ring = DOT.replace("Ring3", name), RING.replace("Ring3", name)
    user = Driver("block", carrier := wlgol.loads(dot + ring))
    user.paste(dot)
    assert user.message == f"The paste is in {name}, but the rule here is B3/S23"
    user.answer("ctrl+l", name)
    assert user.pattern.rule == carrier.rule
    (tmp_path / "a.rle").write_text(dot)
    user.send(events.FileDropped(str(tmp_path / "a.rle")))
    assert (user.tab.document.name, user.pattern, rules.exists()) == ("a.rle", carrier, False)
    assert "@TABLE" in wlgol.dumps(user.pattern)


def test_a_post_offers_each_pattern():
    post = f"Rule: [code]{RING}[/code]\nA dot: [code]{DOT}[/code] and [code]{GLIDER}[/code]"
    user = Driver()
    user.paste(post)
    assert rows(user) == ["Pattern 1", "Glider"]
    user.press("enter")
    assert (user.pattern.advance(3).population, user.message) == (20, None)
    user.paste(post)
    user.type("glider")
    user.press("enter")
    assert user.app.tools.stamps.held.clip.cells.population == 5


def test_links():
    user = Driver(LINK)
    assert user.tab.document.name == "xq4_153"
    user.press("ctrl+shift+o")
    user.paste(LINK.replace("b3s23", "b36s23") + "\r\n")
    assert (user.pattern.rule, user.pattern.population) == ("B36/S23", 5)
    user.paste("https://example.org/a.rle")
    assert user.message.startswith("Could not paste: this text is a link; wlgol uses no network")
