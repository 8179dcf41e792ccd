"""The JSON of a search, which is both its result and all that it needs to resume."""

import hashlib
import json
from collections import Counter
from typing import Any

from wlgol.analysis.apgcode import name_of
from wlgol.analysis.census import by_count
from wlgol.analysis.search import Search
from wlgol.errors import PatternError, RuleError
from wlgol.formats.atomic import write_atomically
from wlgol.life.rule import Rule, dynamics_of

_MAX_BYTES = 256 << 20


def json_of(found: Search) -> str:
    objects = [
        {"apgcode": code, "name": name_of(code), "count": count, "samples": found.samples[code]}
        for code, count in by_count(found.counts)
    ]
    soups = {"rule": str(found.rule), "symmetry": found.symmetry, "seed": found.seed}
    if digest := _table_digest(found.rule):
        soups["table"] = digest
    return json.dumps(soups | {"soups": found.soups, "objects": objects})


def save_search(found: Search, path: str) -> None:
    write_atomically(path, f"{json_of(found)}\n".encode())


def resume_search(fresh: Search, path: str, any_seed: bool) -> Search:
    """What a file holds of the same search. Raises PatternError if it holds anything else."""
    with open(path, "rb") as file:
        data = file.read(_MAX_BYTES)
    if not data.strip():
        return fresh
    try:
        saved = _parse(fields := json.loads(data))
    except (ValueError, KeyError, RecursionError, RuleError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise PatternError(f"{path}: not a search, so it was left as it is ({cause})") from None
    for name in ("rule", "symmetry") if any_seed else ("rule", "symmetry", "seed"):
        theirs, ours = getattr(saved, name), getattr(fresh, name)
        if theirs != ours:
            raise PatternError(
                f"{path}: its {name} is {theirs}, not {ours}; pass --{name}, or name another file"
            )
    if fields.get("table") != _table_digest(fresh.rule):
        raise PatternError(f"{path}: the file of {fresh.rule} has changed since; name another file")
    return saved


def _table_digest(rule: Rule) -> str | None:
    """A table's name does not say what it does, and its file may be edited."""
    text = dynamics_of(rule).text
    return text and hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _parse(fields: Any) -> Search:
    counts, samples = Counter[str](), dict[str, list[str]]()
    for entry in _field(fields, "objects", list):
        code = _field(entry, "apgcode", str)
        if code in counts:
            raise ValueError(f"it lists {code} twice")
        counts[code], samples[code] = _field(entry, "count", int), _field(entry, "samples", list)
        if not all(isinstance(sample, str) for sample in samples[code]):
            raise ValueError(f"a sample of {code} is not text")
    rule, symmetry, seed = (_field(fields, name, str) for name in ("rule", "symmetry", "seed"))
    return Search(Rule(rule), symmetry, seed, _field(fields, "soups", int), counts, samples)


def _field(fields: Any, name: str, kind: type) -> Any:
    if not isinstance(fields, dict):
        raise KeyError(name)
    value = fields[name]
    if type(value) is not kind or (isinstance(value, int) and value < 0):
        raise ValueError(f"its {name!r} is not valid")
    return value
