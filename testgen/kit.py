"""`testgen kit`. A kit is a plain folder, so it is written beside that format's reader."""

from judge.authoring import write_kit

__all__ = ["write_kit"]
