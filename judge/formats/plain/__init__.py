from judge.formats.plain.reader import read_plain

__all__ = ["read_plain"]
