"""The contest as it was last read: problems with their final limits and their handouts, and the roster."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum

from judge.base.errors import InputError
from judge.base.parallel import in_parallel
from judge.contest.choosing import languages_by_extension
from judge.contest.definition import Contest, problem_notices
from judge.contest.policy import Counted
from judge.contest.roster import Roster, read_roster
from judge.contest.similarity.settings import SimilaritySettings, similarity_settings
from judge.jobs.execution import Executor
from judge.jobs.keys import KeyedProblem, key_problem
from judge.jobs.limits import with_final_limits
from judge.jobs.site_tables import Account
from judge.jobs.store import Store
from judge.languages.definitions import all_languages
from judge.languages.language import Language
from judge.languages.preparing import takes_language
from judge.model import Problem
from judge.sandbox import usable_cores
from judge.server.site.handouts import Handout, make_handout
from judge.statement.booklet import problem_letters


class Moment(StrEnum):
    """Of a contest, for one contestant."""

    BEFORE = "before"
    DURING = "during"
    AFTER = "after"


@dataclass(frozen=True, eq=False)
class ServedProblem:
    letter: str
    problem: Problem
    keyed: KeyedProblem
    handout: Handout
    languages: Sequence[Language]
    """Those that it takes and that can be run, the contest's own first."""

    @property
    def id(self) -> str:
        return self.problem.id


@dataclass(frozen=True, eq=False)
class ServedContest:
    contest: Contest
    """Its times have zones, and it says which attempt counts."""
    problems: Mapping[str, ServedProblem]
    roster: Roster
    similarity: SimilaritySettings
    notices: Sequence[str]

    def end_for(self, account: Account) -> datetime | None:
        end = self.contest.end
        return end and end + timedelta(minutes=account.extra_minutes)

    def moment(self, account: Account, time: datetime) -> Moment:
        start, end = self.contest.start, self.end_for(account)
        if start and time < start:
            return Moment.BEFORE
        return Moment.AFTER if end and time >= end else Moment.DURING

    def counts(self, moment: Moment) -> bool:
        """Whether a submission from then does. Without a penalty for it, a late one is only practice."""
        return moment is Moment.DURING or (moment is Moment.AFTER and self.contest.site.takes_late_work)


def serve_contest(
    contest: Contest, executor: Executor, store: Store, before: ServedContest | None
) -> ServedContest:
    """`before` is what a reload replaces."""
    contest = replace(
        contest,
        start=_with_zone(contest.start),
        end=_with_zone(contest.end),
        policy=replace(contest.policy, attempts=contest.policy.attempts or Counted.BEST),
    )
    roster, languages = _roster(contest), _languages(contest, executor)
    problems = [
        with_final_limits(problem, contest.overrides_of(problem.id), executor, store, is_live=True)
        for problem in contest.problems
    ]
    handouts = dict(
        in_parallel(lambda each: (each.id, make_handout(contest, each)), problems, usable_cores())
    )
    for id, earlier in before.problems.items() if before else ():
        for language, cause in handouts[id].failures.items() if id in handouts else ():
            if language not in earlier.handout.failures:  # Contestants may be reading it.
                raise InputError(f"{id}: {cause}")
    served = [
        ServedProblem(
            letter,
            problem,
            key_problem(problem),
            handouts[problem.id],
            [language for language in languages if takes_language(problem, language)],
        )
        for letter, problem in zip(problem_letters(), problems, strict=False)
    ]
    for each in served:
        store.add_problem(each.keyed)
    store.commit()
    notices = [*contest.notices, *roster.notices, *problem_notices(problems)]
    for each in served:
        notices += (f"{each.id}: {notice}" for notice in each.handout.notices)
        if not (each.languages or each.problem.task.takes_outputs):
            notices.append(f"{each.id}: none of the languages that it takes is installed")
    if not (roster.people or contest.site.signup):
        notices.append("there is no `roster` and no `signup: true`, so the jury must add each contestant")
    similarity = similarity_settings(contest.problems, encoding=contest.encoding)
    by_id = {each.id: each for each in served}
    return ServedContest(contest, by_id, roster, similarity, list(dict.fromkeys(notices)))


def _with_zone(time: datetime | None) -> datetime | None:
    return time.astimezone() if time and not time.tzinfo else time


def _roster(contest: Contest) -> Roster:
    if contest.roster is None:
        return Roster(())
    return read_roster(
        contest.roster,
        (),
        contest.roster_encoding,
        contest.encoding,
        contest.roster_columns,
        contest.marks_column,
    )


def _languages(contest: Contest, executor: Executor) -> list[Language]:
    """All, while no worker has come to tell which it has."""
    known = [language for language in all_languages().values() if language.extensions]
    chosen = set(languages_by_extension(contest.languages).values())
    runnable = [language for language in known if executor.toolchains(language.id)]
    return sorted(runnable or known, key=lambda language: language.id not in chosen)
