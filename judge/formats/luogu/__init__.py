from judge.formats.luogu.reader import read_luogu

__all__ = ["read_luogu"]
