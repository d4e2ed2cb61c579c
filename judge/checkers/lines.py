"""The checker `lines`: the same lines, apart from CR, blanks at a line's end and empty lines at the end."""

from collections.abc import Iterator

from judge.base.blob import Blob
from judge.checkers.streams import ACCEPTED, PIECE_BYTES, first_difference, pieces, same_bytes
from judge.model import Judgement


def compare_lines(answer: Blob, output: Blob) -> Judgement:
    if same_bytes(answer, output):
        return ACCEPTED
    offset = first_difference(trimmed(answer), trimmed(output))
    if offset is None:
        return ACCEPTED
    from judge.checkers.excerpts import excerpt_at
    from judge.checkers.explain import wrong_text

    expected, actual = excerpt_at(trimmed(answer), offset), excerpt_at(trimmed(output), offset)
    return wrong_text(answer, output, expected, actual)


def trimmed(blob: Blob) -> Iterator[bytes]:
    """The content without what the checker ignores."""
    # Whether white space counts is known only once text follows it. It may be endless, so it is not kept:
    # its newlines are counted, and the blanks after the last of them are read again.
    newlines = blanks_start = offset = 0
    for piece in pieces(blob):
        body = piece.rstrip(b" \t\r\n")
        if body:
            for done in range(0, newlines, PIECE_BYTES):
                yield b"\n" * min(PIECE_BYTES, newlines - done)
            if blanks_start < offset and not body.lstrip(b" \t\r").startswith(b"\n"):
                yield from (blanks.replace(b"\r", b"") for blanks in pieces(blob, blanks_start, offset))
            yield _trim_line_ends(body.replace(b"\r", b""))
            newlines, blanks_start = 0, offset + len(body)
        if count := piece.count(b"\n", len(body)):
            newlines, blanks_start = newlines + count, offset + piece.rindex(b"\n") + 1
        offset += len(piece)


def _trim_line_ends(text: bytes) -> bytes:
    text = text.replace(b" \n", b"\n")  # by far the most common case, and much faster than splitting
    if b" \n" in text or b"\t\n" in text:
        return b"\n".join([line.rstrip(b" \t") for line in text.split(b"\n")])
    return text
