"""The table that a notebook shows for a census."""

from base64 import b64encode
from collections.abc import Mapping
from html import escape

from wlgol.analysis.apgcode import name_of
from wlgol.life.pattern import Pattern

_MAX_ROWS = 100


def table_of(
    counts: Mapping[str, int], examples: Mapping[str, Pattern], settles_at: int | None
) -> str:
    caption = "Does not settle" if settles_at is None else f"Settles at generation {settles_at:,}"
    rows = [_row(code, counts[code], examples[code]) for code in list(counts)[:_MAX_ROWS]]
    if len(counts) > _MAX_ROWS:
        rows.append(f'<tr><td colspan="4">and {len(counts) - _MAX_ROWS:,} more kinds</td></tr>')
    header = "<tr><th></th><th>count</th><th>name</th><th>apgcode</th></tr>"
    return f"<table><caption>{caption}</caption>{header}{''.join(rows)}</table>"


def _row(code: str, count: int, example: Pattern) -> str:
    source = "data:image/png;base64," + b64encode(example._repr_png_()).decode()
    picture = f'<img src="{source}" alt="" style="max-width:96px;max-height:96px">'
    cells = picture, f"{count:,}", escape(name_of(code) or ""), f"<code>{escape(code)}</code>"
    return "<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>"
