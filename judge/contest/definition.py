"""What a contest consists of, whether a contest file says so or the command line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from judge.base.errors import InputError
from judge.contest.policy import Policy
from judge.contest.site_rules import SiteRules
from judge.formats.catalog import load_problem, locate_problem
from judge.grading.overrides import NO_OVERRIDES, Overrides
from judge.model import Problem, Rules

_YAML, _LEMON = (".yaml", ".yml"), ".cdf"


@dataclass(frozen=True)
class Contest:
    problems: Sequence[Problem]
    """As their packages have them."""
    own_paths: Sequence[Path]
    """The grader's files and folders, which are no student's work, and which no submission may see."""
    overrides: Mapping[str, Overrides] = field(default_factory=dict)
    """By problem id."""
    title: str = ""
    policy: Policy = field(default_factory=Policy)
    submissions: Sequence[Path] = ()
    aliases: Sequence[tuple[str, str]] = ()
    """Pairs of a name that students used and a problem's id."""
    languages: Sequence[str] = ()
    encoding: str | None = None
    roster: Path | None = None
    roster_encoding: str | None = None
    roster_columns: Sequence[tuple[str, str]] = ()
    marks_column: str | None = None
    show_secret: bool = False
    notices: Sequence[str] = ()
    start: datetime | None = None
    end: datetime | None = None
    """Both as they were written, with or without a zone."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """By problem id, those that the contest gives. They go before a package's translated ones."""
    site: SiteRules = field(default_factory=SiteRules)

    @property
    def ids(self) -> list[str]:
        return [problem.id for problem in self.problems]

    @property
    def rules(self) -> dict[str, Rules]:
        return {each.id: self.overrides_of(each.id).rules or each.rules for each in self.problems}

    def overrides_of(self, problem: str) -> Overrides:
        return self.overrides.get(problem, NO_OVERRIDES)


def open_contest(specs: Sequence[str], encoding: str | None = None) -> Contest:
    """From one contest file, or from any number of problems."""
    file = contest_file_in(specs)
    if file is None:
        problems = [load_problem(spec, encoding) for spec in specs]
        return Contest(problems, own_paths(problems, *map(locate_problem, specs)), encoding=encoding)
    if file.suffix.lower() == _LEMON:
        return _lemon_contest(file, encoding)
    from judge.contest.contest_file import read_contest_file

    return read_contest_file(file, encoding)


def contest_file_in(specs: Sequence[str]) -> Path | None:
    """None if the specs are problems."""
    for path in map(Path, specs):
        if path.suffix.lower() in (*_YAML, _LEMON) and not path.is_dir():
            if len(specs) > 1:
                raise InputError(f"{path}: a contest file lists all the problems, so give it alone")
            return path
    return None


def own_paths(problems: Sequence[Problem], *more: Path) -> list[Path]:
    return [*more, *(problem.root for problem in problems if problem.root)]


def problem_notices(problems: Sequence[Problem]) -> list[str]:
    return [f"{problem.id}: {notice}" for problem in problems for notice in problem.notices]


def _lemon_contest(path: Path, encoding: str | None) -> Contest:
    from judge.formats.lemon import read_cdf

    lemon = read_cdf(path, encoding)
    return Contest(
        lemon.problems,
        own_paths(lemon.problems, path),
        title=lemon.title,
        submissions=[lemon.submissions],
        encoding=encoding,
        notices=lemon.notices,
    )
