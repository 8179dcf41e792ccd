"""Checks that imports go down the layers and form no circle: `python -m scripts.check_imports`.

import-linter sees only Python files. This also reads Cython and stubs, and counts every `import`
and `cimport`, those inside functions and under TYPE_CHECKING too.
"""

import re
import sys
import tomllib
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

SOURCES = ".py", ".pyi", ".pyx", ".pxd", ".pxi"
_FROM = r"^[ \t]*from (wlgol[\w.]*) c?import (\([^)]*\)|.*)"
_PLAIN = r"^[ \t]*c?import (wlgol[\w.]*)"


def import_graph(root: Path) -> dict[str, set[str]]:
    """The modules that each module imports. A `.pyx`, its `.pxd` and its stub are one module."""
    texts: dict[str, str] = {}
    for path in sorted((root / "wlgol").rglob("*")):
        if path.suffix in SOURCES:
            name = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
            texts[name] = texts.get(name, "") + path.read_text()
    graph = {}
    for name, text in texts.items():
        imported = set(re.findall(_PLAIN, text, re.MULTILINE))
        for source, names in re.findall(_FROM, text, re.MULTILINE):
            members = (f"{source}.{member}" for member in re.findall(r"(\w+)(?: as \w+)?", names))
            imported.update(member if member in texts else source for member in members)
        graph[name] = imported - {name}
    return graph


def faults(graph: dict[str, set[str]], layers: list[str]) -> Iterator[str]:
    """Layers are listed from the top, with `|` between parts that must not import each other."""
    depths = {part: depth for depth, layer in enumerate(layers) for part in layer.split(" | ")}

    def part_of(module: str) -> str | None:
        within = [part for part in depths if f"{module}.".startswith(f"{part}.")]
        return max(within, key=len, default=None)

    for module, imports in graph.items():
        own = part_of(module)
        if own is None and module != "wlgol":  # the package only lists the public names
            yield f"{module} is in no layer"
        for imported in sorted(imports):
            other = part_of(imported)
            if own and other and own != other and depths[other] <= depths[own]:
                yield f"{module} imports {imported}, which is not below it"
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        yield "a circle of imports: " + " -> ".join(reversed(error.args[1]))


def main() -> None:
    root = Path(__file__).parents[1]
    settings = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["importlinter"]
    layers = [re.sub("[()]", "", layer) for layer in settings["contracts"][0]["layers"]]
    graph = import_graph(root)
    for exception in settings["contracts"][0]["ignored_imports"]:
        importer, imported = exception.split(" -> ")
        graph[importer].discard(imported)
    sys.exit("\n".join(faults(graph, layers)) or None)


if __name__ == "__main__":
    main()
