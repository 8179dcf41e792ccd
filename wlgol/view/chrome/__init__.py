"""Bars, panels and notes: cached functions from plain values to layers and hit areas."""
