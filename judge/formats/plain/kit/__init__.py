"""A kit: a plain folder with the statements, the samples, and a program to start from."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from judge.base.blob import EMPTY, Blob
from judge.base.text import one_line
from judge.formats.output_names import OutputNames
from judge.formats.plain.kit.contents import KitContents
from judge.formats.plain.kit.guide import TESTER, code, guide, is_template
from judge.formats.plain.kit.notices import notices_on
from judge.formats.plain.kit.settings import add_settings
from judge.formats.plain.schemas import SAMPLES
from judge.formats.writing.bundle import Bundle, safe_name
from judge.formats.writing.phrases import phrases_in
from judge.formats.writing.refusal import Feature, NotExportableError
from judge.formats.writing.statements import Statement, for_reading, pictures_of, statements_of, with_ending
from judge.model import Communication, MultiPass, OutputOnly, Problem


def write_kit(
    problem: Problem, out: Path, publish: Collection[str] = (), *, checker_is_secret: bool = False
) -> tuple[str, ...]:
    """Write a folder, or a zip if `out` ends in .zip. Returns what the setter should know about it.

    `publish` names those of the jury's programs that hold no secret: `interactor`, `manager`, `grader`
    or `checker`. With `checker_is_secret`, no checker program goes out unless it is named there.
    """
    bundle = Bundle(zip_folder=safe_name(problem.id) or "kit")
    try:
        kit = KitContents(problem, publish, checker_is_secret=checker_is_secret)
        add_settings(bundle, kit)
        _add_samples(bundle, kit)
        _add_statements(bundle, kit, _add_inputs(bundle, kit))
        _add_programs(bundle, kit)
    except NotExportableError as error:
        raise NotExportableError(f"{problem.id}: a kit cannot hold {error}") from None
    bundle.write(out)
    return tuple(map(one_line, notices_on(kit)))


def _add_samples(bundle: Bundle, kit: KitContents) -> None:
    for number, case in kit.samples.items():
        bundle.add(f"{SAMPLES}/{number:02}.in", case.input)
        if kit.is_judged or case.answer is not EMPTY:
            bundle.add(f"{SAMPLES}/{number:02}.out", case.answer)
    for number, dialogue in kit.dialogues.items():
        bundle.add(f"{SAMPLES}/{number:02}.interaction", dialogue)


def _add_inputs(bundle: Bundle, kit: KitContents) -> dict[str, str]:
    """Those of an output-only problem. Returns the name of each one's output."""
    problem = kit.problem
    if not isinstance(problem.task, OutputOnly):
        return {}
    names, outputs = OutputNames(problem), {}
    for output, case in {names.wanted(case.name): case for case in problem.secret.cases()}.items():
        if case.args or case.files:
            raise NotExportableError(Feature.ARGUMENTS.value)
        # CMS attaches the inputs, under the names that its statements use.
        name = output.replace("output", "input")
        if name in kit.attachments and kit.attachments[name].digest() == case.input.digest():
            del kit.attachments[name]
        else:
            name = "/".join(case.name.split("/")[-1 - output.count("/") :]) + ".in"
        bundle.add(f"inputs/{name}", case.input)
        outputs[f"inputs/{name}"] = output
    return outputs


def _add_statements(bundle: Bundle, kit: KitContents, outputs: Mapping[str, str]) -> None:
    problem = kit.problem
    statements = statements_of(problem)
    for statement in statements or [Statement("en", problem.title, "", b"")]:
        name, language = statement.file_name, statement.language
        if not statement.is_editable:
            pointer = ""
            if statements:
                bundle.add(name, statement.content)
                pointer = phrases_in(language)["statement_is_in"].format(file=code([name]))
            name = f"README.{language}.md"
            statement = replace(statement, suffix=".md", content=pointer.encode())
        complete = with_ending(for_reading(statement, problem), guide(kit, outputs, language))
        bundle.add(name, complete.content)
    bundle.files |= pictures_of(problem)


def _add_programs(bundle: Bundle, kit: KitContents) -> None:
    for name, content in kit.attachments.items():
        bundle.add(
            f"starters/{name.partition('/')[2]}" if is_template(name) else f"attachments/{name}", content
        )
    programs = [(TESTER, _tester_for(kit.problem))] if kit.replays else []
    programs += [(starter.name, starter.content.read()) for starter in kit.starters if starter.content]
    programs += [file for grader in kit.graders for file in grader.files.items()]
    for name, source in programs:
        if bundle.files.setdefault(name, Blob(source)).read() != source:
            raise NotExportableError(f"two different files named {one_line(name)}")


def _tester_for(problem: Problem) -> bytes:
    task = problem.task
    settings = {
        "WAIT_SECONDS": max(5.0, problem.limits.wall_limit),
        "INPUT_ENDS": isinstance(task, MultiPass),
        "NUMBERS_RUNS": isinstance(task, Communication) and task.processes > 1,
        "USES_FIFOS": isinstance(task, Communication) and task.uses_fifos,
    }
    source = Path(__file__).with_name(TESTER).read_text("utf-8")
    for name, value in settings.items():
        source = re.sub(rf"(?m)^{name} = \S+", f"{name} = {value}", source)
    return source.encode()
