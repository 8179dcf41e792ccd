"""The app's `Storage`, on the real file system."""

import os
import stat
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from wlgol.app.storage import LibraryItem
from wlgol.app.tab.state import FileVersion
from wlgol.app.tab.tab import Opened
from wlgol.errors import PatternError, RuleError, WlgolError
from wlgol.formats.comments import credits_of
from wlgol.formats.reading import Loaded, parse, read
from wlgol.formats.text import printable
from wlgol.life.pattern import Pattern
from wlgol.life.rule import Rule, rule_beside

MOST_TITLES = 1000  # in a file of RLE; each costs a reading of its pattern


class Disk:
    def open(self, source: str | Path) -> Opened:
        source = self.resolve(source) if isinstance(source, Path) else source
        return self.opened(read(source), str(source))

    def opened(self, loaded: Loaded, name: str) -> Opened:
        """A document from what was read. `name` is what was asked for, such as a zip's member."""
        path = Path(loaded.path) if loaded.path else None
        opened = Opened.of(
            loaded.pattern, printable(os.path.basename(path or name)), loaded.warnings
        )
        document = opened.document._replace(lossy=loaded.lossy)
        if path is not None:
            document = document._replace(path=path.absolute(), version=self.version(path))
        return opened._replace(document=document)

    def parse(self, data: bytes, default: Rule) -> Loaded:
        try:
            return parse(data, "The paste", default=default)
        except WlgolError as error:  # the user cannot see the text's lines, so none is named
            error.args = (f"Could not paste: {error.cause or error}",)
            raise

    def find_rule(self, text: str, current: Rule, near: Path | None) -> Rule:
        return rule_beside(text, current, near and near.parent)

    def can_hold(self, pattern: Pattern, path: Path) -> bool:
        from wlgol.formats.writing import refusal

        try:
            return refusal(pattern, path) is None
        except PatternError:  # no format that is written has that ending
            return False

    def members(self, path: Path) -> Mapping[str, str]:
        from wlgol.formats.members import members

        path, titles = self.resolve(path), dict[str, str]()
        for member in members(path) if self.version(path) else ():
            name = member.name.removeprefix(f"{path}/")
            titles[name] = ""
            if name.isdigit() and len(titles) <= MOST_TITLES:
                with suppress(PatternError, RuleError):  # choosing it will say what is wrong
                    titles[name] = credits_of(member.read().pattern.comments).name
        return titles

    def write(self, pattern: Pattern, path: Path) -> tuple[str, ...]:
        from wlgol.formats.writing import write

        return write(pattern, path)

    def write_bytes(self, path: Path, encode: Callable[[], bytes]) -> None:
        from wlgol.formats.atomic import check_writable, write_atomically

        check_writable(path)
        write_atomically(path, encode())

    def completions(self, text: str) -> Sequence[str]:
        folder, start = os.path.split(text)
        try:
            with os.scandir(os.path.expanduser(folder or ".")) as entries:
                names = [e.name + "/" * e.is_dir() for e in entries if e.name.startswith(start)]
        except (OSError, ValueError):  # it is still being typed
            return []
        return sorted((name for name in names if start or name[0] != "."), key=str.casefold)

    def resolve(self, path: Path) -> Path:
        return Path(os.path.expanduser(path)).absolute()

    def version(self, path: Path) -> FileVersion | None:
        try:
            status = path.stat()
        except (OSError, ValueError):  # a path with a NUL gives ValueError
            return None
        is_file = stat.S_ISREG(status.st_mode)
        return FileVersion(status.st_mtime_ns, status.st_size) if is_file else None

    def is_folder(self, path: Path) -> bool:
        return path.is_dir()

    def list_scripts(self) -> Sequence[tuple[str, str]]:
        from wlgol.scripting.catalogue import find_scripts, title_of

        scripts = [(name, printable(title_of(path))) for name, path in find_scripts().items()]
        return sorted(scripts, key=lambda script: script[1].casefold())

    def keep_choice(self, name: str, value: object) -> None:
        from wlgol.desktop.choices import keep

        keep(name, value)

    def list_recent(self) -> Sequence[LibraryItem]:
        from wlgol.desktop.recovery.recent import list_newest

        return list_newest()

    def list_library(self) -> Sequence[LibraryItem]:
        from wlgol.desktop.library import list_library

        return list_library(self.open)
