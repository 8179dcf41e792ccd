"""The hash-consed squares that trees are made of, their collector, and the memory budget."""
