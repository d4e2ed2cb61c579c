"""The programs that a class sent for one problem, for tools that run them and give no marks."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from judge.base.errors import InputError
from judge.base.text import count_of
from judge.contest.choosing import languages_by_extension
from judge.contest.matching import Matcher
from judge.contest.policy import Counted
from judge.contest.students import find_students
from judge.languages.loading import load_program
from judge.model import Program


def programs_sent(
    path: Path, problem: str, names: Sequence[str], languages: Sequence[str], encoding: str | None
) -> tuple[dict[str, Program], list[str]]:
    """One source, or every attempt in a folder or zip, by its path; and notices.

    The problem also goes by `names`. `languages` take over the extensions that they share.
    """
    if not path.is_dir() and path.suffix.lower() != ".zip":
        language = languages_by_extension(languages).get(path.suffix.lower())
        program = load_program(path, language, encoding=encoding)
        return {str(path): program}, list(program.notices)
    matcher = Matcher([problem], [(name, problem) for name in names], languages, encoding, Counted.BEST)
    cohort = find_students(path, matcher)
    cohort.require_work([path])
    programs, notices = {}, list(cohort.notices)
    for student in cohort.students:
        notices += (f"{student.label} was left out: {doubt}" for doubt in student.work.doubts.values())
        for sent in student.work.submissions():
            try:
                programs[str(path / sent.main.shown)] = sent.load()
            except InputError as error:
                notices.append(f"{student.label} was left out: {error}")
    # Beside an attempt, other files are for other problems.
    empty_handed = [student for student in cohort.students if not student.work.attempts]
    if unused := replace(cohort, students=empty_handed).worth_a_look(1):
        first = unused[0]
        notices.append(
            f"{path}: {count_of(len(unused), 'file')} not used, such as {first.file} ({first.reason}); "
            "`judge grade --dry-run` lists them"
        )
    return programs, notices
