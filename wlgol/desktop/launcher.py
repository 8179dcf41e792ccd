"""Puts wlgol in the user's menus and file associations, and takes it out again.

Desktops do not look inside a Python environment, so the files go to the user's XDG data folder.
"""

import re
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from xdg_base_dirs import xdg_data_home

from wlgol.formats.atomic import write_atomically

_LAUNCHER = "applications/wlgol.desktop"  # named for the window's app_id, which finds its icon
_ICON = "icons/hicolor/scalable/apps/wlgol.svg"
_MIME_TYPE = "mime/packages/wlgol.xml"
COMPLETIONS = {
    "bash": "bash-completion/completions/wlgol",
    "fish": "fish/vendor_completions.d/wlgol.fish",
    "zsh": "zsh/site-functions/_wlgol",
}

# Each rebuilds the index of a folder. A desktop that lacks the program does not use the index.
_INDEXERS = {"update-mime-database": "mime", "update-desktop-database": "applications"}

_ENTRY = """\
[Desktop Entry]
Type=Application
Name=wlgol
GenericName=Game of Life
Comment=Explore Conway's Game of Life and other cellular automata
Keywords=life;conway;cellular;automaton;glider;
Icon=wlgol
TryExec={program}
Exec={quoted_program} -P -m wlgol %F
Terminal=false
Categories=Game;Simulation;
MimeType=application/x-life-pattern;
StartupNotify=true
StartupWMClass=wlgol
"""


def install(completions: Mapping[str, str]) -> list[Path]:
    """Write the files, with a completion script for each shell. Returns their paths."""
    files = {
        _LAUNCHER: desktop_entry(sys.executable).encode(),
        _ICON: Path(__file__).with_name("wlgol.svg").read_bytes(),
        _MIME_TYPE: Path(__file__).with_name("wlgol.xml").read_bytes(),
        **{COMPLETIONS[shell]: script.encode() for shell, script in completions.items()},
    }
    home = xdg_data_home()
    for name, content in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(home / name, content)
    _reindex(home)
    return [home / name for name in files]


def uninstall() -> list[Path]:
    """Remove what `install` wrote, and nothing else. Returns the paths that were there."""
    home = xdg_data_home()
    names = _LAUNCHER, _ICON, _MIME_TYPE, *COMPLETIONS.values()
    paths = [home / name for name in names if (home / name).exists()]
    for path in paths:
        path.unlink()
    if paths:
        _reindex(home)
    return paths


def desktop_entry(python: str) -> str:
    """The launcher. It names the interpreter, since a desktop's PATH may not lead to `wlgol`."""
    quoted = '"' + re.sub(r'["`$\\]', r"\\\g<0>", python).replace("%", "%%") + '"'
    return _ENTRY.format(program=_escaped(python), quoted_program=_escaped(quoted))


def _escaped(value: str) -> str:
    return value.replace("\\", r"\\").replace("\n", r"\n").replace("\r", r"\r").replace("\t", r"\t")


def _reindex(home: Path) -> None:
    for program, folder in _INDEXERS.items():
        # An indexer also complains of other programs' files, which is no failure of ours.
        with suppress(OSError):
            subprocess.run([program, home / folder], capture_output=True, check=False)
    if (theme := home / "icons/hicolor").is_dir():
        theme.touch()  # marks any icon cache there as stale
