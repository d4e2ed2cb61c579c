"""The search through a whole contest. Findings are cached, since every adjustment writes them again."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

from judge.base.blob import digest_of
from judge.base.cache import ValueCache
from judge.base.errors import InputError
from judge.contest.similarity.families import family_of
from judge.contest.similarity.findings import ProblemFindings, SentProgram, Similarities
from judge.contest.similarity.search import Load, search_problem
from judge.contest.similarity.settings import GivenCode, SimilaritySettings
from judge.contest.students import Student
from judge.jobs import codec
from judge.jobs.keys import key_program

_CACHE = ValueCache[object]("similar")


def find_similar(
    sent: Mapping[str, Sequence[SentProgram]],
    load: Load,
    settings: SimilaritySettings,
    undecided: Mapping[str, Collection[str]],
) -> Similarities:
    """`sent` has each student's earliest attempt first, and `undecided` the students whose work is in doubt.

    Both are by problem. A search that fails says so in its findings: no gradebook may be lost to it.
    """
    problems = []
    for id, programs in sent.items():
        handouts = (*settings.templates, *settings.starters.get(id, ()))
        try:
            found = _findings(id, programs, load, handouts, settings.threshold)
        except Exception as error:
            found = ProblemFindings(id, 0, 0, failure=str(error) or type(error).__name__)
        senders = {each.student for each in programs}.union(undecided[id])
        problems.append(replace(found, left_out=len(senders) - found.compared))
    has_failed = any(each.failure for each in problems)
    notices = (
        *settings.notices,
        *(() if has_failed else _unused_templates(settings.templates, sent, load)),
        *(notice for each in problems for notice in each.notices),
    )
    return Similarities(settings.threshold, tuple(problems), notices)


def find_similar_in_work(
    students: Sequence[Student], problems: Sequence[str], settings: SimilaritySettings
) -> tuple[Similarities, Load]:
    """For work that is in no store. Its notices begin with the work that is left out."""
    sent: dict[str, list[SentProgram]] = {problem: [] for problem in problems}
    undecided: dict[str, list[str]] = {problem: [] for problem in problems}
    programs, notices = {}, []
    for student, problem in product(students, problems):
        if doubt := student.work.doubts.get(problem):
            undecided[problem].append(student.label)
            notices.append(f"{problem}: {student.label} is left out: {doubt}")
            continue
        for attempt in student.work.attempts.get(problem, ()):
            try:
                program = attempt.load()
            except InputError as error:
                undecided[problem].append(student.label)
                notices.append(f"{problem}: a source of {student.label} is left out: {error}")
            else:
                programs[key := key_program(program)] = program
                sent[problem].append(SentProgram(student.label, attempt.main.shown, key))
    similar = find_similar(sent, programs.__getitem__, settings, undecided)
    return replace(similar, notices=(*notices, *similar.notices)), programs.__getitem__


def _findings(
    problem: str, sent: Sequence[SentProgram], load: Load, handouts: Sequence[GivenCode], threshold: float
) -> ProblemFindings:
    names = (part for each in sent for part in (each.student, each.file, each.key))
    key = digest_of(_method(), problem, repr(threshold), *map(codec.dumps, handouts), *names)
    with suppress(codec.DecodeError):
        return codec.decode(ProblemFindings, _CACHE.get(key))
    found = search_problem(problem, sent, load, handouts, threshold)
    _CACHE.put(key, codec.encode(found))
    return found


@cache
def _method() -> str:
    """Any change to this package outdates what is cached."""
    return digest_of(*(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


def _unused_templates(
    templates: Sequence[GivenCode], sent: Mapping[str, Sequence[SentProgram]], load: Load
) -> Iterator[str]:
    unused = {family_of(each.language): each for each in templates if each.language}
    for each in (each for programs in sent.values() for each in programs):
        if not unused:
            return
        unused.pop(family_of(load(each.key).language), None)
    for template in unused.values():
        yield f"the template {template.name} is not used: nobody wrote in its language"
