"""What DOMjudge adds to the format: domjudge-problem.ini, and the habits of its own exports."""

from dataclasses import replace

from judge.formats.icpc import CONFIG, DOMJUDGE_CONFIG
from judge.formats.icpc.package import LEGACY, Package
from judge.model import Interactive, MultiPass, Task

_UNSTATED_PASSES = 100


def setting(package: Package, key: str) -> str:
    return package.ini_value(DOMJUDGE_CONFIG, rf"{key}\s*=")


def check_domjudge_settings(package: Package) -> None:
    """Refuse what only the server could judge, and announce what is not used."""
    tree = package.tree
    if not tree.find(DOMJUDGE_CONFIG):
        return
    # An export names its validator here too, and the importer takes the package's copy in its place.
    brought = "run" if "interactive" in package.types else "compare"
    for role in ("compare", "run"):
        name = setting(package, f"special_{role}")
        is_default = name in ("", role)
        if not is_default and not (role == brought and package.output_validator):
            feature = f"programs that DOMjudge's server holds (special_{role} = {name[:40]})"
            raise tree.unsupported(DOMJUDGE_CONFIG, feature)
    if (points := setting(package, "points")) not in ("", "1"):
        tree.notice(f"{DOMJUDGE_CONFIG}: points = {points[:20]} is not used: the score is not scaled to it")
    if not tree.find("data") and any(name.endswith(".in") for name in tree.entries(".")):
        raise tree.unsupported(
            DOMJUDGE_CONFIG,
            "tests beside this file; move them to data/secret/ as NAME.in and NAME.ans, "
            "or remove this file to judge the folder as plain tests",
        )


def task_of(package: Package) -> Task:
    """DOMjudge's export omits that a problem is multi-pass, and one pass alone would accept too much."""
    task, validator = package.task, package.output_validator
    if "multi-pass" in package.types or validator is None:
        return task
    # A header that many problems share may serve multi-pass ones too.
    sources = (text for name, text in validator.files.items() if not name.endswith((".h", ".hpp")))
    if not any(b"nextpass.in" in text for text in sources):
        return task
    if package.version != LEGACY:
        package.tree.notice(
            f"the output validator mentions nextpass.in, but only one pass is run: `type` in {CONFIG} "
            "lacks multi-pass"
        )
        return task
    passes = int(package.settings.get("validation_passes", _UNSTATED_PASSES))
    package.tree.notice(
        f"the output validator mentions nextpass.in, so it may ask for up to {passes} passes; "
        f"to confirm that, add `multi-pass` to `validation` in {CONFIG}, and set limits.validation_passes"
    )
    return replace(task, passes=passes) if isinstance(task, Interactive) else MultiPass(passes)
