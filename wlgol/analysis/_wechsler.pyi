from collections.abc import Iterable

from wlgol.trees._tree import Tree

def spellings(tree: Tree, orientations: Iterable[tuple[bool, bool, bool]]) -> list[str]: ...
