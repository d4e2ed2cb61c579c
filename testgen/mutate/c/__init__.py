"""Mutants of C and C++: found in tree-sitter's parse, and built many to a program."""
