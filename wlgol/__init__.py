"""Conway's Game of Life and its relatives: immutable patterns, exact at any size."""
