"""State and behaviour with no I/O: events and the time come in, effects go out."""
