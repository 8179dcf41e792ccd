"""The JSON of a search, which is both its result and all that it needs to resume.

Version 1 has no `version`. Version 2 adds `longest_lived`, and for a search of one's own patterns,
`input` and `skipped`. A search that began in version 1 has `timed_from`, the number of soups that
were counted before lifespans were.
"""

import fcntl
import hashlib
import json
import os
import re
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace
from io import BytesIO
from typing import Any

from wlgol.analysis.apgcode import census_code, name_of
from wlgol.analysis.census import by_count
from wlgol.analysis.cycles import cycle_from
from wlgol.analysis.search import Search
from wlgol.analysis.soups import MAX_SAMPLES, Lifespan
from wlgol.analysis.trajectory import Advancer
from wlgol.errors import PatternError, RuleError
from wlgol.formats.atomic import replacing
from wlgol.formats.reading import read
from wlgol.life.orientation import HEXAGONAL
from wlgol.life.rule import Rule, dynamics_of

VERSION = 2

_MAX_BYTES = 256 << 20


def json_of(found: Search, input_digest: str | None = None) -> str:
    objects = [
        {"apgcode": code, "name": name_of(code), "count": count, "samples": found.samples[code]}
        for code, count in by_count(found.counts).items()
    ]
    fields = dict[str, object](rule=str(found.rule), symmetry=found.symmetry, seed=found.seed)
    if digest := _table_digest(found.rule):
        fields["table"] = digest
    if found.seed is None:
        fields |= {"input": input_digest, "skipped": found.skipped}
    fields |= {"soups": found.soups, "objects": objects}
    fields["longest_lived"] = [each._asdict() for each in found.longest_lived]
    if found.timed_from:
        fields["timed_from"] = found.timed_from
    return json.dumps(fields | {"version": VERSION})


def digest_of_input(name: str) -> str | None:
    """What shows whether a file of patterns is the same when a search resumes. A pipe has none."""
    if name == "-" or not os.path.isfile(name):
        return None
    with open(name, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


class SearchFile:
    """The file that one search resumes from and saves to. No other search can have it meanwhile.

    Saving replaces the file, and a lock belongs to a file rather than to its name. So each new file
    is locked before it takes the name, and the old one is released after.
    """

    def __init__(self, path: str, input_digest: str | None = None) -> None:
        self._path, self._input_digest = path, input_digest
        self._is_placeholder = not os.path.exists(path)  # until the first save
        self._locked: int | None = None  # a descriptor; a pipe or a device has none
        while self._locked is None and (os.path.isfile(path) or not os.path.exists(path)):
            self._hold(os.open(path, os.O_RDWR | os.O_CREAT, 0o666))

    def resume(self, fresh: Search, any_seed: bool) -> Search:
        """What the file holds of the same search. Raises PatternError if it holds anything else."""
        if self._locked is None:
            return fresh
        with open(self._locked, "rb", closefd=False) as file:
            data = file.read(_MAX_BYTES)
        return _resumed(fresh, data, self._path, any_seed, self._input_digest)

    def save(self, found: Search) -> None:
        with ExitStack() as kept:
            with replacing(self._path) as file:
                file.write(f"{json_of(found, self._input_digest)}\n".encode())
                draft = None
                # In a folder that cannot be written, the locked file itself is overwritten.
                if self._locked is not None and not isinstance(file, BytesIO):
                    kept.callback(os.close, draft := os.dup(file.fileno()))
                    self._lock(draft)
            if draft is not None:
                self._hold(os.dup(draft))
        self._is_placeholder = False

    def close(self) -> None:
        if self._locked is not None:
            if self._is_placeholder and not os.fstat(self._locked).st_size:
                os.unlink(os.path.realpath(self._path))
            os.close(self._locked)
            self._locked = None

    def _hold(self, descriptor: int) -> None:
        """Keeps this file locked in place of the last, if it still has the name."""
        unwanted: int | None = descriptor
        try:
            self._lock(descriptor)
            if os.path.samestat(os.fstat(descriptor), os.stat(self._path)):
                self._locked, unwanted = descriptor, self._locked
        finally:
            if unwanted is not None:
                os.close(unwanted)

    def _lock(self, descriptor: int) -> None:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise PatternError(
                f"{self._path}: another search is using it; stop that, or name another file"
            ) from None
        except OSError:  # some file systems have no locks
            pass


def _resumed(
    fresh: Search, data: bytes, path: str, any_seed: bool, input_digest: str | None
) -> Search:
    if not data.strip():
        return fresh
    try:
        saved = _parse(fields := json.loads(data))
    except (ValueError, KeyError, RecursionError, RuleError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise PatternError(f"{path}: not a search, so it was left as it is ({cause})") from None
    if (saved.seed is None) != (fresh.seed is None):
        kind = "an --input" if saved.seed is None else "soups"
        raise PatternError(f"{path}: it is a search of {kind}; name another file")
    if saved.seed is None and saved.soups + saved.skipped:
        if input_digest is None:
            raise PatternError(f"{path}: only a search of a file can resume; name another file")
        if fields.get("input") != input_digest:
            raise PatternError(f"{path}: it is a search of other patterns; name another file")
    for name in ("rule", "symmetry") if any_seed else ("rule", "symmetry", "seed"):
        theirs, ours = getattr(saved, name), getattr(fresh, name)
        if theirs != ours:
            raise PatternError(
                f"{path}: its {name} is {theirs}, not {ours}; pass --{name}, or name another file"
            )
    if fields.get("table") != _table_digest(fresh.rule):
        raise PatternError(f"{path}: the file of {fresh.rule} has changed since; name another file")
    if "version" not in fields and dynamics_of(saved.rule).lattice == HEXAGONAL:
        return _respelt(saved)
    return saved


def _respelt(saved: Search) -> Search:
    """Release 1.1 gave an object on hexagons up to three codes, by the way that it was turned."""
    counts, samples, advance = Counter[str](), dict[str, list[str]](), Advancer()
    for stored, count in saved.counts.items():
        code = stored
        if spelt := re.fullmatch(r"x(?:s[0-9]+|[pq]([0-9]{1,6}))_[0-9a-z_]+", stored):
            pattern = read(stored, saved.rule).pattern
            if cycle := cycle_from(pattern, int(spelt[1] or 1), advance):
                code = census_code(cycle, advance)
        counts[code] += count
        soups = {*samples.get(code, ()), *saved.samples[stored]}
        # The names differ only in the soup's number, so the shorter is the earlier.
        samples[code] = sorted(soups, key=lambda name: (len(name), name))[:MAX_SAMPLES]
    return replace(saved, counts=counts, samples=samples)


def _table_digest(rule: Rule) -> str | None:
    """A table's name does not say what it does, and its file may be edited."""
    text = dynamics_of(rule).text
    return text and hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _parse(fields: Any) -> Search:
    version = (
        _field(fields, "version", int) if isinstance(fields, dict) and "version" in fields else 1
    )
    if version > VERSION:
        raise ValueError(f"a newer wlgol wrote it, in version {version}")
    counts, samples = Counter[str](), dict[str, list[str]]()
    for entry in _field(fields, "objects", list):
        code = _field(entry, "apgcode", str)
        if code in counts:
            raise ValueError(f"it lists {code} twice")
        counts[code], samples[code] = _field(entry, "count", int), _field(entry, "samples", list)
        if not all(isinstance(sample, str) for sample in samples[code]):
            raise ValueError(f"a sample of {code} is not text")
    rule, soups = Rule(_field(fields, "rule", str)), _field(fields, "soups", int)
    found = Search(rule, None, None, soups, counts, samples)
    if "input" in fields:
        found = replace(found, skipped=_field(fields, "skipped", int))
    else:
        symmetry, seed = (_field(fields, name, str) for name in ("symmetry", "seed"))
        found = replace(found, symmetry=symmetry, seed=seed)
    if version == 1:
        return replace(found, timed_from=soups)
    longest = tuple(
        Lifespan(_field(entry, "soup", str), _field(entry, "settles_at", int))
        for entry in _field(fields, "longest_lived", list)
    )
    timed_from = _field(fields, "timed_from", int) if "timed_from" in fields else 0
    return replace(found, longest_lived=longest, timed_from=timed_from)


def _field(fields: Any, name: str, kind: type) -> Any:
    if not isinstance(fields, dict):
        raise KeyError(name)
    value = fields[name]
    if type(value) is not kind or (isinstance(value, int) and value < 0):
        raise ValueError(f"its {name!r} is not valid")
    return value
