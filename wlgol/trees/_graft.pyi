# Used from Cython only: see _graft.pxd.
