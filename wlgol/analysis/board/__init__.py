"""A fixed board, on which small patterns are run far more cheaply than on the general engines."""
