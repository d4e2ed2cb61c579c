"""What the package format asks of a package, beyond what judging it needs."""

import re
from collections.abc import Iterator

from judge.formats.icpc import Package, unreadable_examples, unused_patterns
from judge.formats.icpc.package import CONFIG, LEGACY
from judge.model import Problem
from testgen.setter_programs import SetterPrograms
from testgen.verify.findings import Finding, failure, warning


def check_configuration(programs: SetterPrograms, package: Package) -> Iterator[Finding]:
    problem = programs.problem
    yield from (warning("package", notice) for notice in problem.notices)
    if not re.fullmatch("[a-z0-9]+", problem.id):
        yield warning(problem.id, "other judges want a folder name of only a-z and 0-9")
    if not problem.statements:
        yield failure("statement/", "there is no statement; write problem.en.md")
    if not problem.samples:
        yield warning("data/sample/", "there is no sample")
    if package.version != LEGACY:
        yield from _check_metadata(problem, package)
    yield from _check_validators(programs)

    for name, cause in unreadable_examples(problem).items():
        # Less the path, and the advice that is meant for `judge run`.
        cause = cause.rpartition(f"{name}: ")[2]
        yield warning(f"submissions/{name}", f"was not run: {cause}")
    for pattern in unused_patterns(problem):
        yield failure("submissions/submissions.yaml", f"`{pattern}` matches no submission; mend or remove it")


def _check_metadata(problem: Problem, package: Package) -> Iterator[Finding]:
    config = package.config
    for key in ("name", "uuid"):
        if key not in config:
            yield failure(CONFIG, f"`{key}` is required; add it")
    names = config.get("name", {})
    named = sorted(names) if isinstance(names, dict) else ["en"]
    if named and problem.statements and named != sorted(problem.statements):
        written = ", ".join(sorted(problem.statements))
        yield failure(CONFIG, f"`name` is given in {', '.join(named)}, but the statements are in {written}")

    terms, credit = config.get("license", "unknown"), config.get("credits", {})
    has_authors = "authors" in credit if isinstance(credit, dict) else bool(credit)
    if terms == "public domain" and "rights_owner" in config:
        yield failure(CONFIG, "a problem in the public domain has no `rights_owner`; remove it")
    has_owner = has_authors or "rights_owner" in config or "source" in config
    if terms not in ("unknown", "public domain") and not has_owner:
        yield failure(CONFIG, f"the license `{terms}` needs a `rights_owner`, authors or a `source`")


def _check_validators(programs: SetterPrograms) -> Iterator[Finding]:
    if not programs.validators:
        severity = warning if programs.schema else failure
        yield severity("input_validators/", "there is no input validator; add one")
    known = {"*", *(validator.name for validator in programs.validators)}
    first_use = {name: case for case in reversed(programs.problem.cases) for name in case.validator_args}
    for name in sorted(first_use.keys() - known):
        text = f"input_validator_args names `{name}`, which is no input validator, so its limits go unchecked"
        yield failure(f"data/{first_use[name].name}", text)
