from wlgol.trees._tree import Tree

def random_leaves(
    left: int, top: int, width: int, height: int, density: int, seed: int
) -> Tree: ...
