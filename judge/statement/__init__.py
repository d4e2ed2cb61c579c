"""Statements as PDF or HTML, for `testgen statement` and the contest site."""
