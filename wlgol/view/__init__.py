"""Turns a description of what is shown into pixels and damage."""
