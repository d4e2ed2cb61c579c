"""Comparing content piece by piece, so that memory does not grow with its size."""

from collections.abc import Iterable, Iterator

from judge.base.blob import Blob
from judge.model import Judgement, Verdict

# Small enough that a piece split into a list of one-letter tokens still takes little memory.
PIECE_BYTES = 1 << 16
ACCEPTED = Judgement(Verdict.AC)


def pieces(blob: Blob, start: int = 0, stop: int | None = None) -> Iterator[bytes]:
    """The bytes from `start` to `stop`, in non-empty pieces."""
    with blob.open() as stream:
        stream.seek(start)
        while piece := stream.read(PIECE_BYTES if stop is None else min(PIECE_BYTES, stop - start)):
            start += len(piece)
            yield piece


def same_bytes(first: Blob, second: Blob) -> bool:
    size = first.size
    if size != second.size:
        return False
    if size <= PIECE_BYTES:
        return first.read() == second.read()
    return first_difference(pieces(first), pieces(second)) is None


def first_difference(first: Iterable[bytes], second: Iterable[bytes]) -> int | None:
    """The length of the common start of two streams, however they are cut; None if they are equal."""
    lefts, rights = filter(None, first), filter(None, second)
    left = right = b""
    offset = 0
    while True:
        left, right = left or next(lefts, b""), right or next(rights, b"")
        size = min(len(left), len(right))
        if size == 0:
            return offset if left or right else None
        if left[:size] != right[:size]:
            return offset + common_length(left, right)
        left, right = left[size:], right[size:]
        offset += size


def common_length(first: bytes, second: bytes) -> int:
    """The length of the common start."""
    size = min(len(first), len(second))
    differing_bits = int.from_bytes(first[:size]) ^ int.from_bytes(second[:size])
    return size - (differing_bits.bit_length() + 7) // 8


def is_blank(blob: Blob) -> bool:
    return all(piece.isspace() for piece in pieces(blob))
