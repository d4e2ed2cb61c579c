"""`judge run` in a contestant's folder: the short form, a case's streams, and tests without an answer."""

import json

import jsonschema
import pytest

from tests.judge.cli.terminal import Terminal
from tests.support import ROOT, judge, write_tree

SUM = "import sys; a, b = map(int, input().split()); print(a + b); print('ratio', a // b, file=sys.stderr)"
TESTS = {"1.in": "1 2\n", "1.ans": "3\n"}
KIT = {"judgebox.yaml": "version: 1\nkit: true", "samples/1.in": "1 2\n", "samples/1.ans": "3\n"}
SCHEMA = json.loads((ROOT / "judge/report/report.schema.json").read_text())


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def run(folder, files, *args):
    write_tree(folder, {"a.py": SUM, **files})
    return judge("run", *args, "--time-limit", 20, cwd=folder)


def report_of(done):
    jsonschema.validate(report := json.loads(done.stdout), SCHEMA)
    return report


@pytest.mark.parametrize(
    ("here", "solution", "problem"),
    [
        ("plain", "a.py", "plain"),
        ("plain", "src/a.py", "plain"),
        ("plain", "../kit/a.py", "plain"),
        ("kit", "../plain/a.py", "kit"),
        (".", "plain/a.py", "plain"),
        (".", "kit/a.py", "kit"),
        (".", "kit/tries/old/a.py", "kit"),
        ("kit/tries/old", "a.py", "kit"),
        (".", "weightedbpe/a.py", "weightedbpe"),
    ],
)
def test_the_short_form_finds_the_problem(tmp_path, here, solution, problem):
    write_tree(tmp_path, {**under("plain/test", TESTS), **under("kit", KIT), **under("weightedbpe", TESTS)})
    report = report_of(run(tmp_path / here, {solution: SUM}, solution, "--json"))
    assert (report["problem"], report["score"], len(report["cases"])) == (problem, 100, 1)


@pytest.mark.parametrize(
    ("files", "word", "cause"),
    [
        ({"a.out": ""}, "a.py", "there are no tests in this folder"),
        ({**under("a", {**TESTS, "a.py": SUM}), "c/a.py": SUM}, "c/a.py", "no tests in its folder"),
        (TESTS, "b.py", "b.py: no such file"),
        ({}, "weightedbpe", "give a solution too"),
        (under("p", {**TESTS, "a.py": SUM}), "p", "give a solution too"),
    ],
)
def test_one_argument_that_will_not_do(tmp_path, files, word, cause):
    done = run(tmp_path, files, word)
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_without_arguments_it_asks_for_a_solution():
    done = judge("run")
    assert (done.returncode, "give a solution" in done.stderr) == (2, True)


def test_settings_that_the_short_form_passes_over_are_named(tmp_path):
    assert "note:" not in run(tmp_path, KIT, "a.py").stderr
    done = judge("run", "../a.py", cwd=tmp_path / "samples")
    assert "are not used; try `judge run .. ../a.py`" in done.stderr


@pytest.mark.parametrize(
    ("files", "flags", "stray"),
    [
        ({"2.in": "", "2.ans": ""}, (), "2.in"),
        ({"test/sample-1.in": "", "test/sample-1.out": ""}, (), "test/sample-1.in"),
        ({"2.in": ""}, ("--unanswered",), "2.in"),
        ({"2.in": "", "input.txt": "", "output.txt": "", "a.in": "", "a.out": ""}, (), None),
    ],
)
def test_a_test_outside_a_kits_samples_is_not_dropped_in_silence(tmp_path, files, flags, stray):
    notices = report_of(run(tmp_path, {**KIT, **files}, "a.py", "--json", *flags))["notices"]
    assert notices == ([f"{stray} is not run: this problem's tests must be in samples/"] if stray else [])


def test_a_terminal_gets_the_colours_of_stderr_but_not_of_the_output(tmp_path):
    source = "import sys; print(text := '\\x1b[31mn\\x1b[2J'); print(text, file=sys.stderr)"
    with Terminal("run", "a.py", "--show-io", cwd=write_tree(tmp_path, {**TESTS, "a.py": source})) as screen:
        shown = screen.until("total")
    assert "--- output\n\\x1b[31mn\\x1b[2J\n" in shown
    assert "--- stderr\n\x1b[31mn\\x1b[2J\x1b[0m\n" in shown


def test_grading_a_class_names_the_flags_that_a_template_brought(tmp_path):
    kit = {**KIT, "judgebox.yaml": "version: 1\nkit: true\nflags: {cpp: -DLOCAL}"}
    write_tree(tmp_path, {**under("sum", kit), "class/ann/sum.py": SUM})
    done = judge("grade", "sum", "--submissions", "class", "--out", "out", cwd=tmp_path)
    assert "sum: submissions are built with added flags (cpp: -DLOCAL)" in done.stderr


def test_an_option_may_stand_between_the_problem_and_the_solution(tmp_path):
    assert report_of(run(tmp_path, under("p", TESTS), "p", "--json", "a.py"))["score"] == 100


def test_a_passing_case_is_shown_whole(tmp_path):
    printed = run(tmp_path, TESTS, "a.py", "--show-io").stdout
    assert "--- input\n1 2\n--- output\n3\n--- answer\n3\n--- stderr\nratio 0\n" in printed
    assert printed.startswith("=== 1: AC, ") and printed.endswith("AC: total 100/100\n")


def test_long_streams_are_not_cut_and_controls_are_spelled_out(tmp_path):
    text = "".join(f"{n}\x1b\n" for n in range(30_000))
    files = {
        "a.py": "import sys; print(end=(t := sys.stdin.read())); sys.stderr.write(t)",
        "1.in": text,
        "1.ans": text,
    }
    (case,) = report_of(run(tmp_path, files, "a.py", "--show-io", "--json"))["cases"]
    assert [case[name] for name in ("verdict", "input", "output", "answer", "stderr")] == ["AC", *[text] * 4]
    assert run(tmp_path, files, "a.py", "--show-io").stdout.count(text.replace("\x1b", "\\x1b")) == 4


def test_outputs_that_were_handed_in_are_shown_too(tmp_path):
    files = {"problem.yaml": "problem_format_version: 2025-09\nname: p\ntype: submit-answer\n"}
    files |= {**under("data/secret", TESTS), "mine/1.out": "4\n"}
    assert (
        "--- input\n1 2\n--- output\n4\n--- answer\n3\n" in run(tmp_path, files, "mine", "--show-io").stdout
    )


def test_a_dialogue_is_shown_in_place_of_the_output(tmp_path):
    config = "version: 1\ninteractor: {name: icpc, language: python3}"
    interactor = "import sys; print('4 2', flush=True); sys.exit(42 if input() == '6' else 43)"
    files = {**TESTS, "judgebox.yaml": config, "interactor/main.py": interactor}
    (case,) = report_of(run(tmp_path, files, "a.py", "--show-io", "--json"))["cases"]
    assert (case["verdict"], case["dialogue"], case["stderr"]) == ("AC", "<4 2\n>6\n", "ratio 2\n")
    assert "needs an answer" in run(tmp_path, {"2.in": ""}, "a.py", "--unanswered").stderr


def test_an_input_without_an_answer_is_refused_until_it_is_asked_for(tmp_path):
    done = run(tmp_path, {**TESTS, "2.in": "5 2\n" + "0\n" * 99}, "a.py")
    assert (done.returncode, done.stdout, "--unanswered" in done.stderr) == (2, "", True)
    done = run(tmp_path, {}, "a.py", "--unanswered")
    assert "... and 160 more bytes; --show-io shows all\n--- output\n7\n--- stderr\nratio 2\n" in done.stdout
    assert done.stdout.endswith("AC: total 100/100\nnot scored: 1 test without an answer\n")
    assert (done.returncode, "=== 1" in done.stdout) == (0, False)


@pytest.mark.parametrize(("files", "place"), [(TESTS, ""), (KIT, "samples/")])
def test_it_never_scores_but_its_crash_counts(tmp_path, files, place):
    more = {"2.in": "5 2\n", "3.in": "5 0\n", "4.in": "1 1\n", "4.ans": ""}
    files = {**files, **{place + name: text for name, text in more.items()}}
    report = report_of(run(tmp_path, files, "a.py", "--unanswered", "--json"))
    assert ([case["verdict"] for case in report["cases"]], report["score"]) == (["AC", "WA"], 50)
    ran = [
        (case["name"], case["verdict"], case["max_score"], case["output"]) for case in report["unanswered"]
    ]
    assert ran == [("2", "SKIP", 0, "7\n"), ("3", "RE", 0, "5\n")]
    done = run(tmp_path, {}, "a.py", "--unanswered", "--case", 1, "--case", 3)
    assert (done.returncode, "3: RE: ZeroDivisionError" in done.stdout) == (1, True)
    assert done.stdout.endswith("RE: 1 of 1 test without an answer failed\n")


def test_without_any_answer_nothing_is_accepted(tmp_path):
    report = report_of(done := run(tmp_path, {"1.in": "1 2\n"}, "a.py", "--unanswered", "--json"))
    assert (done.returncode, report["verdict"], report["score"], report["cases"]) == (0, "SKIP", 0, [])
    assert "AC" not in run(tmp_path, {}, "a.py", "--unanswered").stdout
    assert report_of(run(tmp_path, {"a.py": "print("}, "a.py", "--unanswered", "--json"))["verdict"] == "CE"
