"""The parts of the tile engine in `_life`."""
