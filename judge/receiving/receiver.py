"""From a request's body to a folder, and what the contestant is told of it."""

from pathlib import Path

from judge.base.console import print_notices
from judge.base.errors import InputError
from judge.base.text import count_of, one_line
from judge.formats.plain.schemas import SAMPLES
from judge.receiving.folder import fill_folder
from judge.receiving.payload import SentProblem, read_payload
from judge.receiving.placing import folder_for
from judge.receiving.template import read_template


def receive(body: bytes, root: Path, template_path: Path | None = None) -> str:
    """Returns the name of the problem's folder."""
    problem = read_payload(body)
    try:
        template = read_template(template_path)  # Each time, so that an edit needs no restart.
        with folder_for(problem, root) as (folder, is_new):
            kept = fill_folder(folder, problem, template)
            print(one_line(f"{folder}: {_summary(problem, is_new)}"), flush=True)
            print_notices(f"{folder}: {notice}" for notice in (*problem.notices, *_advice(problem), *kept))
    except OSError as error:
        raise InputError(f"{problem.name}: {error.filename or root}: {error.strerror}") from error
    return folder.name


def _summary(problem: SentProblem, is_new: bool) -> str:
    limits, files = problem.limits, problem.file_io
    facts = [
        count_of(len(problem.samples), "sample"),
        f"{limits.cpu_seconds:g} s",
        f"{limits.memory_mib} MiB",
    ]
    if files and not files.optional:
        facts.append(f"reads {''.join(files.inputs) or 'stdin'} and writes {files.output or 'stdout'}")
    return ", ".join(facts) + ("" if is_new else " (received before)")


def _advice(problem: SentProblem) -> list[str]:
    if problem.is_interactive:
        return ["it is interactive, so it cannot be judged here; talk to it with `judge exec --buffered`"]
    return (
        [] if problem.samples else [f"no samples were sent; add tests as {SAMPLES}/1.in and {SAMPLES}/1.ans"]
    )
