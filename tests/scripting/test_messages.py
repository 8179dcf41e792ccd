import os
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wlgol
from wlgol.scripting import messages
from wlgol.scripting.messages import Message


def bytes_of(pattern):
    return b"".join(messages.encoded(Message("open", [], pattern)))


WHOLE = bytes_of(wlgol.Pattern.from_numpy([[1, 2]], "/2/3").with_comments("Hello"))


def received(data):
    ours, theirs = socket.socketpair()
    with theirs:
        with ours:
            ours.sendall(data)
        return messages.receive(theirs)


def test_no_message_that_is_cut_short_is_taken():
    for length in range(len(WHOLE)):
        with pytest.raises((EOFError, wlgol.WindowError)):
            received(WHOLE[:length])


@given(st.integers(0, len(WHOLE) - 1), st.binary(min_size=1, max_size=3))
def test_a_damaged_message_is_refused_or_is_a_sound_pattern(place, damage):
    try:
        pattern = received(WHOLE[:place] + damage + WHOLE[place + len(damage) :]).pattern
    except (EOFError, wlgol.WlgolError):
        return
    assert all(pattern[cell] < pattern.rule.states for cell in pattern.cells())


def test_a_state_that_the_rule_lacks_is_refused():
    with pytest.raises(wlgol.WindowError, match="states that /2/3 lacks"):
        received(bytes_of(wlgol.Pattern.from_numpy([[3]], "/2/4")).replace(b"/2/4", b"/2/3"))


def test_another_user_is_told_apart(monkeypatch):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        assert messages.is_same_user(ours)
        monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
        assert not messages.is_same_user(ours)
