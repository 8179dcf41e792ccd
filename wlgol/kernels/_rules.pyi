# Used from Cython only: see _rules.pxd.
