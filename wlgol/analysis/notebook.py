"""The tables that a notebook shows for results."""

from base64 import b64encode
from collections.abc import Mapping
from dataclasses import fields
from html import escape
from typing import Any

from wlgol.analysis.apgcode import name_of
from wlgol.formats.reading import read
from wlgol.life.pattern import Pattern
from wlgol.life.rule import Rule

_MAX_ROWS = 100


def table_of(
    counts: Mapping[str, int], examples: Mapping[str, Pattern], settles_at: int | None
) -> str:
    caption = "Does not settle" if settles_at is None else f"Settles at generation {settles_at:,}"
    return _table_of_counts(caption, counts, examples)


def table_of_search(counts: Mapping[str, int], soups: int, rule: Rule) -> str:
    """An object is pictured if its code spells its cells."""
    examples = {
        code: read(code, rule).pattern if code.startswith("x") else None
        for code in list(counts)[:_MAX_ROWS]
    }
    return _table_of_counts(f"{soups:,} soups in {escape(str(rule))}", counts, examples)


def _table_of_counts(
    caption: str, counts: Mapping[str, int], examples: Mapping[str, Pattern | None]
) -> str:
    rows = [_row(code, counts[code], examples[code]) for code in list(counts)[:_MAX_ROWS]]
    if len(counts) > _MAX_ROWS:
        rows.append(f'<tr><td colspan="4">and {len(counts) - _MAX_ROWS:,} more kinds</td></tr>')
    header = "<tr><th></th><th>count</th><th>name</th><th>apgcode</th></tr>"
    return f"<table><caption>{caption}</caption>{header}{''.join(rows)}</table>"


def table_of_fields(result: Any) -> str:
    """A row for each field of a dataclass that is not None. A pattern is shown as a picture."""
    return table_of_values({field.name: getattr(result, field.name) for field in fields(result)})


def table_of_values(values: Mapping[str, object]) -> str:
    rows = (
        f"<tr><th>{name}</th><td>{_shown(value)}</td></tr>"
        for name, value in values.items()
        if value is not None
    )
    return f"<table>{''.join(rows)}</table>"


def _shown(value: object) -> str:
    if not isinstance(value, Pattern):
        return escape(str(value))
    source = "data:image/png;base64," + b64encode(value._repr_png_()).decode()
    return f'<img src="{source}" alt="" style="max-width:96px;max-height:96px">'


def _row(code: str, count: int, example: Pattern | None) -> str:
    cells = (
        _shown(example or ""),
        f"{count:,}",
        escape(name_of(code) or ""),
        f"<code>{escape(code)}</code>",
    )
    return "<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>"
