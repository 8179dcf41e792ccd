"""Turns the bytes of a file into a Pattern: unpacks them, detects the format, runs its reader."""

import re
from importlib import import_module
from typing import NamedTuple, Protocol, cast

from wlgol import watch
from wlgol.formats import streams
from wlgol.formats.comments import rule_comment
from wlgol.formats.detection import detect
from wlgol.formats.rule_resolver import RuleResolver
from wlgol.formats.source import Source, StateCheck, locating_errors
from wlgol.formats.text import printable
from wlgol.life.dynamics import Planes
from wlgol.life.pattern import Pattern
from wlgol.life.rule import LIFE, Rule


class Loaded(NamedTuple):
    pattern: Pattern
    format: str  # rle, plaintext, life105, life106, macrocell, mcell, apgcode, random or soup
    warnings: tuple[str, ...]
    omitted: tuple[str, ...]  # what the file holds and the pattern does not, in words
    path: str | None = None  # the file, if it could be saved over: not a zip or a member
    seeded_name: str | None = None  # of a `random:` soup whose seed was made up

    @property
    def lossy(self) -> bool:
        return bool(self.omitted)


class _Reader(Protocol):
    def read_header(self, source: Source) -> None: ...
    def read_cells(self, source: Source, check_state: StateCheck) -> Planes: ...


def _reader_for(kind: str) -> _Reader:
    """The format's module, which is imported only now to keep start-up quick."""
    module = "lif" if kind in ("life105", "life106") else kind
    return cast(_Reader, import_module(f"wlgol.formats.{module}"))


def parse(
    data: str | bytes,
    name: str,
    rule: Rule | str | None = None,
    default: Rule = LIFE,
    *,
    keep_marks: bool = False,
    folder: str | None = None,
    member: str | None = None,
) -> Loaded:
    """Read the text or bytes of a file, which the messages call `name`.

    `rule` replaces the text's own, and `default` serves if there is neither. `folder` is where the
    file lies, to look for rule files in, and `member` picks a pattern from a zip.
    """
    if isinstance(data, str):
        data = data.encode("utf-8", "replace")
    elif not isinstance(data, bytes):
        data = memoryview(data).tobytes()
    source = _unpacked(data, name, member)
    source.folder = folder
    kind = read_header(source)
    override = None if rule is None else source.find_rule(rule)  # its errors are not the file's
    with locating_errors(source):
        resolver = RuleResolver(source, override, default, keep_marks)
        source.error_at = None
        planes = _reader_for(kind).read_cells(source, resolver.check_state)
        source.error_at = None
        _warn_of_scripts(source)
        with watch.subtask():
            return loaded_from(source, resolver.pattern_of(planes), kind)


def read_header(source: Source) -> str:
    """Read all that comes before the cells, and give the name of the format."""
    with locating_errors(source):
        if b"@" in source.data:  # one byte is much quicker to look for than @RULE
            from wlgol.formats.inline_rules import take_inline_rules

            take_inline_rules(source)
        kind = detect(source)
        _reader_for(kind).read_header(source)
    if source.inline_rules and not source.rule:
        source.rule = next(iter(source.inline_rules)).removesuffix(".rule")
    if not source.rule and (named := rule_comment(source.comments)):
        del source.comments[named[0]]
        source.set_rule(named[1])
        source.rule_may_be_remark = True
    return kind


def loaded_from(source: Source, pattern: Pattern, kind: str) -> Loaded:
    return Loaded(
        pattern, kind, tuple(map(printable, source.warnings)), ("what was not read",) * source.lossy
    )


def _unpacked(data: bytes, name: str, member: str | None) -> Source:
    if not streams.is_zip(data):
        with locating_errors(name):
            return Source(streams.gunzipped(data), name)
    from wlgol.formats.archive import Archive

    with locating_errors(name):
        archive = Archive(data)
        member = archive.choose(member)
    with locating_errors(f"{name}/{member}"):
        source = Source(streams.gunzipped(archive.read(member)), f"{name}/{member}")
    source.zipped_rules = archive.rules_for(member, name)
    return source


def _warn_of_scripts(source: Source) -> None:
    """LifeViewer runs what stands between [[ and ]] in comments, which can add cells."""
    text = " ".join(source.comments)
    scripts = " ".join(re.findall(r"\[\[([^\]]*+)", text)) if "[[" in text else ""
    if scripts and (command := re.search(r"(?<!\S)(?:PASTE|RANDOMIZE)(?!\S)", scripts)):
        source.warn(f"ignored its LifeViewer script, whose {command[0]} would add cells")
