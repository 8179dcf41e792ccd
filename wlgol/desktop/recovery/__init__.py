"""Keeps the work of every tab on disk, and brings it back. `docs/recovery.md` has the format.

A *journal* is one SQLite file. It holds patterns, and an *entry* for each tab that began as the
same pattern. An entry is the tab's steps of undo, each of them a stored pattern and a generation.

    autosave    decides when to write, and gives a `snapshot` to the thread of the `writer`
    writer      writes a window: tabs in order of urgency, and then the list of them in `windows`
    storing     a tab, into an entry
    loading     an entry, into a tab
    reopening   chooses the tabs that a new window starts with
    recent      lists entries from the `index`, deletes them, and caps those without edits
    entries, patterns, database     a journal's rows, and its transactions
    folder      the files, and setting damaged ones aside
    format1     reads the files of wlgol 1.0

There is no lock on the folder. A window checks that its journals are still as it left them, and
writes again whatever has gone.
"""

from wlgol.errors import WlgolError

try:
    import sqlite3  # noqa: F401
except ImportError as error:
    raise WlgolError(
        f"the window needs a Python with the sqlite3 module, to keep your work ({error})"
    ) from None
