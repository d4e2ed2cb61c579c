"""Finds sources that are more alike than independent work is. docs/similar.md describes the method."""
