"""The search through a whole contest. Findings are cached, since every adjustment writes them again."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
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
    sent: Mapping[str, Sequence[SentProgram]], load: Load, settings: SimilaritySettings
) -> Similarities:
    """`sent` is by problem, with each student's earliest attempt first."""
    problems = tuple(
        _findings(
            id, programs, load, (*settings.templates, *settings.starters.get(id, ())), settings.threshold
        )
        for id, programs in sent.items()
    )
    notices = (
        *settings.notices,
        *_unused_templates(settings.templates, sent, load),
        *(notice for each in problems for notice in each.notices),
    )
    return Similarities(settings.threshold, problems, notices)


def gather_programs(
    students: Sequence[Student], problems: Sequence[str]
) -> tuple[dict[str, list[SentProgram]], Load, list[str]]:
    """What `find_similar` needs of work that is in no store, and notices of the work that is left out."""
    sent: dict[str, list[SentProgram]] = {problem: [] for problem in problems}
    programs, notices = {}, []
    for student in students:
        for problem in problems:
            doubt = student.work.doubts.get(problem)
            try:
                for attempt in () if doubt else student.work.attempts.get(problem, ()):
                    program = attempt.load()
                    programs[key := key_program(program)] = program
                    sent[problem].append(SentProgram(student.label, attempt.main.shown, key))
            except InputError as error:
                doubt = str(error)
            if doubt:
                notices.append(f"{problem}: {student.label} is left out: {doubt}")
    return sent, programs.__getitem__, notices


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
