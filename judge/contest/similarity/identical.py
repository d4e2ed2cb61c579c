"""Students who sent the very same files. No score is needed for that, so it holds where scores cannot."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from judge.base.blob import digest_of
from judge.contest.similarity.findings import SentProgram

FEWEST_OWN_RUNS = 30
"""Of tokens as written: about five short lines. Below that, two students may well type the same bytes."""


def digest_of_texts(files: Iterable[bytes]) -> str:
    """The files' names, their line ends and the blanks at either end make no difference."""
    return digest_of(*sorted(b"\n".join(content.strip().splitlines()) for content in files))


def identical_groups(
    digests: Iterable[tuple[SentProgram, str]], named_together: Iterable[Collection[str]]
) -> Iterator[tuple[SentProgram, ...]]:
    """With one attempt of each student. A group is left out if the findings already name it together."""
    senders = defaultdict[str, dict[str, SentProgram]](dict)
    for sent, digest in digests:
        senders[digest].setdefault(sent.student, sent)
    places = defaultdict[str, set[int]](set)
    for place, students in enumerate(named_together):
        for student in students:
            places[student].add(place)
    for group in senders.values():
        if len(group) > 1 and not set.intersection(*(places[student] for student in group)):
            yield tuple(group.values())
