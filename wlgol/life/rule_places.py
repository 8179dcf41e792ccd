"""The places in which rule files are looked for.

A place is a function from a bare file name to that file, or to None.
"""

import os
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from wlgol.errors import RuleError

MAX_RULE_FILE = 16 << 20  # bytes
TABLE_SUFFIXES = ".rule", ".table", ".tree"

_INVISIBLE = "[\ufeff\u200b\x1a]"  # a byte order mark, a zero-width space, DOS's end of file
_CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"

FilePath = str | os.PathLike[str]


class RuleFile(NamedTuple):
    data: bytes | str
    origin: str  # for messages
    first_line: int = 1  # the line of `origin` on which the data starts

    def text(self) -> str:
        """The data, with lines that end in a line feed, and safe to write to a terminal."""
        if len(self.data) > MAX_RULE_FILE:
            raise RuleError(f"{self.origin}: a rule file has at most {MAX_RULE_FILE >> 20} MiB")
        text = self.data
        if isinstance(text, bytes):
            if text.startswith((b"\xff\xfe", b"\xfe\xff")):
                raise RuleError(f"{self.origin}: is UTF-16 text; save it as UTF-8")
            text = text.decode("utf-8", "replace")
        text = re.sub(r"\r\n?", "\n", re.sub(_INVISIBLE, "", text))
        return re.sub(_CONTROLS, " ", text)

    def is_plain_text(self) -> bool:
        """Whether `text` has no character to replace."""
        data = self.data
        text = data.decode("utf-8", "surrogateescape") if isinstance(data, bytes) else data
        return not re.search(_CONTROLS, text.replace("\r", ""))


RuleSource = Callable[[str], RuleFile | None]


class Folder:
    def __init__(self, path: str) -> None:
        self.path = path

    @property
    def short_path(self) -> str:
        home = os.path.expanduser("~/")
        return "~/" + self.path.removeprefix(home) if self.path.startswith(home) else self.path

    def __call__(self, file_name: str) -> RuleFile | None:
        path = os.path.join(self.path, file_name)
        return read_rule_file(path) if os.path.isfile(path) else None

    def rule_names(self) -> list[str]:
        files = map(os.path.splitext, self._file_names())
        return [name for name, suffix in files if suffix in TABLE_SUFFIXES]

    def misnamed_file(self, stem: str) -> str | None:
        """The short path of a file such as a browser saves: `Foo.rule.txt`, or `Foo (1).rule`."""
        alike = re.compile(rf"{re.escape(stem)}(?: ?\([0-9]+\))?(?i:\.rule(?:\.txt)?)")
        names = (name for name in self._file_names() if name != f"{stem}.rule")
        name = next(filter(alike.fullmatch, names), None)
        return name and os.path.join(self.short_path, name)

    def _file_names(self) -> list[str]:
        try:
            return sorted(os.listdir(self.path))
        except OSError:
            return []


_chosen_folders: list[Folder] = []


def set_rule_folders(folders: Iterable[FilePath]) -> None:
    """Look in these folders before all others, as `--rules` asks."""
    _chosen_folders[:] = (Folder(os.path.abspath(folder)) for folder in folders)


def nearby_folders(beside: FilePath | None) -> list[Folder]:
    """Those from `--rules`, and the pattern's own."""
    return _chosen_folders + ([] if beside is None else [Folder(os.fspath(beside) or ".")])


def own_folder() -> Folder:
    """Where the user's rules are installed."""
    from xdg_base_dirs import xdg_data_home

    return Folder(str(xdg_data_home() / "wlgol/rules"))


def user_folders() -> list[Folder]:
    return [own_folder(), Folder(os.path.expanduser("~/.golly/Rules"))]


def installed_folders() -> list[Folder]:
    from xdg_base_dirs import xdg_data_dirs, xdg_data_home

    roots = dict.fromkeys((xdg_data_home(), *xdg_data_dirs()))
    return [Folder(str(root / "golly/Rules")) for root in roots]


def file_stem(name: str) -> str:
    """A rule's name as it is in the names of its files, which so cannot be in another folder."""
    return name.replace("/", "_").replace("\\", "_")


def read_rule_file(path: FilePath) -> RuleFile:
    try:
        with open(path, "rb") as file:
            return RuleFile(file.read(MAX_RULE_FILE + 1), os.fspath(path))
    except OSError as error:
        raise RuleError(f"{os.fspath(path)}: {error.strerror}") from None
