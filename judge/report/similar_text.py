"""Similar sources in words, in tables for the terminal, and as JSON."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from judge.base.text import count_of, one_line, table
from judge.contest.similarity.findings import Similarities
from judge.contest.students import Cohort
from judge.contest.wording import first_few
from judge.contest.work import NO_SOURCE

SCHEMA_VERSION = 1
_MOST_ROWS = 100
_MOST_NAMES = 8


def percent(score: float) -> str:
    """Rounded down, so that only a whole match is 100%."""
    return f"{int(round(100 * score, 6))}%"


def tally(similar: Similarities) -> str:
    """It clears only those of whom a copy would have been seen."""
    if clusters := similar.clusters():
        pairs = sum(len(cluster.pairs) for _, _, cluster in clusters)
        return f"{count_of(pairs, 'pair')} of similar sources, in {count_of(len(clusters), 'cluster')}"
    if any(each.identical or each.widespread for each in similar.problems):
        return "no pair is flagged, but some students sent the same program"
    untold = sum(each.untold for each in similar.problems)
    told = sum(each.compared + each.left_out for each in similar.problems) - untold
    if not told:
        return "cannot tell whether anybody copied" if untold else "there are no sources to compare"
    return f"no similar sources among {count_of(told, 'submission')}" + (
        f"; cannot tell for {untold} more" if untold else ""
    )


def failures_of(similar: Similarities) -> list[str]:
    return [
        f"{each.problem}: the search for similar sources failed ({each.failure}); run the same command again"
        for each in similar.problems
        if each.failure
    ]


def remarks_on(similar: Similarities, *, in_full: bool = False) -> Iterator[str]:
    """Where finding nothing does not mean that nobody copied. A terminal gets only the first names."""
    listed = ", ".join if in_full else first_few
    for each in similar.problems:
        if each.is_too_short:
            yield (
                f"{each.problem}: too short to tell who copied: {each.too_short} of {each.compared} "
                "submissions have too little code beyond what was handed out or is common"
            )
        for students in each.widespread:
            yield (
                f"{each.problem}: {len(students)} students ({listed(students)}) sent the same program. "
                "So many are not flagged: if you did not hand it out, look at it"
            )
        shown = each.identical if in_full else each.identical[:_MOST_NAMES]
        for group in shown:
            senders = [f"{sent.student} in {sent.file}" if in_full else sent.student for sent in group]
            yield (
                f"{each.problem}: {len(group)} students ({listed(senders)}) sent identical sources, "
                "which are too short, too common or too large to be flagged"
            )
        if more := len(each.identical) - len(shown):
            yield f"{each.problem}: and {count_of(more, 'more group')} of identical sources, in the JSON"


def gaps_in(similar: Similarities) -> Iterator[str]:
    """The students of whom nothing can be told, where no remark and no failure has said so."""
    for each in similar.problems:
        counts = {
            "with too little code of their own": 0 if each.is_too_short else each.too_short,
            "alone in their language": each.alone,
            "whose work is left out": 0 if each.failure else each.left_out,
        }
        if gaps := [f"{count_of(count, 'student')} {why}" for why, count in counts.items() if count]:
            yield f"{each.problem}: cannot tell for {', '.join(gaps)}"


def unused_sources(cohort: Cohort) -> list[str]:
    """A file that leaves a student out has its notice already."""
    doubts = {doubt for student in cohort.students for doubt in student.work.doubts.values()}
    unused = [
        file
        for file in cohort.skipped
        if not (
            file.is_litter or file.reason.startswith(NO_SOURCE) or f"{file.file}: {file.reason}" in doubts
        )
    ]
    notices = [f"{file.file} is not compared: {file.reason}" for file in unused[:_MOST_NAMES]]
    more = len(unused) - len(notices)
    return notices + [f"nor are {count_of(more, 'more file')}"] * bool(more)


def tables(similar: Similarities, names: Mapping[str, str]) -> str:
    """The pairs and, unless each is on its own, the clusters."""
    pairs = [
        [percent(pair.score), problem, names[pair.a.student], names[pair.b.student], str(number)]
        for number, problem, pair in similar.pairs()
    ]
    text = _first_rows(pairs, ["score", "problem", "student", "and", "cluster"], right=[0, 4])
    clusters = [
        [str(number), problem, str(len(cluster.students)), _some(cluster.students)]
        for number, problem, cluster in similar.clusters()
    ]
    if len(clusters) == len(pairs):
        return text
    return f"{text}\n\n{_first_rows(clusters, ['cluster', 'problem', 'size', 'students'], right=[0, 2])}"


def _some(students: Sequence[str]) -> str:
    return ", ".join([*students[:_MOST_NAMES], *["..."] * (len(students) > _MOST_NAMES)])


def _first_rows(rows: Sequence[Sequence[str]], headings: Sequence[str], right: Sequence[int]) -> str:
    text = table(([*map(one_line, row)] for row in rows[:_MOST_ROWS]), headings, right=right)
    return text + f"\n... and {len(rows) - _MOST_ROWS} more with --json" * (len(rows) > _MOST_ROWS)


def as_json(similar: Similarities) -> dict[str, Any]:
    return {
        "schema_version": SCHEMA_VERSION,
        "threshold": similar.threshold,
        "pairs": [
            {
                "problem": problem,
                "a": pair.a.student,
                "b": pair.b.student,
                "score": pair.score,
                "a_file": pair.a.file,
                "b_file": pair.b.file,
                "cluster": number,
            }
            for number, problem, pair in similar.pairs()
        ],
        "clusters": [
            {"cluster": number, "problem": problem, "students": cluster.students, "score": cluster.score}
            for number, problem, cluster in similar.clusters()
        ],
        "problems": [
            {
                "problem": each.problem,
                "compared": each.compared,
                "too_short": each.too_short,
                "too_short_to_tell": each.is_too_short,
                "alone": each.alone,
                "left_out": each.left_out,
                "widespread": each.widespread,
                "identical": [
                    [{"student": sent.student, "file": sent.file} for sent in group]
                    for group in each.identical
                ],
                "failure": each.failure or None,
            }
            for each in similar.problems
        ],
        "notices": similar.notices,
    }
