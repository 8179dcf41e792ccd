"""Makes a fork wait until no other thread is in the midst of something that the child would need.

Only the forking thread lives on in the child, so a lock that another thread held stays held. There
are two kinds: the store's, and the lock that Python keeps on a module while it is being imported.
wlgol imports much of itself on first use, so any call may hold one of those.
"""

import _imp
import os
import sys
import time
from _thread import get_ident
from collections.abc import Callable
from types import FrameType

_Hook = Callable[[], object]
_RETRY_SECONDS = 0.001

# Each lock's acquire, release, and release in the child. They are taken from last to first. While
# the first is held, no import can begin.
_locks: list[tuple[_Hook, _Hook, _Hook]] = [
    (_imp.acquire_lock, _imp.release_lock, _imp.release_lock)
]


def hold_during_forks(acquire: _Hook, release: _Hook, release_in_child: _Hook) -> None:
    _locks.append((acquire, release, release_in_child))


def _before() -> None:
    """An import under way may need any of the locks to finish, so take them all or none."""
    while True:
        taken = _locks.copy()
        for acquire, _, _ in reversed(taken):
            acquire()
        others = (frame for ident, frame in sys._current_frames().items() if ident != get_ident())
        if not any(map(_imports_for_us, others)) and taken == _locks:
            return
        for _, release, _ in taken:
            release()
        time.sleep(_RETRY_SECONDS)


def _imports_for_us(frame: FrameType | None) -> bool:
    """Whether a thread, given by its innermost frame, is in an import that wlgol's code began."""
    is_importing = False
    while frame is not None:
        is_importing |= frame.f_code.co_filename == "<frozen importlib._bootstrap>"
        if is_importing and str(frame.f_globals.get("__name__")).partition(".")[0] == "wlgol":
            return True
        frame = frame.f_back
    return False


def _after(in_child: bool) -> None:
    for _, release, release_in_child in _locks.copy():
        (release_in_child if in_child else release)()


os.register_at_fork(
    before=_before, after_in_parent=lambda: _after(False), after_in_child=lambda: _after(True)
)
