"""What operating systems and tools leave among a user's files."""

_JUNK = frozenset({"__macosx", ".ds_store", "thumbs.db", "desktop.ini", "__pycache__"})


def is_junk(name: str) -> bool:
    """Whether a file or folder of this name is one that systems leave behind unasked."""
    return name.startswith("._") or name.lower() in _JUNK


def is_ignored(name: str) -> bool:
    """Whether whoever lists a user's folder passes over this entry: it is junk, or hidden."""
    return name.startswith(".") or is_junk(name)
