"""The summary of a folder of evidence. It gives no cause of a JE, which may quote a checker."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from judge.base.text import format_score, one_line, printable, table
from judge.contest.cells import MISSING, UNDECIDED, Cell
from judge.contest.gradebook import Gradebook, Row
from judge.contest.lookup import describe_student
from judge.contest.policy import Counted
from judge.model import CaseResult, Limits, Problem, Report, Verdict
from judge.report.adjustment_log import readable_time
from judge.report.evidence import source_folders
from judge.report.labels import status_beside

_NOT_RUN = (Verdict.SKIP, Verdict.JE)


@dataclass(frozen=True)
class Appeal:
    book: Gradebook
    row: Row
    problem: Problem
    folders: Mapping[str, str]
    """Of the chosen cases, by name."""
    graded: Report | None = None
    again: Report | None = None
    """None if the program was not run again."""

    @property
    def cell(self) -> Cell:
        return self.row.cells[self.problem.id]

    @property
    def is_run(self) -> bool:
        return not self.problem.task.takes_outputs

    def results(self) -> Iterator[tuple[str, CaseResult | None, CaseResult | None]]:
        """For each chosen case: its name, the stored result and the new one."""
        old, new = (
            {case.name: case for case in each.cases} if each else {} for each in (self.graded, self.again)
        )
        return ((name, old.get(name), new.get(name)) for name in self.folders)


def summary(appeal: Appeal) -> str:
    parts = (
        "\n".join(f"{label + ':':<12}{one_line(text)}" for label, text in _facts(appeal)),
        _outcome(appeal),
        _attempts(appeal),
        _compile_log(appeal),
        _tests(appeal),
        *_explanations(appeal),
    )
    return printable("\n\n".join(filter(None, parts))) + "\n"


def differences(appeal: Appeal) -> list[str]:
    """Where the new run did not do as the graded one did."""
    graded, again = appeal.graded, appeal.again
    if graded is None or again is None:
        return []
    if (graded.verdict is Verdict.CE) != (again.verdict is Verdict.CE):
        if again.verdict is Verdict.CE:
            return ["it does not compile now"]
        return ["it did not compile when graded, but does now"] * (again.verdict is not Verdict.JE)
    return [
        f"{one_line(name)}: {_result(old)} when graded, {_result(new)} now"
        for name, old, new in appeal.results()
        if old
        and new
        and old.verdict is not Verdict.SKIP
        and (old.verdict, old.score) != (new.verdict, new.score)
    ]


def _facts(appeal: Appeal) -> Iterator[tuple[str, str]]:
    book, problem, cell = appeal.book, appeal.problem, appeal.cell
    if book.snapshot.title:
        yield "Contest", book.snapshot.title
    yield "Student", describe_student(appeal.row)
    yield "Problem", ", ".join(filter(None, dict.fromkeys((problem.id, problem.title))))
    yield "Graded", readable_time(book.snapshot.graded_at)
    most = book.policy.max_score(problem)
    yield "Score", f"{_points(cell.score, most)} ({status_beside(cell.status, cell.raw_score, most)})"
    if cell.penalty:
        yield "Late", f"the tests gave {format_score(cell.raw_score)}, less {format_score(cell.penalty)}"
    if adjustment := cell.adjustment:
        before = "" if cell.raw_score is None else f"from {format_score(cell.raw_score - cell.penalty)} "
        when = readable_time(adjustment.made_at)
        yield "Adjusted", f"{before}to {format_score(adjustment.score)} on {when}: {adjustment.reason}"
    if cell.attempt is None:
        return
    yield "File", f"{cell.file}, in source/"
    if not appeal.is_run:
        return
    if graded := appeal.graded:
        yield "Built with", graded.toolchain or graded.language
        if appeal.again and appeal.again.toolchain != graded.toolchain:
            yield "Now with", appeal.again.toolchain
    yield "Limits", _limits(problem.limits)
    if problem.file_io:
        reads, writes = " or ".join(problem.file_io.inputs) or "stdin", problem.file_io.output or "stdout"
        yield "Files", f"reads {reads}, writes {writes}"
    yield "Rules", problem.rules
    if cell.forgiven:
        yield "Forgiven", "; ".join(cell.forgiven)


def _outcome(appeal: Appeal) -> str:
    cell, again = appeal.cell, appeal.again
    if cell.status == MISSING:
        absence = appeal.row.student.answers[appeal.problem.id].absence
        return f"No submission was found for this problem{f' ({absence})' if absence else ''}."
    if cell.status == UNDECIDED:
        return f"Nothing was graded: {appeal.row.student.answers[appeal.problem.id].doubt}."
    if again is None or (again.verdict is Verdict.JE and not again.cases):
        return "The program could not be run again, so there is no output."
    if found := differences(appeal):
        return "\n  ".join(["THE NEW RUN DIFFERS from the graded one. The score has not changed.", *found])
    if again.verdict is Verdict.CE:
        return "The program does not compile, so there is no output."
    agreement = "" if cell.status is Verdict.JE else " It agrees with the graded one."
    if not appeal.is_run:
        return f"The outputs that were handed in have been checked again, in a new run.{agreement}"
    return f"Outputs are not stored, so these come from a new run under the same limits.{agreement}"


def _attempts(appeal: Appeal) -> str:
    rows = [
        (number, one_line(each.file), each.status, _points(each.score), f"{folder}/")
        for number, (each, folder) in enumerate(source_folders(appeal.cell), 1)
    ]
    if len(rows) < 2:
        return ""
    listing = table(rows, ("attempt", "file", "verdict", "score", "folder"), right=(0, 3))
    lines = [(appeal.book.policy.attempts or Counted.LAST).rule, listing]
    for number, each in enumerate(appeal.cell.attempts, 1):
        if each.penalty:
            lines.append(f"Attempt {number} was late; its tests gave {_points(each.raw_score)}.")
    if sources := appeal.cell.subtask_sources:
        (first, number), *rest = sources
        parts = [f"{first} comes from attempt {number}", *(f"{name} from attempt {n}" for name, n in rest)]
        lines.append(one_line(f"The score of {', '.join(parts)}."))
    return "\n".join(lines)


def _compile_log(appeal: Appeal) -> str:
    reports = (each for each in (appeal.graded, appeal.again) if each and each.verdict is Verdict.CE)
    return next((f"The compiler said:\n{each.compile_log.rstrip()}" for each in reports), "")


def _tests(appeal: Appeal) -> str:
    rows = [
        (one_line(name), *_graded_columns(old), new.verdict if new else "", f"{appeal.folders[name]}/")
        for name, old, new in appeal.results()
    ]
    if not any(old or new for _, old, new in appeal.results()):
        return ""
    headings = ("test", "graded", "points", "time", "memory", "new run", "folder")
    if appeal.is_run:
        text = table(rows, headings, right=(2, 3, 4))
    else:
        text = table((row[:3] + row[5:] for row in rows), headings[:3] + headings[5:], right=(2,))
    if appeal.book.policy.scale(appeal.problem) != 1:
        text += f"\nThese points are out of {format_score(appeal.problem.secret.max_score)}, before scaling."
    return text


def _graded_columns(result: CaseResult | None) -> tuple[str, ...]:
    if result is None or result.verdict in _NOT_RUN:
        return result.verdict if result else "", "", "", ""
    points = _points(result.score, result.max_score) if result.max_score != 0 else ""
    return result.verdict, points, f"{result.cpu_ms / 1000:.3f} s", f"{result.memory_kib / 1024:.1f} MiB"


def _explanations(appeal: Appeal) -> Iterator[str]:
    limits = {case.name: case.limits for case in appeal.problem.cases}
    for name, old, new in appeal.results():
        lines = [f"limits: {_limits(limits[name])}"] * (
            appeal.is_run and limits[name] != appeal.problem.limits
        )
        is_same = old and new and old.verdict is new.verdict
        for label, result in (("graded", old), ("new run", None if is_same else new)):
            if result and result.verdict is not Verdict.JE and (result.message or result.details):
                lines += [
                    f"{label}: {result.verdict}, {result.message}",
                    *(f"  {each}" for each in result.details),
                ]
        if lines:
            yield "\n  ".join([one_line(name), *lines])


def _result(result: CaseResult) -> str:
    return f"{result.verdict} ({format_score(result.score)})" if result.score else result.verdict


def _points(score: Fraction | None, most: Fraction | None = None) -> str:
    if score is None:
        return "none"
    return format_score(score) + ("" if most is None else f"/{format_score(most)}")


def _limits(limits: Limits) -> str:
    sizes = f"{limits.memory_mib} MiB of memory, {limits.output_mib} MiB of output"
    return f"{limits.cpu_seconds:g} s of CPU time, {sizes}"
