"""The release's package, kit, export and languages.toml still work, and `judge run --json` has its keys."""

import json

import pytest

from tests.compatibility.interface import broken_promises
from tests.support import judge, require, testgen, write_tree

RIGHT = "stretch/submissions/accepted/fast.py"
OF_THE_MACHINE = ("toolchain", "sandbox", "cpu_ms", "wall_ms", "memory_kib", "rerun")


def report_of(problem, solution, options):
    done = judge("run", problem, solution, "--json", "--time-scale", 5, **options)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_package_builds_to_the_same_bytes(released, as_its_user):
    before = contents(released / "stretch")
    done = testgen("build", "stretch", "--fresh", **as_its_user)
    assert done.returncode == 0, done.stderr
    assert contents(released / "stretch") == before


def test_the_package_verifies(as_its_user):
    done = testgen("verify", "stretch", "--time-scale", 5, **as_its_user)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_json_report_has_the_same_keys_and_values(released, as_its_user):
    def comparable(value):
        """Measurements keep only their types, and the wording of explanations is free to change."""
        if isinstance(value, list):
            return [comparable(item) for item in value]
        if not isinstance(value, dict):
            return value
        varying = (*OF_THE_MACHINE, "message", "details")
        return {key: type(item) if key in varying else comparable(item) for key, item in value.items()}

    old = json.loads((released / "run.json").read_bytes())
    new = report_of("stretch", "stretch/submissions/wrong_answer/empty_stretch.py", as_its_user)
    assert list(broken_promises(comparable(old), comparable(new))) == []


@pytest.mark.parametrize(("solution", "verdict"), [(RIGHT, "AC"), ("kit/starter.py", "WA")])
def test_the_kit_judges_its_sample(as_its_user, solution, verdict):
    assert [case["verdict"] for case in report_of("kit", solution, as_its_user)["cases"]] == [verdict]


def test_the_export_with_file_io_judges(released, as_its_user):
    files = "import sys\nsys.stdin, sys.stdout = open('stretch.in'), open('stretch.out', 'w')\n"
    write_tree(released, {"with_files.py": files + (released / RIGHT).read_text()})
    assert report_of("file-io-export", "with_files.py", as_its_user)["score"] == 100


@pytest.mark.parametrize(
    ("name", "source", "language"),
    [
        ("a.sh", "read a b; echo $((a + b))\n", "shell"),
        ("a.greeter", "import os\nos.environ['GREETING']\nprint(eval(input().replace(' ', '+')))", "greeter"),
        ("contest/class/cy/sum.c", None, "c"),
    ],
    ids=["new", "like", "changed"],
)
def test_the_languages_work(released, as_its_user, name, source, language):
    if source:
        write_tree(released, {name: source})
    else:
        require("cc")
    report = report_of("contest/sum", name, as_its_user)
    assert (report["language"], report["score"]) == (language, 100)
    assert ("-DFROM_CONFIG" in report["toolchain"]) == (language == "c")
