"""One document with all that belongs to it: state, history, jobs, player and camera."""
