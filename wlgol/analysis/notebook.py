"""The tables that a notebook shows for results."""

from base64 import b64encode
from collections.abc import Callable, Mapping
from html import escape

from wlgol.analysis.apgcode import name_of
from wlgol.life.pattern import Pattern

_MAX_ROWS = 100


def table_of_counts(
    caption: str, counts: Mapping[str, int], example: Callable[[str], Pattern | None]
) -> str:
    """A row for each apgcode, with a picture of its `example`."""
    rows = [_row(code, counts[code], example(code)) for code in list(counts)[:_MAX_ROWS]]
    if len(counts) > _MAX_ROWS:
        rows.append(f'<tr><td colspan="4">and {len(counts) - _MAX_ROWS:,} more kinds</td></tr>')
    header = "<tr><th></th><th>count</th><th>name</th><th>apgcode</th></tr>"
    return f"<table><caption>{escape(caption)}</caption>{header}{''.join(rows)}</table>"


def table_of_values(values: Mapping[str, object]) -> str:
    """A row for each value that is not None. A pattern is shown as a picture."""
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
