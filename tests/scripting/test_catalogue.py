import os

import pytest

from wlgol.desktop.disk import Disk
from wlgol.scripting.__main__ import run
from wlgol.scripting.catalogue import user_folder


@pytest.fixture
def folder():
    user_folder().mkdir(parents=True)
    return user_folder()


@pytest.mark.parametrize(
    ("source", "title"),
    [
        (b'"""Shift it.\n\nMore."""\nraise SystemExit', "Shift it"),
        (b'\xef\xbb\xbf#!/bin/python\r\n\r\n"""\r\n  Zo\xc3\xab\r\n"""\r\n', "Zoë"),
        (b"# coding: latin-1\n'Zo\xeb'\nif if (", "Zoë"),
        (b'f"{exit()}"', "mine"),
        (b'import os\n"Late"', "mine"),
        (b'"""Unfinished', "mine"),
        (b'b"Bytes"', "mine"),
        (b"\xff\0", "mine"),
        (b"", "mine"),
    ],
)
def test_a_title_is_read_without_running_the_script(folder, source, title):
    (folder / "mine.py").write_bytes(source)
    assert dict(Disk().list_scripts())["mine"] == title


def test_only_scripts_are_listed_and_the_users_come_first(folder):
    shipped = dict(Disk().list_scripts())
    assert shipped.keys() == {"tile", "torus", "invert", "density", "flood-fill", "replace-all"}
    for name in "_helper.py", ".#backup.py", "notes.txt", "tile.py":
        (folder / name).write_text('"Mine"')
    (folder / "folder.py").mkdir()
    os.mkfifo(folder / "pipe.py")
    assert dict(Disk().list_scripts()) == shipped | {"tile": "Mine"}


def test_a_name_leads_to_no_file_outside_the_folder(folder):
    (folder.parent / "outside.py").write_text("raise SystemExit('It ran')")
    for name in "../outside", str(folder.parent / "outside"):
        assert run(name).startswith("There is no script")
