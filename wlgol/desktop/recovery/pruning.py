"""Deletes the oldest patterns that were only looked at. It never deletes edited work."""

import fcntl
from pathlib import Path

from wlgol.desktop.folders import recovery_folder
from wlgol.desktop.recovery import records, windows
from wlgol.desktop.recovery.database import delete, reading
from wlgol.desktop.recovery.folder import (
    JOURNAL,
    EmptyError,
    UnreadableError,
    locked,
    recovery_files,
)

MOST_LOOKED_AT = 50
MOST_BYTES_LOOKED_AT = 100_000_000


def prune(messages: list[str]) -> None:
    """Raises BlockingIOError if another window is writing."""
    with locked(fcntl.LOCK_EX | fcntl.LOCK_NB):
        listed = windows.read_windows(messages)
        kept = listed[:1] + windows.in_use(listed)
        locks = recovery_folder().glob("window-*.lock")
        known = {lock.stem.removeprefix("window-") for lock in locks} | {each.id for each in listed}
        ended = known - {window.id for window in kept}
        windows.delete_windows(window for window in ended if not windows.is_running(window))
        _prune_journals({tab.path for window in kept for tab in window.tabs})


def _prune_journals(in_use: set[Path]) -> None:
    count = size = 0
    for path in recovery_files():
        if path.suffix != JOURNAL:
            continue
        try:
            with reading(path) as database:
                branches = records.read_branches(database)
                logs = {branch: records.read_log(database, branch) for branch in branches}
        except EmptyError:
            branches, logs = {}, {}
        except (UnreadableError, OSError):
            continue
        if any(records.is_edited(branches[name], logs[name]) for name in branches):
            continue
        is_blank = all(map(records.is_blank, branches.values()))
        if not is_blank:
            count, size = count + 1, size + path.stat().st_size
        is_over = count > MOST_LOOKED_AT or size > MOST_BYTES_LOOKED_AT
        if (is_blank or is_over) and path not in in_use:
            delete(path)
