"""A program's files as they are compared and shown."""

from judge.base.decoding import decode, is_utf8
from judge.base.errors import InputError
from judge.model import Program


def compared_files(program: Program) -> dict[str, bytes]:
    """In UTF-8, each ending in a line end, with the main file first."""
    names = sorted(program.files, key=lambda name: (name != program.entry, name))
    return {name: _in_utf8(program.files[name], name).removesuffix(b"\n") + b"\n" for name in names}


def _in_utf8(content: bytes, name: str) -> bytes:
    """The loader leaves a source in its code page where that suits the compiler."""
    try:
        return content if is_utf8([content]) else decode(content, name).text.encode(errors="replace")
    except InputError:
        return content.decode(errors="replace").encode()
