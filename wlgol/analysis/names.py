"""The common names of objects, by apgcode. They are LifeWiki's."""

import json
from functools import cache
from pathlib import Path


def name_of(apgcode: str | None) -> str | None:
    return known_names().get(apgcode) if apgcode else None


@cache
def known_names() -> dict[str, str]:
    names: dict[str, str] = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    return names
