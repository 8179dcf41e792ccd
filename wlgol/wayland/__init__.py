"""The only importer of pywayland. It knows nothing of Life."""
