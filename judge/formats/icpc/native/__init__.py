"""Any problem as a native package, on which every submission scores the same."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from judge.base.blob import Blob
from judge.base.text import as_number
from judge.checkers.conventions import TESTLIB, TESTLIB_INTERACTOR
from judge.checkers.testlib import testlib_convention, valid_statuses
from judge.formats.icpc import CONFIG, schemas
from judge.formats.icpc.judging_programs import (
    ICPC,
    INTERACTOR_FOLDER,
    MANAGER_CONVENTION,
    MANAGER_FOLDER,
    VALIDATOR_FOLDER,
)
from judge.formats.icpc.materials import package_of
from judge.formats.icpc.native.data import DataWriter
from judge.formats.icpc.package import language_ids
from judge.formats.icpc.placing import add_program, what_files_hide
from judge.formats.icpc.writer import about, add_statements, limits_of, types_of
from judge.formats.icpc.written_examples import add_examples
from judge.formats.writing.bundle import Bundle
from judge.formats.writing.refusal import NotExportableError, notes_on_building, the_same
from judge.formats.writing.statements import statements_of
from judge.languages.headers import TESTLIB as TESTLIB_HEADER
from judge.model import (
    Batch,
    Communication,
    Interactive,
    Limits,
    OutputOnly,
    Problem,
    Program,
    TimeLimitRule,
)

_DEFAULT_CHECKER = "tokens"


@dataclass
class NativeBundle(Bundle):
    cases: dict[str, str] = field(default_factory=dict)
    """Each case's new name, such as `secret/group1/03`, by its old one."""
    examples: dict[str, str] = field(default_factory=dict)
    """Each example's path, by its name."""

    def add_extras(self, extras: Mapping[str, Blob]) -> None:
        """Last of all, since they take the place of nothing."""
        for path, content in extras.items():
            case, _, extension = path.removeprefix("data/").rpartition(".")
            if not path.startswith("data/"):
                self.files.setdefault(path, content)
            elif case in self.cases:
                self.files.setdefault(f"data/{self.cases[case]}.{extension}", content)


def as_native(problem: Problem, left_out: Collection[str] = ()) -> NativeBundle:
    """`left_out` names tests of the validators or the checker."""
    bundle = NativeBundle()
    bundle.notices += notes_on_building(problem.build_settings)
    programs = _Programs(bundle)
    ours, checker = programs.add_judges(problem)
    programs.add_validators(problem)
    ours |= {"programs": programs.hidden, **_submission_rules(problem)}
    limits = Counter(case.limits for case in problem.cases).most_common(1)[0][0]
    stated = package.config if (package := package_of(problem)) else {}
    config = {
        **about(problem, statements_of(problem)),
        **{key: stated.get(key) for key in ("version", "keywords", "embargo_until", "constants")},
        "type": types_of(problem),
        "limits": _limits(problem, limits),
        "languages": _languages(bundle, problem),
        schemas.OURS: {key: value for key, value in ours.items() if value},
    }
    bundle.add_yaml(CONFIG, config, schemas.PROBLEM)
    data = DataWriter(bundle, problem, limits, checker)
    data.write(left_out)
    bundle.cases, bundle.examples = data.names.cases, add_examples(bundle, problem, data.names)
    _add_included(bundle, problem)
    add_statements(bundle, problem)
    _add_what_contestants_see(bundle, problem)
    return bundle


def _limits(problem: Problem, limits: Limits) -> dict[str, Any]:
    rule, usual = problem.materials.time_limit_rule, TimeLimitRule()
    keys = limits_of(limits, rule.resolution)
    if problem.infer_time_limit:
        keys |= {"time_limit": None, "time_resolution": as_number(rule.resolution)}
    if keys["time_resolution"] == usual.resolution:
        del keys["time_resolution"]
    if rule[:2] != usual[:2]:
        names = ("ac_to_time_limit", "time_limit_to_tle")
        keys["time_multipliers"] = dict(zip(names, map(as_number, rule), strict=False))
    for role, own, default in (
        ("compilation", problem.compile_limits, Problem.compile_limits),
        ("validation", problem.checker_limits, Problem.checker_limits),
    ):
        for key, name in (("time", "cpu_seconds"), ("memory", "memory_mib"), ("output", "output_mib")):
            if getattr(own, name) != getattr(default, name):
                keys[f"{role}_{key}"] = getattr(own, name)
    return {
        **keys,
        "code": problem.code_limit_kib,
        "validation_passes": problem.passes if problem.passes > 1 else None,
    }


def _languages(bundle: Bundle, problem: Problem) -> list[str]:
    """One code of the format may stand for several of our languages."""
    ids = problem.languages or ()
    implied = {other for each in ids for other in language_ids(each)[1:]}
    if added := sorted(implied.difference(ids)):
        bundle.notices.append(f"submissions may now use {' and '.join(added)} too")
    return [each for each in ids if each not in implied]


def _submission_rules(problem: Problem) -> dict[str, Any]:
    files, grader, task = problem.file_io, problem.grader, problem.task
    is_renamed = isinstance(task, OutputOnly) and task.file_name != OutputOnly.file_name
    return {
        "file_io": files
        and {"inputs": files.inputs, "output": files.output, "optional": files.optional or None},
        "output_name": task.file_name if isinstance(task, OutputOnly) and is_renamed else None,
        "grader": grader and {"main": grader.main, "submission": grader.submission},
        "preamble": problem.preamble.decode("utf-8", "replace"),
        "macro": problem.macro if problem.macro != Problem.macro else None,
        "no_big_numbers": problem.no_big_numbers,
        "unbuffered": problem.unbuffered,
    }


def _add_included(bundle: Bundle, problem: Problem) -> None:
    included = problem.included
    implied = {other: files for each, files in included.items() for other in language_ids(each)[1:]}
    for language, files in included.items():
        if implied.get(language) != files:
            bundle.add_all(f"include/{language}", files)


def _add_what_contestants_see(bundle: NativeBundle, problem: Problem) -> None:
    materials = problem.materials
    bundle.files |= {f"attachments/{name}": content for name, content in materials.attachments.items()}
    for number, dialogue in enumerate(materials.lone_dialogues, 1):
        bundle.add(f"data/sample/dialogue{number:02}.interaction", dialogue)
    for sample in problem.samples:
        shown, given = (materials.public_sample(sample, for_download=each) for each in (False, True))
        output = materials.shown_output(sample)
        beside = {
            "interaction": materials.shown_dialogue(sample),
            "in.statement": shown.input,
            "ans.statement": shown.answer,
            "out": output[1] if output and output[0].endswith(".out") else None,
            "in.download": given.input if given.input != shown.input else None,
            "ans.download": given.answer if given.answer != shown.answer else None,
        }
        for extension, content in beside.items():
            if content and content is not (sample.input if extension.startswith("in.") else sample.answer):
                bundle.add(f"data/{bundle.cases[sample.name]}.{extension}", content)


class _Programs:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self.hidden: dict[str, dict[str, Any]] = {}
        """For `judgebox.programs`."""

    def add_judges(self, problem: Problem) -> tuple[dict[str, Any], str]:
        """Returns their keys under `judgebox`, and the name of the checker that tests have by default."""
        task = problem.task
        if isinstance(task, Communication):
            if task.manager.name != MANAGER_CONVENTION or task.manager.args:
                raise NotExportableError("a manager that is not called as CMS calls it")
            self._add(MANAGER_FOLDER, task.manager.program)
            return {"manager": {"processes": task.processes, "fifos": task.uses_fifos or None}}, ""
        if not isinstance(task, Interactive):
            return self._add_checker(problem)
        tool = task.interactor
        name = TESTLIB if tool.name == TESTLIB_INTERACTOR else tool.name
        if not task.is_checked:
            if name == TESTLIB:
                raise NotExportableError("a testlib interactor without a checker")
            self._add(VALIDATOR_FOLDER, tool.program)
            return {"interactor": name if name != (testlib_convention(tool.program) or ICPC) else None}, ""
        if tool.args or any(case.interactor_args for case in problem.cases):
            raise NotExportableError("arguments for an interactor that a checker follows")
        self._add(INTERACTOR_FOLDER, tool.program)
        keys, checker = self._add_checker(problem)
        return {"interactor": name, "ends_alone": task.ends_alone, **keys}, checker

    def _add_checker(self, problem: Problem) -> tuple[dict[str, Any], str]:
        checkers = [case.checker for case in problem.cases]
        if programs := [(each.name, each.program) for each in checkers if each.program]:
            name, program = the_same(programs, "checker programs")
            self._add(VALIDATOR_FOLDER, program)
            is_stated = name != (testlib_convention(program) or ICPC)
        else:
            name = Counter(each.name for each in checkers).most_common(1)[0][0]
            is_stated = name != _DEFAULT_CHECKER
        is_trusted = isinstance(problem.task, Batch | OutputOnly) and problem.task.trusts_checker
        return {"checker": name if is_stated else None, "trust_checker": is_trusted}, name

    def add_validators(self, problem: Problem) -> None:
        for validator in problem.materials.input_validators:
            program = validator.program
            if "script.ctd" in program.files:
                self._bundle.add(f"input_validators/{validator.name}.ctd", program.files["script.ctd"])
                continue
            path, keys = add_program(
                self._bundle, "input_validators", validator.name, self._without_testlib(program)
            )
            if not set(validator.valid_statuses) <= set(valid_statuses(program)):
                keys["valid_status"] = validator.valid_statuses[0]
            self._note(path, keys)

    def _add(self, folder: str, program: Program) -> None:
        self._bundle.add_all(folder, self._without_testlib(program).files)
        self._note(folder, what_files_hide(program))

    def _without_testlib(self, program: Program) -> Program:
        """One copy, at the top of the package, serves all the programs that have the same."""
        files = dict(program.files)
        header = files.pop(TESTLIB_HEADER, None)
        if header is None or program.language == "script":
            return program
        is_shared = self._bundle.files.setdefault(TESTLIB_HEADER, Blob(header)) == Blob(header)
        return replace(program, files=files) if is_shared else program

    def _note(self, path: str, keys: dict[str, Any]) -> None:
        if keys:
            self.hidden[path] = keys
