"""Set cover: the fewest tests that catch every program which any of them catches."""

from collections.abc import Hashable, Sequence

MAX_STEPS = 20_000
"""Beyond these, the best choice so far stands. The first that is tried is the greedy one."""


def fewest(catches: Sequence[frozenset[Hashable]]) -> list[int]:
    """The indexes of the chosen sets, in order. Of two that serve alike, the earlier is chosen.

    >>> fewest([frozenset("bcde"), frozenset("abc"), frozenset("def")])
    [1, 2]
    """
    everything = frozenset().union(*catches)
    best = _greedy(catches, everything)
    catchers = {item: [index for index, each in enumerate(catches) if item in each] for item in everything}
    pending: list[tuple[list[int], frozenset[Hashable]]] = [([], everything)]
    for _ in range(MAX_STEPS):
        if not pending:
            break
        chosen, missing = pending.pop()
        if not missing:
            best = min(best, chosen, key=len)
        elif len(chosen) + 1 < len(best):
            # One of its catchers must be chosen, and the rarest program has the fewest to try.
            options = min((catchers[item] for item in missing), key=lambda each: (len(each), each))
            pending += (([*chosen, index], missing - catches[index]) for index in reversed(options))
    return sorted(best)


def _greedy(catches: Sequence[frozenset[Hashable]], missing: frozenset[Hashable]) -> list[int]:
    chosen = []
    while missing:
        gains = [len(each & missing) for each in catches]
        chosen.append(gains.index(max(gains)))
        missing -= catches[chosen[-1]]
    return chosen
