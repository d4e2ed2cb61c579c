"""The search among the programs that were sent for one problem."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial

from judge.base.errors import InputError
from judge.contest.similarity.clusters import clusters_of, most_telling
from judge.contest.similarity.comparison import Attempts, ClassComparison
from judge.contest.similarity.families import family_of
from judge.contest.similarity.findings import ProblemFindings, SentProgram, SimilarPair
from judge.contest.similarity.fingerprints import Fingerprints, read_fingerprints
from judge.contest.similarity.grammars import has_grammar
from judge.contest.similarity.identical import FEWEST_OWN_RUNS, digest_of_texts, identical_groups
from judge.contest.similarity.parser_process import ParserProcess
from judge.contest.similarity.passages import shared_passages
from judge.contest.similarity.settings import MAX_COMPARED_KIB, TOO_LARGE_TO_COMPARE, GivenCode
from judge.contest.similarity.texts import compared_files
from judge.contest.similarity.tokens import read_tokens
from judge.model import Program

MOST_PAGES = 200
"""For each problem."""
Load = Callable[[str], Program]
"""Given a key, which is a digest of the program."""


def search_problem(
    problem: str, sent: Sequence[SentProgram], load: Load, handouts: Sequence[GivenCode], threshold: float
) -> ProblemFindings:
    with closing(ParserProcess()) as parser:
        reader = _ProgramReader(load, parser)
        families = reader.by_family(sent)
        classes = {
            family: ClassComparison(students, reader.handed_out(handouts, family), threshold)
            for family, students in families.items()
        }
        pairs = [pair for each in classes.values() for pair in each.pairs]
        pairs.sort(key=lambda pair: -pair.score)
        shown = most_telling(pairs, MOST_PAGES)
        pairs = [reader.with_passages(pair, classes) if pair in shown else pair for pair in pairs]
        clusters = clusters_of(pairs)
        widespread = tuple(group for each in classes.values() for group in each.widespread())
        groups = identical_groups(reader.digests, (*(each.students for each in clusters), *widespread))
        identical = tuple(group for group in groups if not reader.is_trivial(group[0], handouts))
    compared = {student for students in families.values() for student in students}
    long_enough = {student for each in classes.values() for student in each.long_enough}
    in_company = (each.long_enough for family, each in classes.items() if len(families[family]) > 1)
    return ProblemFindings(
        problem,
        len(compared),
        len(compared - long_enough),
        clusters,
        widespread,
        tuple(f"{problem}: {notice}" for notice in dict.fromkeys(reader.notices)),
        identical,
        alone=len(long_enough.difference(*in_company)),
    )


@dataclass
class _ProgramReader:
    """Tokens take much room, so only fingerprints are kept. The pairs that get a page are read again."""

    load: Load
    parser: ParserProcess
    notices: list[str] = field(default_factory=list)
    digests: list[tuple[SentProgram, str]] = field(default_factory=list)
    """Also of the programs that are past a limit."""
    _handed_out: dict[str, set[int]] = field(default_factory=dict)

    def by_family(self, sent: Sequence[SentProgram]) -> dict[str, Attempts]:
        families: dict[str, dict[str, dict[SentProgram, Fingerprints]]] = defaultdict(dict)
        for each in sent:
            program = self.load(each.key)
            family = family_of(program.language)
            files = list(compared_files(program).values())
            self.digests.append((each, digest_of_texts(files)))
            try:
                fingerprints = self._fingerprints(files, family)
            except InputError as error:
                self.notices.append(f"{each.file} is not compared with other sources: {error}")
            else:
                families[family].setdefault(each.student, {})[each] = fingerprints
        self.notices += (
            f"sources in {family} are compared word by word, comments too: judgebox has no grammar for it"
            for family, students in families.items()
            if not has_grammar(family) and len(students) > 1
        )
        return dict(families)

    def handed_out(self, handouts: Sequence[GivenCode], family: str) -> set[int]:
        """Leaving out dead code joins what stood apart, so a handout is read both with and without it."""
        if family in self._handed_out:
            return self._handed_out[family]
        found = self._handed_out[family] = set()
        for handout in (each for each in handouts if family_of(each.language or family) == family):
            try:
                for with_unused in (True, False):
                    found.update(*self._fingerprints([handout.content], family, with_unused=with_unused))
            except InputError as error:
                self.notices.append(f"{handout.name} is not discounted in similar sources: {error}")
        return found

    def is_trivial(self, sent: SentProgram, handouts: Sequence[GivenCode]) -> bool:
        """Whether it adds next to nothing to the handouts. Unused code counts: somebody typed it."""
        program = self.load(sent.key)
        family, files = family_of(program.language), list(compared_files(program).values())
        try:
            runs = set(self._fingerprints(files, family, with_unused=True).texts)
        except InputError:
            return any(digest_of_texts([each.content]) == digest_of_texts(files) for each in handouts)
        return len(runs - self.handed_out(handouts, family)) < FEWEST_OWN_RUNS

    def with_passages(self, pair: SimilarPair, classes: Mapping[str, ClassComparison]) -> SimilarPair:
        programs = self.load(pair.a.key), self.load(pair.b.key)
        family = family_of(programs[0].language)
        files = [list(compared_files(each).values()) for each in programs]
        try:
            tokens = [self.parser.run(partial(read_tokens, each, family)) for each in files]
        except InputError:  # It was only just within the limits before.
            return pair
        contents = list(map(b"".join, files))
        return replace(pair, passages=shared_passages(tokens, contents, classes[family].weights))

    def _fingerprints(self, files: Sequence[bytes], family: str, with_unused: bool = False) -> Fingerprints:
        if sum(map(len, files)) > MAX_COMPARED_KIB << 10:
            raise InputError(TOO_LARGE_TO_COMPARE)
        return self.parser.run(partial(read_fingerprints, files, family, with_unused=with_unused))
