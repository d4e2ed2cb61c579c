"""What contestants get of a problem: its statements and its kit. They are made once, when it is read."""

import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from judge.base.blob import Blob
from judge.base.errors import JudgeboxError
from judge.contest.definition import Contest
from judge.formats.plain.kit import write_kit
from judge.model import Problem
from judge.statement.booklet import single_chapter, without_region
from judge.statement.web_page import body_of


class WebStatement(NamedTuple):
    language: str
    title: str
    facts: Sequence[tuple[str, str]]
    body: Markup
    pdf: Blob | None = None
    """If it has no source that can be read, `body` has only the samples."""


@dataclass(frozen=True)
class Handout:
    statements: Mapping[str, WebStatement]
    """By language. There is at least one."""
    failures: Mapping[str, str]
    """By language, why a statement is not among them."""
    kit: Blob | None
    notices: Sequence[str]

    def statement(self, *wanted: str) -> WebStatement:
        """In the first of these languages that it has, or else in English, or in any."""
        codes = {without_region(code): code for code in self.statements}
        codes |= {code: code for code in self.statements}
        return self.statements[next(codes[each] for each in (*wanted, "en", *codes) if each in codes)]


def make_handout(contest: Contest, problem: Problem) -> Handout:
    """What cannot be made is left out, with a notice: the contest can go on without it."""
    notices: list[str] = []
    statements, failures = {}, {}
    for language, path in problem.statements.items():
        pdf = Blob(path.read_bytes()) if path.suffix.lower() == ".pdf" else None
        try:
            statements[language] = _statement(contest, problem, language, notices)._replace(pdf=pdf)
        except JudgeboxError as error:
            if pdf:
                statements[language] = _statement(contest, problem, None, notices)._replace(
                    language=language, pdf=pdf
                )
            else:
                failures[language] = str(error)
                notices.append(f"its statement in `{language}` is not shown: {error}")
    if not statements:
        notices.append("it has no statement, so contestants see only its limits and samples")
        statements["en"] = _statement(contest, problem, None, notices)
    publish = contest.site.kits.get(problem.id, ())
    kit = None if publish is None else _kit(problem, publish, notices)
    return Handout(statements, failures, kit, [_in_contest_terms(notice) for notice in notices])


def _in_contest_terms(notice: str) -> str:
    return re.sub(r"pass --publish (\w+)", r"give the problem `publish: [\1]` in a contest file", notice)


def _statement(contest: Contest, problem: Problem, language: str | None, notices: list[str]) -> WebStatement:
    chapter, remarks = single_chapter(contest, problem, language)
    notices += remarks
    return WebStatement(chapter.language, chapter.title, chapter.facts, body_of(chapter))


def _kit(problem: Problem, publish: Sequence[str], notices: list[str]) -> Blob | None:
    with tempfile.TemporaryDirectory(prefix="judgebox-kit-") as folder:
        path = Path(folder, "kit.zip")
        try:
            remarks = write_kit(problem, path, publish, checker_is_secret=True)
        except JudgeboxError as error:
            notices.append(f"it has no kit: {error}")
            return None
        notices += (f"its kit: {remark}" for remark in remarks)
        return Blob(path.open("rb"))
