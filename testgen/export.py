"""`testgen export`. The writers live beside the readers, in `judge.formats`."""

from judge.authoring import WRITERS, export_problem

__all__ = ["FORMATS", "export_problem"]

FORMATS = WRITERS
