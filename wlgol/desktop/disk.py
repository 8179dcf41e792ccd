"""The app's `Storage`, on the real file system."""

import errno
import io
import os
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from wlgol.app.storage import LibraryItem, NewRule, Offer
from wlgol.app.tab.state import FileVersion
from wlgol.app.tab.tab import Opened
from wlgol.errors import PatternError, WlgolError
from wlgol.formats.comments import credits_of
from wlgol.formats.parsing import Origin
from wlgol.formats.reading import Loaded, read
from wlgol.formats.text import printable
from wlgol.formats.unwrapping import catagolue_link
from wlgol.life.pattern import Pattern
from wlgol.life.rule import Rule, find_rule
from wlgol.life.rule_places import RuleFile, own_folder

MOST_TITLES = 1000  # in a file of RLE; each costs a reading of its pattern


class Disk:
    def open(self, source: str | Path) -> Opened:
        source = self.resolve(source) if isinstance(source, Path) else source
        return self.opened(read(source), str(source))

    def opened(self, loaded: Loaded, name: str) -> Opened:
        """A document from what was read. `name` is what was asked for, such as a zip's member."""
        path = Path(loaded.path) if loaded.path else None
        name = link["code"] if (link := catagolue_link(name)) else os.path.basename(path or name)
        opened = Opened.of(loaded.pattern, printable(name), loaded.warnings)
        document = opened.document._replace(lossy=loaded.lossy)
        if path is not None:
            document = document._replace(path=path.absolute(), version=self.version(path))
        return opened._replace(document=document)

    def offers(self, source: Path | bytes, default: Rule) -> Sequence[Offer]:
        from wlgol.formats.members import members, members_in

        if isinstance(source, bytes):
            in_words, whole = _in_words("paste", "this text"), "The paste"
            found = members_in(io.BytesIO(source), whole, Origin(whole), is_pipe=True)
        else:
            in_words, whole = _in_words(f"open {source.name}", "it"), str(self.resolve(source))
            found = members(Path(whole))
        offers = []
        for member in in_words(lambda: list(found))():
            reader = (
                partial(member.reader, None, default) if isinstance(source, bytes) else member.read
            )
            offers.append(Offer(member.name, in_words(reader)))
        if len(offers) == 1:
            return offers
        return [_titled(each, whole, number < MOST_TITLES) for number, each in enumerate(offers)]

    def new_rule(self, file: RuleFile | Path) -> NewRule:
        from wlgol.desktop.installing import new_rule

        return new_rule(self.resolve(file) if isinstance(file, Path) else file)

    def list_rules(self) -> Sequence[str]:
        return [name for name in own_folder().rule_names() if not name.endswith("-shared")]

    def find_rule(self, text: str, near: Path | None) -> Rule:
        return find_rule(text, beside=near and near.parent)

    def can_hold(self, pattern: Pattern, path: Path) -> bool:
        from wlgol.formats.writing import refusal

        try:
            return refusal(pattern, path) is None
        except PatternError:  # no format that is written has that ending
            return False

    def write(self, pattern: Pattern, path: Path) -> tuple[str, ...]:
        from wlgol.formats.writing import write

        with _writing(path):
            return write(pattern, path)

    def write_bytes(self, path: Path, encode: Callable[[], bytes]) -> None:
        from wlgol.formats.atomic import check_writable, write_atomically

        with _writing(path):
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


@contextmanager
def _in_words(action: str, subject: str) -> Iterator[None]:
    """Turn an error that starts with a file and a line into a sentence."""
    try:
        yield
    except WlgolError as error:
        cause = _after_colon(error.cause or str(error))
        if cause.startswith(("is ", "has ", "holds ")):
            cause = f"{subject} {cause}"
        # The user cannot see the lines of a paste.
        line = f", at line {error.line}" if error.line and action != "paste" else ""
        error.args = (f"Could not {action}{line}: {cause}",)
        raise


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    """Turn an error that starts with the path into a sentence."""
    try:
        yield
    except OSError as error:
        cause = _after_colon(error.strerror or str(error))
        raise PatternError(printable(f"Could not write {path}: {cause}")) from error
    except WlgolError as error:
        cause = _after_colon(str(error).removeprefix(printable(f"{path}: ")))
        error.args = (printable(f"Could not write {path}: {cause}"),)
        raise


def _after_colon(cause: str) -> str:
    """The system's messages begin with a capital, and ours do not."""
    return cause[0].lower() + cause[1:] if cause in map(os.strerror, errno.errorcode) else cause


def _titled(offer: Offer, whole: str, may_read: bool) -> Offer:
    """A member of a zip goes by its name, and a numbered one by what reading it shows."""
    name = offer.name.removeprefix(f"{whole}/")
    if not name.isdigit():
        return offer._replace(title=name)
    title, detail = f"Pattern {name}", ""
    if may_read:
        with suppress(WlgolError):  # choosing it will say what is wrong
            pattern = offer.read().pattern
            _, _, width, height = pattern.bbox or (0, 0, 0, 0)
            title = credits_of(pattern.comments).name or title
            detail = f"{width:,} × {height:,}, {pattern.rule}"
    return offer._replace(title=title, detail=detail)
