"""Where two programs are alike, for a person to look at."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from judge.contest.similarity.findings import Passage, Span
from judge.contest.similarity.fingerprints import NEGLIGIBLE, SHAPE_RUN, shape_runs
from judge.contest.similarity.tokens import Token

_MOST_PLACES = 8
"""A table may repeat one run thousands of times. Its first places are enough to start from."""
_SHORTEST_REST = SHAPE_RUN // 2
_LAYOUT = re.compile(rb"[\s{};,]*")


def shared_passages(
    tokens: Sequence[Sequence[Token]], contents: Sequence[bytes], weights: Mapping[int, float]
) -> tuple[Passage, ...]:
    """Of two programs. A token is in at most one passage, and the longest passages choose first."""
    (a, b), (content_a, content_b) = tokens, contents
    free_a, free_b = [True] * len(a), [True] * len(b)
    kept = []
    for i, j, length in sorted(_matches(shape_runs(a), shape_runs(b), weights), key=lambda match: -match[2]):
        both_free = [free_a[i + step] and free_b[j + step] for step in range(length)]
        for is_free, steps in groupby(both_free):
            count = len(list(steps))
            if is_free and count >= _SHORTEST_REST:
                free_a[i : i + count] = free_b[j : j + count] = [False] * count
                kept.append((i, j, count))
            i, j = i + count, j + count
    return tuple(
        Passage(_spans(a[i : i + count], content_a), _spans(b[j : j + count], content_b))
        for i, j, count in sorted(kept)
    )


def _matches(
    a: Sequence[int], b: Sequence[int], weights: Mapping[int, float]
) -> Iterator[tuple[int, int, int]]:
    """Where a match starts in each, and its length in tokens. Discounted code ends it."""
    places = defaultdict(list)
    for j, run in enumerate(b):
        if weights.get(run, 0) > NEGLIGIBLE:
            places[run].append(j)
    reached: dict[int, int] = {}  # by the shift between the two, where in `a` the last match ended
    for i, run in enumerate(a):
        for j in places.get(run, ())[:_MOST_PLACES]:
            if i < reached.get(j - i, 0):
                continue
            step, length = 0, SHAPE_RUN
            while step <= length and i + step < len(a) and j + step < len(b) and a[i + step] == b[j + step]:
                if weights.get(a[i + step], 0) > NEGLIGIBLE:
                    length = step + SHAPE_RUN
                step += 1
            reached[j - i] = i + step
            yield i, j, length


def _spans(tokens: Sequence[Token], content: bytes) -> tuple[Span, ...]:
    spans: list[Span] = []
    for token in tokens:
        is_joined = spans and _LAYOUT.fullmatch(content, spans[-1].end, token.start)
        spans.append(Span(spans.pop().start if is_joined else token.start, token.end))
    return tuple(spans)
