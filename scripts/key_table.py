"""Rewrites the tables of keys in docs/use.md from the table of actions."""

import re
from pathlib import Path

from wlgol.app.actions import ACTIONS, DEFAULT_KEYS, manual

PAGE = Path(__file__).parents[1] / "docs/use.md"


def updated(page):
    names = {action.title: f"`{name}`" for name, action in ACTIONS.items()}
    lines = []
    for group, rows in manual(DEFAULT_KEYS).items():
        lines += ["", f"| {group} | | Action |", "|---|---|---|"]
        lines += [f"| {keys} | {title} | {names.get(title, '')} |" for keys, title in rows]
    tables = "\n".join(lines)
    return re.sub(r"(?s)(<!-- keys: .*? -->\n).*(<!-- end of keys)", rf"\1{tables}\n\n\2", page)


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text()))
