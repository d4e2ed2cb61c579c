"""Our own routes."""

import json

import pytest

from tests.judge.server.api.server import SUM, C, encoded, serving
from tests.support import judge, write_tree

# It shows its input wherever it can.
LEAK = "import sys; line = input(); print(line); print(line, file=sys.stderr); assert '2' not in line, line"
CHECKER = """
import sys
output, answer = (open(path).read() for path in sys.argv[2:4])
print(answer, file=sys.stderr)
sys.exit(9 if "crash" in output else output != answer)
"""


def grade(api, source, problem="sum", **fields):
    return api.http.post(f"/problems/{problem}/grade", json={"source_code": source, **fields})


def unmeasured(report):
    measured = dict.fromkeys(("cpu_ms", "wall_ms", "memory_kib", "rerun"))
    return {**report, "cases": [case | measured for case in report["cases"]]}


def test_the_list(api):
    [problem] = api.http.get("/problems").json()
    assert (problem["id"], problem["title"], problem["time_limit"]) == ("sum", "Sum", 20)


def test_a_right_and_a_broken_source(api):
    report = grade(api, encoded(SUM), language_id=C, base64_encoded="true").json()
    assert (report["verdict"], report["score"], report["language"]) == ("AC", 100, "c")
    report = grade(api, "int main() { x; }", language="c++20").json()
    assert (report["verdict"], report["language"]) == ("CE", "cpp20") and "solution.cpp:1" in report[
        "compile_log"
    ]


def test_base64_may_be_asked_for_with_a_boolean(api):
    assert grade(api, encoded(SUM), language="c", base64_encoded=True).json()["verdict"] == "AC"


def test_stop_early(api):
    report = grade(api, "print(3)", language="python3", stop_early=True).json()
    assert [case["verdict"] for case in report["cases"]] == ["AC", "WA", "SKIP"]


def test_secret_tests_stay_secret(api):
    reply = grade(api, LEAK, language="python3")
    sample, *secret = reply.json()["cases"]
    assert [case["verdict"] for case in secret] == ["WA", "RE"]
    assert "1 2" in "".join(sample["details"]) and "77700" not in reply.text


def test_with_show_secret_it_is_judge_runs_json(tmp_path, sum_problem):
    (tmp_path / "solution.py").write_text(LEAK)
    printed = json.loads(judge("run", sum_problem, tmp_path / "solution.py", "--json").stdout)
    with serving(tmp_path, sum_problem, "--show-secret") as api:
        reply = grade(api, LEAK, language="python3")
    assert unmeasured(reply.json()) == unmeasured(printed) and "777001" in reply.text


def test_a_contest_with_a_checker_that_fails(tmp_path):
    contest = """
        version: 1
        start: 2099-01-01T08:00:00+00:00
        problems: [{problem: echo, time_limit: 10, checker: "testlib:check.py"}]
    """
    files = {"echo/1.in": "777\n", "echo/1.out": "777\n", "check.py": CHECKER, "exam.yaml": contest}
    with serving(write_tree(tmp_path, files), tmp_path / "exam.yaml", "--time-scale=2") as api:
        assert api.http.get("/problems").json()[0]["time_limit"] == 20
        assert grade(api, "print(input())", "echo", language="py").json()["verdict"] == "AC"
        report = grade(api, "print('crash')", "echo", language="py").json()
        assert report["verdict"] == "JE" and "777" not in str(unmeasured(report))
        assert "echo: JE: " in api.log and "start and end are not used" in api.log


@pytest.mark.parametrize(
    ("source", "fields", "name"),
    [
        ("x", {}, "language"),
        ("x", {"language": "c", "language_id": C}, "language"),
        ("x", {"language": "cobol"}, "language"),
        ("x", {"language": "script"}, "language"),
        ("", {"language": "c"}, "source_code"),
        ("x" * (1 << 20) + "x", {"language": "c"}, "source_code"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_field(api, source, fields, name):
    reply = grade(api, source, **fields)
    assert (reply.status_code, list(reply.json())) == (422, [name])


def test_only_served_problems(api):
    assert grade(api, SUM, "csp202406c", language="c").status_code == 404


def test_two_problems_with_one_id(tmp_path, sum_problem):
    done = judge("api", sum_problem, sum_problem, "--port=0", "--out", tmp_path, fork=False)
    assert done.returncode == 2 and "two problems have the id sum" in done.stderr
