"""Gathers all that is printed, in the same form for a PDF and a web page."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, product
from pathlib import Path
from string import ascii_uppercase

from judge.base.blob import Blob
from judge.base.errors import InputError
from judge.base.text import one_line
from judge.contest.definition import Contest
from judge.formats.writing.phrases import phrases_in
from judge.grading.opening import load_with_time_limit
from judge.grading.overrides import Overrides, apply_overrides
from judge.model import Problem
from judge.statement.document import Element, ParsedStatement
from judge.statement.facts import FILES, LIMITS, Facts, facts_of, period
from judge.statement.formulas import with_mathml
from judge.statement.preparing import plain_text, prepare_blocks
from judge.statement.reading import read_document
from judge.statement.reading.files import StatementFiles
from judge.statement.reading.samples import SampleQueue


@dataclass(frozen=True)
class PageStyle:
    paper: str = "a4"
    fonts: Sequence[str] = ()
    font_folders: Sequence[Path] = ()


@dataclass(frozen=True)
class Chapter:
    letter: str
    language: str
    title: str
    heading: str
    facts: Sequence[tuple[str, str]]
    """Labels with their values."""
    blocks: Sequence[Element]
    """As `preparing.py` and `formulas.py` leave them."""
    pictures: Mapping[str, Blob]


@dataclass(frozen=True)
class Cover:
    period: str
    labels: Sequence[str]
    rows: Sequence[Sequence[str]]
    """One for each chapter. It starts with the letter and the title."""


@dataclass(frozen=True)
class Booklet:
    """A single statement is one without a cover."""

    language: str
    title: str
    cover: Cover | None
    chapters: Sequence[Chapter]
    notices: Sequence[str]


def make_booklet(
    contest: Contest, language: str | None = None, *, has_cover: bool = True, no_sandbox: bool = False
) -> Booklet:
    if has_cover:
        language = _shared_language(contest.problems, language)
    problems, chapters, notices = [], [], list(contest.notices)
    for letter, given in zip(problem_letters(), contest.problems, strict=False):
        overrides = contest.overrides_of(given.id)
        problem = _as_judged(given, overrides, no_sandbox)
        if has_cover and language:
            document = _in_booklet(problem, language, overrides.encoding)
        else:
            document = read_document(problem, language, overrides.encoding)
        document = replace(document, title=contest.titles.get(problem.id, document.title))
        chapter, remarks = _chapter(contest, problem, document, letter, has_cover)
        problems.append(problem)
        chapters.append(chapter)
        notices += [f"{problem.id}: {each}" for each in (*problem.notices, *document.notices, *remarks)]
    if not (has_cover and language):
        return Booklet(chapters[0].language, chapters[0].title, None, chapters, notices)
    title = plain_text(contest.title or phrases_in(language)["problems"])
    return Booklet(language, title, _cover(contest, problems, chapters, language), chapters, notices)


def problem_letters() -> Iterator[str]:
    """A to Z, then AA."""
    return ("".join(each) for size in count(1) for each in product(ascii_uppercase, repeat=size))


def single_chapter(contest: Contest, problem: Problem, language: str | None) -> tuple[Chapter, list[str]]:
    """With its notices. `problem` has its final limits. Without a language, it is its samples alone."""
    encoding = contest.overrides_of(problem.id).encoding
    document = (
        read_document(problem, language, encoding) if language else _only_samples(problem, "en", encoding)
    )
    document = replace(document, title=contest.titles.get(problem.id, document.title))
    chapter, remarks = _chapter(contest, problem, document, "statement", has_cover=False)
    return chapter, [*document.notices, *remarks]


def _shared_language(problems: Sequence[Problem], wanted: str | None) -> str:
    uses = Counter(language for problem in problems for language in problem.statements)
    if wanted is None:
        return max(uses, key=lambda language: (uses[language], language == "en"), default="en")
    if uses and not any(_own_code(problem, wanted) for problem in problems):
        raise InputError(one_line(f"no problem has a statement in `{wanted}`, only in {', '.join(uses)}"))
    return wanted


def _own_code(problem: Problem, language: str) -> str | None:
    """One package may say `zh`, and the next `zh-CN`."""
    alike = [code for code in problem.statements if without_region(code) == without_region(language)]
    return language if language in alike else next(iter(alike), None)


def without_region(code: str) -> str:
    return code.lower().replace("_", "-").partition("-")[0]


def _as_judged(problem: Problem, overrides: Overrides, no_sandbox: bool) -> Problem:
    if not problem.infer_time_limit or overrides.time_limit or problem.root is None:
        return apply_overrides(problem, overrides)
    timed = load_with_time_limit(problem.root, overrides, no_sandbox=no_sandbox)
    notice = (
        f"the package gives no time limit; {timed.limits.cpu_seconds:g} s follows from its example "
        "submissions, and judging on another machine may find another"
    )
    notices = (*problem.notices, *timed.notices, notice)
    return replace(timed, id=problem.id, title=problem.title, notices=notices)


def _in_booklet(problem: Problem, language: str, encoding: str | None) -> ParsedStatement:
    if not problem.statements:
        notice = "it has no statement, so only its limits and samples are printed"
        document = _only_samples(problem, language, encoding)
        return replace(document, notices=[notice, *document.notices])
    code = _own_code(problem, language)
    document = read_document(problem, code, encoding)
    if code:
        return document
    notice = f"it has no statement in `{language}`, so the one in `{document.language}` is printed"
    return replace(document, notices=[notice, *document.notices])


def _only_samples(problem: Problem, language: str, encoding: str | None) -> ParsedStatement:
    files = StatementFiles(problem, problem.root or Path(problem.id), encoding)
    return ParsedStatement(
        language, problem.title, SampleQueue(problem, files).remaining(), {}, files.notices
    )


def _facts(contest: Contest, problem: Problem, language: str) -> Facts:
    has_points = problem.id in contest.policy.points or not problem.pass_fail
    return facts_of(problem, contest.policy.max_score(problem) if has_points else None, phrases_in(language))


def _chapter(
    contest: Contest, problem: Problem, document: ParsedStatement, letter: str, has_cover: bool
) -> tuple[Chapter, list[str]]:
    """With its notices."""
    phrases = phrases_in(document.language)
    facts = _facts(contest, problem, document.language)
    keys = [*LIMITS, *(FILES if problem.file_io else ()), *(["points"] if has_cover else [])]
    shown = [(phrases[key], plain_text(facts[key])) for key in keys if key in facts]
    title = plain_text(document.title)
    heading = phrases["problem_heading"].format(letter=letter, title=title) if has_cover else title
    blocks, notices = with_mathml(prepare_blocks(document.blocks, phrases), problem.id)
    return Chapter(letter, document.language, title, heading, shown, blocks, document.pictures), notices


def _cover(
    contest: Contest, problems: Sequence[Problem], chapters: Sequence[Chapter], language: str
) -> Cover:
    facts = [_facts(contest, problem, language) for problem in problems]
    files = FILES if any(problem.file_io for problem in problems) else ()
    keys = [
        key for key in ("file_name", *files, *LIMITS, "points", "kind") if any(key in each for each in facts)
    ]
    rows = [
        [chapter.letter, chapter.title, *(plain_text(each.get(key, "–")) for key in keys)]
        for chapter, each in zip(chapters, facts, strict=True)
    ]
    labels = [phrases_in(language)[key] for key in ("problem", "name", *keys)]
    return Cover(period(contest.start, contest.end), labels, rows)
