"""The checker `exact`: the same bytes."""

from judge.base.blob import Blob
from judge.checkers.streams import ACCEPTED, first_difference, pieces, same_bytes
from judge.model import Judgement


def compare_exact(answer: Blob, output: Blob) -> Judgement:
    if same_bytes(answer, output):
        return ACCEPTED
    from judge.checkers.excerpts import excerpt_at
    from judge.checkers.explain import wrong_text

    offset = first_difference(pieces(answer), pieces(output)) or 0
    return wrong_text(answer, output, excerpt_at(pieces(answer), offset), excerpt_at(pieces(output), offset))
