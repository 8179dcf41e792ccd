"""Bars, notes and panels. Each is a cached function from plain values to layers and hot spots."""
