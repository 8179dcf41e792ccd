"""Joins wayland/ to app/ and does the I/O: the loop, the worker, files and the portal."""
