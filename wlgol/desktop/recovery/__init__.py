"""Keeps the work of every tab on disk, and brings it back. `docs/recovery.md` has the format.

autosave    when to write; the only part that runs on the loop
writer      writes one window's tabs, on a thread
reopening   chooses the tabs that a new window starts with
recent      lists stored work, and deletes it for the user
pruning     caps what was only looked at
branch      a tab's undo history, as pointers to edits
edits       patterns as rows: differences, and now and then a full copy
database    a journal's schema, transactions and errors
windows     each window's list of tabs
folder      the names of files, the folder's lock, and setting files aside
format1     reads the files of wlgol 1.0
"""
