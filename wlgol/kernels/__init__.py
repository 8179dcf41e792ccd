"""Inline vector code in C headers, the choice of its variant, and rules compiled for it."""
