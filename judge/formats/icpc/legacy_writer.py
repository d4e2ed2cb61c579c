"""The legacy version of the ICPC problem package format, as Kattis and DOMjudge take it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from typing import Any

from judge.base.text import as_number
from judge.formats.datafiles import first_and_others
from judge.formats.icpc import CONFIG, DOMJUDGE_CONFIG, schemas
from judge.formats.icpc.materials import package_of
from judge.formats.icpc.package import Package
from judge.formats.icpc.writer import (
    add_companions,
    add_dialogues,
    has_its_grader,
    note_what_is_missing,
    uuid_of,
)
from judge.formats.icpc.written_programs import (
    add_output_validator,
    as_folder,
    room_for_wrapper,
    with_icpc_checkers,
)
from judge.formats.writing.bundle import Bundle
from judge.formats.writing.checkers import PARTIAL_FLAG, is_wrapped, may_earn_a_part, refuse_scores
from judge.formats.writing.refusal import Feature, NotExportableError, notes_on_submissions, refuse_features
from judge.formats.writing.statements import pictures_of, statements_of, without_folders, without_sample_marks
from judge.formats.writing.subtasks import Subtask, numbered, subtasks_of, total_of
from judge.formats.writing.wrapper import POINTS_FLAG
from judge.languages import get_language
from judge.model import Aggregation, Batch, Case, Interactive, Problem, map_cases
from judge.model.expectations import Example
from judge.model.scoring import SAMPLE

_FAILURE_FOLDERS = ("wrong_answer", "time_limit_exceeded", "run_time_error")
_PARTIAL = "accept_if_any_accepted"  # without it, one failed test would take the group's points


def as_legacy(problem: Problem) -> Bundle:
    refuse_features(problem, {Feature.INCLUDED}, (Batch, Interactive))
    problem, package, bundle = with_icpc_checkers(problem), package_of(problem), Bundle()
    if not is_wrapped(problem.cases[0]):
        refuse_scores(problem.cases[0].checker)
    add_output_validator(bundle, problem, "output_validators/validator")
    problem = add_companions(bundle, problem, without_folders(problem.materials.attachments))
    is_scored = any(PARTIAL_FLAG in case.checker.args for case in problem.cases)
    problem, flags = _without_shared_flags(problem)
    _add_config(bundle, problem, package, flags, is_scored=is_scored)
    _add_statements(bundle, problem)
    subtasks = subtasks_of(problem)
    _add_data(bundle, problem, subtasks, is_scored=is_scored)
    add_dialogues(bundle, problem)
    _add_submissions(bundle, problem, package, subtasks)
    note_what_is_missing(bundle, "problem_statement")
    bundle.notices += notes_on_submissions(replace(problem, code_limit_kib=None))
    bundle.notices += _notes_on_domjudge(problem, is_scored=is_scored)
    return bundle


def _without_shared_flags(problem: Problem) -> tuple[Problem, str]:
    """Flags that all tests share go into problem.yaml, the only place where DOMjudge 8 and 9 look."""
    if len({case.checker.args for case in problem.cases}) > 1:
        return problem, ""
    bare = map_cases(problem, lambda case: replace(case, checker=replace(case.checker, args=())))
    return bare, _as_flags(problem.cases[0].checker.args)


def _notes_on_domjudge(problem: Problem, *, is_scored: bool) -> Iterator[str]:
    if problem.included:
        yield "DOMjudge 8 and 9 do not read include/: there, a submission is built without those files"
    if is_scored:
        yield "DOMjudge 8 and 9 import no validator that gives scores: there, outputs are only compared"
    if not problem.pass_fail:
        yield "DOMjudge 8 and 9 import no groups or points: there, a submission must pass every test"
    if any(case.checker.args for case in problem.cases):
        yield (
            "the output validator's flags differ between tests, so they are in testdata.yaml, which "
            "DOMjudge 8 and 9 do not read: there, it gets no flags"
        )
    program = problem.cases[0].checker.program
    if program and program.language != "script":
        sources = list(filter(get_language(program.language).is_source, program.files))
        if sources[1:]:
            yield "DOMjudge takes just one of a validator's source files: there, it needs a `build` script"


def _add_config(
    bundle: Bundle, problem: Problem, package: Package | None, flags: str, *, is_scored: bool
) -> None:
    config, limits = package.config if package else {}, problem.cases[0].limits
    multiplier, margin, _ = problem.materials.time_limit_rule
    credits = config.get("credits", config.get("author"))
    sources = _as_list(config.get("source"))
    keywords = config.get("keywords", "")
    validation = "custom" if problem.cases[0].checker.program else "default"
    bundle.add_yaml(
        CONFIG,
        {
            "name": problem.title,
            "type": "pass-fail" if problem.pass_fail else "scoring",
            "uuid": uuid_of(problem, config),
            "author": _names(credits.get("authors") if isinstance(credits, dict) else credits),
            "source": _names(sources),
            "source_url": next(
                (s.get("url") for s in sources if isinstance(s, dict)), config.get("source_url")
            ),
            "license": config.get("license"),
            "rights_owner": config.get("rights_owner"),
            "keywords": keywords
            if isinstance(keywords, str)
            else " ".join("-".join(k.split()) for k in keywords),
            "limits": {
                "time_multiplier": as_number(multiplier),
                "time_safety_margin": as_number(margin),
                "memory": limits.memory_mib,
                "output": limits.output_mib,
                "code": problem.code_limit_kib,
                **room_for_wrapper(problem),
            },
            "validation": validation + " score" * is_scored + " interactive" * problem.interactive,
            "validator_flags": flags,
            "grading": None if problem.pass_fail else {"show_test_data_groups": True},
        },
        schemas.LEGACY_PROBLEM,
    )
    # This version has no key for the time limit. Kattis reads the first file, and DOMjudge the second.
    bundle.add(".timelimit", f"{limits.cpu_seconds:g}\n")
    bundle.add(DOMJUDGE_CONFIG, f"timelimit='{limits.cpu_seconds:g}'\n")


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _names(value: Any) -> str:
    return ", ".join(str(item["name"] if isinstance(item, dict) else item) for item in _as_list(value))


def _add_statements(bundle: Bundle, problem: Problem) -> None:
    from judge.formats.writing.latex import as_latex

    for statement in map(without_sample_marks, statements_of(problem)):  # The format has none.
        name = f"problem_statement/problem.{statement.language}"
        if statement.suffix == ".md":
            bundle.add(f"{name}.tex", as_latex(statement.text, statement.title))
        else:
            bundle.add(name + statement.suffix, statement.content)
    for name, content in pictures_of(problem).items():
        bundle.add(f"problem_statement/{name}", content)
        if name.lower().endswith((".svg", ".gif")):
            bundle.notices.append(f"LaTeX cannot show {name}: convert it to PNG or PDF")


def _add_data(bundle: Bundle, problem: Problem, subtasks: Sequence[Subtask], *, is_scored: bool) -> None:
    def add_scored(folder: str, cases: Sequence[Case], settings: dict[str, Any]) -> None:
        # A validator that gives scores must give every one, and only an argument tells it the test's worth.
        flags = (f"{POINTS_FLAG}={settings['accept_score']}",) * is_scored
        cases = [
            replace(case, checker=replace(case.checker, args=case.checker.args + flags)) for case in cases
        ]
        _add_group(bundle, folder, cases, settings)

    samples = numbered(problem.samples)
    if problem.pass_fail:
        _add_group(bundle, "data/sample", samples, {})
        _add_group(bundle, "data/secret", subtasks[0].cases, {})
        return
    gated = all(SAMPLE in subtask.requires for subtask in subtasks)
    total = total_of(subtasks)
    bundle.add_yaml(
        "data/testdata.yaml",
        _scoring(total, "sum" if gated else "ignore_sample", stop=gated),
        schemas.TESTDATA,
    )
    add_scored("data/sample", samples, _scoring(Fraction(0), "sum", stop=gated, each=Fraction(0)))
    bundle.add_yaml(
        "data/secret/testdata.yaml", _scoring(total, f"sum {_PARTIAL}", stop=False), schemas.TESTDATA
    )
    cases_of = {SAMPLE: () if gated else samples, **{subtask.name: subtask.cases for subtask in subtasks}}
    for subtask in subtasks:
        # There are no dependencies: a group holds copies of the tests that it requires.
        copies = [
            replace(case, name=f"0-{name}-{case.name}")
            for name in subtask.requires
            for case in cases_of[name]
        ]
        if subtask.aggregation is Aggregation.MIN:
            settings = _scoring(subtask.points, "min", stop=True, each=subtask.points)
        elif copies:
            raise NotExportableError("a group with partial points that depends on another")
        else:
            count = len(subtask.cases) if subtask.aggregation is Aggregation.SUM else 1
            flags = f"{subtask.aggregation.value} {_PARTIAL}"
            settings = _scoring(subtask.points, flags, stop=False, each=subtask.points / count)
        add_scored(f"data/secret/{subtask.name}", [*copies, *subtask.cases], settings)


def _scoring(points: Fraction, flags: str, *, stop: bool, each: Fraction | None = None) -> dict[str, Any]:
    if each is not None and "sum" in flags and round(each, 6) != each:
        # No decimal is a third: but the average of tests that are each worth all the points is exact.
        flags, each = flags.replace("sum", "avg"), points
    return {
        "on_reject": "break" if stop else "continue",
        "grader_flags": flags,
        "accept_score": None if each is None else as_number(each),
        "range": f"0 {as_number(points)}",
    }


def _add_group(bundle: Bundle, folder: str, cases: Sequence[Case], settings: dict[str, Any]) -> None:
    """Flags belong to a folder, so tests that differ in them go into folders of their own."""
    runs = [(flags, list(run)) for flags, run in groupby(cases, _flags_of)]
    if len(runs) > 1:
        if "avg" in settings.get("grader_flags", ""):
            raise NotExportableError("validator arguments that differ between tests of fractional points")
        bundle.add_yaml(f"{folder}/testdata.yaml", settings, schemas.TESTDATA)
        for number, (_, run) in enumerate(runs, 1):
            inner = dict(settings)
            if settings.get("grader_flags", "").startswith("sum"):
                inner["range"] = f"0 {round(settings['accept_score'] * len(run), 6):g}"
            _add_group(bundle, f"{folder}/part{number:0{len(str(len(runs)))}}", run, inner)
        return
    if cases and (settings or any(runs[0][0].values())):
        bundle.add_yaml(f"{folder}/testdata.yaml", {**settings, **runs[0][0]}, schemas.TESTDATA)
    for case in cases:
        texts = {"hint": case.hint, "desc": case.description}
        bundle.add(f"{folder}/{case.name}.in", case.input)
        bundle.add(f"{folder}/{case.name}.ans", case.answer)
        for extension in filter(texts.get, texts):
            bundle.add(f"{folder}/{case.name}.{extension}", texts[extension] + "\n")


def _flags_of(case: Case) -> dict[str, Any]:
    if len(case.validator_args) > 1:
        raise NotExportableError("separate arguments for several input validators")
    name, args = next(iter(case.validator_args.items()), ("*", ()))
    flags = _as_flags(args)
    return {
        "input_validator_flags": flags if name == "*" else {"name": name, "flags": flags},
        "output_validator_flags": _as_flags(case.checker.args),
    }


def _as_flags(args: Sequence[str]) -> str:
    if tuple(args[-2:]) == ("--group", ""):  # To testlib, that is the same as none.
        args = args[:-2]
    if any(len(word.split()) != 1 for word in args):
        raise NotExportableError("a validator argument that is empty or has a space in it")
    return " ".join(args)


def _add_submissions(
    bundle: Bundle, problem: Problem, package: Package | None, subtasks: Sequence[Subtask]
) -> None:
    has_parts = any(each.aggregation is not Aggregation.MIN and each.cases[1:] for each in subtasks)
    has_parts = has_parts or len(subtasks) > 1 or any(map(may_earn_a_part, problem.cases))
    keeps_folders = not has_parts or (package is not None and package.version == "legacy")
    keeps_folders, unsure = keeps_folders or problem.pass_fail, []
    for example in problem.materials.examples:
        if not has_its_grader(problem, example):
            continue
        folder = _folder_for(example, total_of(subtasks), keeps_folders=keeps_folders)
        if folder is None:
            cause = "the format has no folder for what is expected of it"
            bundle.notices.append(f"submissions/{example.name} is left out: {cause}")
            continue
        name = example.name.partition("/")[2]
        if any(f"{path}/".startswith(f"submissions/{folder}/{name}/") for path in bundle.files):
            name = example.name.replace("/", "_")
        _add_example(bundle, package, example, f"submissions/{folder}/{name}")
        if folder in _FAILURE_FOLDERS and not keeps_folders and _scores_of(example)[1] != 0:
            unsure.append(f"{folder}/{name}")
    if unsure:
        bundle.notices.append(
            f"no score is stated for {first_and_others(unsure)}: "
            "in this format, a submission that earns any points belongs in partially_accepted/"
        )


def _add_example(bundle: Bundle, package: Package | None, example: Example, target: str) -> None:
    source, files = package and package.tree.root / "submissions" / example.name, as_folder(example.program)
    if package and source and source.is_dir():
        for inner, path in package.tree.walk(source):
            bundle.add(f"{target}/{inner}", package.with_constants(package.tree.source(path), path))
    elif len(files) > 1:
        bundle.add_all(target, files)
    else:
        bundle.add(target, *files.values())


def _scores_of(example: Example) -> tuple[Fraction, Fraction | None]:
    """The lowest and the highest that are expected of it."""
    stated = [each.score for each in example.expectations if each.cases is None and each.score]
    return max((low for low, _ in stated), default=Fraction(0)), min(
        (high for _, high in stated), default=None
    )


def _folder_for(example: Example, total: Fraction, *, keeps_folders: bool) -> str | None:
    """Here a submission that earns any points has the verdict AC, so its score decides where it goes."""
    folder = example.name.partition("/")[0]
    if folder in ("accepted", "partially_accepted") or (keeps_folders and folder in _FAILURE_FOLDERS):
        return folder
    lowest, _ = _scores_of(example)
    if lowest > 0:
        return "partially_accepted" if lowest < total else None
    return folder if folder in _FAILURE_FOLDERS else None
