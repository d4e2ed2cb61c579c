"""The search among the programs that were sent for one problem."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from judge.base.errors import InputError
from judge.contest.similarity.clusters import clusters_of, most_telling
from judge.contest.similarity.findings import ProblemFindings, SentProgram, SimilarPair
from judge.contest.similarity.fingerprints import Fingerprints, fingerprints_of, weigh
from judge.contest.similarity.grammars import family_of, has_grammar
from judge.contest.similarity.passages import shared_passages
from judge.contest.similarity.scoring import ENOUGH_CODE, overlaps, weighted
from judge.contest.similarity.settings import MAX_COMPARED_KIB, TOO_LARGE_TO_COMPARE, Handout
from judge.contest.similarity.texts import compared_files
from judge.contest.similarity.tokens import read_tokens
from judge.model import Program

MOST_PAGES = 200
"""For each problem."""
Attempts = dict[str, dict[SentProgram, Fingerprints]]
"""By student."""


def search_problem(
    problem: str,
    sent: Sequence[SentProgram],
    load: Callable[[str], Program],
    handouts: Sequence[Handout],
    threshold: float,
) -> ProblemFindings:
    """Tokens take much room, so only fingerprints are kept. The pairs that get a page are read again."""
    notices: list[str] = []
    families = _read_programs(sent, load, notices)
    classes = {
        family: _Comparison(students, _handed_out(handouts, family, notices), threshold)
        for family, students in families.items()
    }
    pairs = sorted(
        chain.from_iterable(each.pairs() for each in classes.values()), key=lambda pair: -pair.score
    )
    shown = most_telling(pairs, MOST_PAGES)

    def with_passages(pair: SimilarPair) -> SimilarPair:
        programs = load(pair.a.key), load(pair.b.key)
        family, files = (
            family_of(programs[0].language),
            [[*compared_files(each).values()] for each in programs],
        )
        try:
            tokens = [read_tokens(each, family) for each in files]
        except InputError:  # It was only just parsed in time before.
            return pair
        return replace(
            pair, passages=shared_passages(tokens, [*map(b"".join, files)], classes[family].weights)
        )

    compared = {student for students in families.values() for student in students}
    return ProblemFindings(
        problem,
        len(compared),
        len(compared.difference(*(each.long_enough() for each in classes.values()))),
        clusters_of([with_passages(pair) if pair in shown else pair for pair in pairs]),
        tuple(group for each in classes.values() for group in each.widespread()),
        tuple(f"{problem}: {notice}" for notice in dict.fromkeys(notices)),
    )


class _Comparison:
    """Of the programs in one family of languages."""

    def __init__(self, students: Attempts, handed_out: set[int], threshold: float) -> None:
        self._students, self._handed_out, self._threshold = students, handed_out, threshold
        self.weights = weigh([attempts.values() for attempts in students.values()], handed_out)
        self._weighted = {
            student: [weighted(fingerprints, self.weights) for fingerprints in attempts.values()]
            for student, attempts in students.items()
        }

    def pairs(self) -> Iterator[SimilarPair]:
        sent = [list(attempts) for attempts in self._students.values()]
        for (a, b), (first, second), score in overlaps(
            [*self._weighted.values()], self.weights, self._threshold
        ):
            yield SimilarPair(sent[a][first], sent[b][second], score)

    def long_enough(self) -> set[str]:
        return {
            student
            for student, attempts in self._weighted.items()
            if not all(each.is_too_short(self._threshold) for each in attempts)
        }

    def widespread(self) -> list[tuple[str, ...]]:
        """A leaked solution looks just like a starter that the grader did not mention."""
        senders, long_enough = defaultdict[frozenset[int], dict[str, None]](dict), self.long_enough()
        for student, attempts in self._students.items():
            for fingerprints in () if student in long_enough else attempts.values():
                if len(own := frozenset(fingerprints.shapes) - self._handed_out) >= ENOUGH_CODE:
                    senders[own][student] = None
        return [tuple(students) for students in senders.values() if len(students) > 2]


def _read_programs(
    sent: Sequence[SentProgram], load: Callable[[str], Program], notices: list[str]
) -> dict[str, Attempts]:
    """By family of languages."""
    families = defaultdict[str, Attempts](lambda: defaultdict(dict))
    for each in sent:
        program = load(each.key)
        family = family_of(program.language)
        try:
            _check_size(sum(map(len, program.files.values())))
            tokens = read_tokens([*compared_files(program).values()], family)
        except InputError as error:
            notices.append(f"{each.file} is not compared with other sources: {error}")
        else:
            families[family][each.student][each] = fingerprints_of(tokens)
    notices += (
        f"sources in {family} are compared word by word, with their comments: judgebox has no grammar for it"
        for family, students in families.items()
        if not has_grammar(family) and len(students) > 1
    )
    return families


def _handed_out(handouts: Sequence[Handout], family: str, notices: list[str]) -> set[int]:
    """Leaving out dead code joins what stood apart, so a handout is read both with and without it."""
    found: set[int] = set()
    for handout in handouts:
        if handout.language and family_of(handout.language) != family:
            continue
        try:
            _check_size(len(handout.content))
            for with_unused in (True, False):
                found.update(
                    *fingerprints_of(read_tokens([handout.content], family, with_unused=with_unused))
                )
        except InputError as error:
            notices.append(f"{handout.name} is not discounted in similar sources: {error}")
    return found


def _check_size(size: int) -> None:
    if size > MAX_COMPARED_KIB << 10:
        raise InputError(TOO_LARGE_TO_COMPARE)
