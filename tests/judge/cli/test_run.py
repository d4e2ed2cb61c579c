"""`judge run`, `list`, `show` and `doctor`, from the outside."""

import json
import os
import pty
import shlex
import subprocess
import sys

import jsonschema
import pytest

from tests.support import ROOT, judge, require, write_tree

SUM = "print(sum(map(int, input().split())))\n"
WRONG_FOR_2 = "a, b = map(int, input().split())\nprint(a + b + (a == 2))\n"
SCHEMA = json.loads((ROOT / "judge/report/report.schema.json").read_text())


@pytest.fixture
def run(tmp_path):
    for n in (1, 2, 10):
        write_tree(tmp_path, {f"sum/{n}.in": f"{n} 1\n", f"sum/{n}.ans": f"{n + 1}\n"})

    def judged(source, *flags, name="my solution.py"):
        write_tree(tmp_path, {name: source})
        return judge("run", "sum", name, "--time-limit", 20, *flags, cwd=tmp_path)

    return judged


def report_of(done):
    report = json.loads(done.stdout)
    jsonschema.validate(report, SCHEMA)
    return report


def verdicts(done):
    return [(case["name"], case["verdict"]) for case in report_of(done)["cases"]]


def test_a_right_solution(run):
    done = run(SUM)
    assert done.returncode == 0
    assert done.stdout.endswith("AC: total 100/100\n")
    assert "[3/3] AC" in done.stderr
    assert "\x1b" not in done.stdout + done.stderr


def test_the_json_report(run):
    done = run(WRONG_FOR_2, "--json")
    report = report_of(done)
    assert (done.returncode, report["problem"], report["verdict"]) == (1, "sum", "WA")
    assert (report["score"], report["max_score"]) == (66.666667, 100)
    assert verdicts(done) == [("1", "AC"), ("2", "WA"), ("10", "AC")]


def test_the_printed_command_runs_the_failed_case_again(run, tmp_path):
    command = run(WRONG_FOR_2).stdout.partition("run it again: judge ")[2].splitlines()[0]
    assert "--time-limit 20" in command
    assert verdicts(judge(*shlex.split(command), "--json", cwd=tmp_path)) == [("2", "WA")]


@pytest.mark.parametrize("jobs", [1, 3])
def test_stopping_early_gives_the_same_for_any_number_of_jobs(run, jobs):
    done = run(WRONG_FOR_2, "--json", "--stop-early", "-j", jobs)
    assert verdicts(done) == [("1", "AC"), ("2", "WA"), ("10", "SKIP")]


def test_selected_cases_that_pass_are_success(run):
    done = run(WRONG_FOR_2, "--case", "1*")
    assert done.returncode == 0
    assert "2 of 2 selected tests passed" in done.stdout


def test_samples_of_a_bundled_problem():
    solution = ROOT / "problems/csp202406c/submissions/accepted/fast.py"
    done = judge("run", "csp202406c", solution, "--samples", "--json", "--time-scale", 10)
    assert done.returncode == 0
    assert {(case["name"][:7], case["max_score"]) for case in report_of(done)["cases"]} == {("sample/", 0)}


@pytest.mark.slow
def test_errors_name_the_users_file(run):
    assert 'File "my solution.py", line 2' in run("\nprint(").stdout
    assert 'File "my solution.py", line 1' in run("1 / 0").stdout
    done = run("int main() { oops; }", name="张三.c")
    assert (done.returncode, "张三.c:1:14: error" in done.stdout) == (1, True)


def test_escape_sequences_never_reach_the_terminal(run):
    printed = run(r"print('\x1b[2J\x1b]0;x\x07')").stdout + run(r"raise SystemExit('\x1b[2J')").stdout
    assert "\x1b" not in printed
    assert printed.count("[2J") >= 2


@pytest.mark.slow
def test_debug_finds_an_overflow_that_goes_unnoticed(run):
    require("g++")
    source = """#include <iostream>
        int main() { int *a = new int[2]; std::cin >> a[0] >> a[2]; std::cout << a[0] + a[2]; }"""
    assert run(source, name="a.cpp").returncode == 0
    printed = run(source, "--debug", name="a.cpp").stdout
    assert "a.cpp:2" in printed
    assert "100 s, 2048 MiB" in printed
    # Which sanitizer speaks first depends on the compiler.
    assert "heap-buffer-overflow" in printed or "insufficient space" in printed
    assert run(source.replace("[2];", "[3];", 1), "--debug", name="a.cpp").returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reads", "writes"), [("sum.in", "sum.out"), ("SUM.INP", "SUM.OUT"), ("sUm.Inp", "Sum.out")]
)
def test_file_io_in_any_letter_case(run, reads, writes):
    source = f"print(sum(map(int, open('{reads}').read().split())), file=open('{writes}', 'w'))"
    assert run(source, "--file-io", "Sum").returncode == 0
    assert "--file-io" in run(source).stdout


def test_the_hint_offers_both_files_by_name(run):
    source = "open('output.txt', 'w').write(str(sum(map(int, open('input.txt').read().split()))))"
    assert "or use --file-io input.txt,output.txt\n" in run(source).stdout
    assert run(source, "--file-io", "input.txt,output.txt").returncode == 0


def test_stderr_is_shown_on_request(run):
    source = WRONG_FOR_2 + "import sys; print('DEBUG \\x1b', a, file=sys.stderr)"
    printed = run(source).stdout
    assert "--show-stderr" in printed and "DEBUG" not in printed
    printed = run(source, "--show-stderr").stdout
    assert all(f"  stderr: DEBUG \\x1b {a}\n" in printed for a in (1, 2, 10))


def test_a_known_compile_error_has_a_hint(run):
    report = report_of(run("print 5", "--json"))
    assert report["compile_hints"] == ["this is Python 2, and it is run as Python 3"]


def test_with_file_io_stdout_is_not_the_answer(run):
    done = run("print(sum(map(int, open('sum.in').read().split())))", "--file-io", "sum")
    assert (done.returncode, "sum.out" in done.stdout) == (1, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("share", "expected"),
    [(0.3, ("AC", False)), (0.93, ("AC", True)), (1.03, ("TLE", True))],
)
def test_a_close_call_is_run_again(run, share, expected):
    # The program watches its own CPU clock, so the machine's speed does not matter.
    source = (
        f'#include <stdio.h>\n#include <time.h>\nint main(void) {{ while (clock() < {share}e6); puts("2"); }}'
    )
    (case,) = report_of(run(source, "--json", "--case", "1", "--time-limit", 1, name="a.c"))["cases"]
    assert (case["verdict"], case["rerun"]) == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("nowhere", "a.py"), "nowhere: no such problem"),
        (("sum", "missing.py"), "missing.py: no such file"),
        (("sum", "notes.txt"), "notes.txt: cannot tell its language"),
        (("sum", "a.py", "--language", "cobol"), "unknown language 'cobol'"),
        (("sum", "a.py", "--checker", "fuzzy"), "unknown checker 'fuzzy'"),
        (("sum", "a.py", "--case", "99"), "matches '99'"),
        (("sum", "a.py", "--samples"), "has no samples"),
        (("sum", "a.py", "--file-io", "../x"), "without a folder"),
        (("sum", "a.py", "--file-io", "input.txt"), "name both files"),
        (("sum", "a.py", "--file-io", "a,A"), "two different names"),
        (("sum", "a.py", "--file-io", "a,.."), "two different names"),
        (("sum", "a.py", "--checker", "check.cpp"), "check.cpp: no such file"),
        (("sum", "a.py", "--checker", "lemmon:a.py"), "the conventions are"),
        (("sum", "a.py", "--checker", "lemon"), "give the program too"),
        (("broken", "a.py"), "problem.yaml"),
    ],
)
def test_bad_input_is_one_line(run, tmp_path, arguments, cause):
    write_tree(tmp_path, {"a.py": SUM, "notes.txt": "", "broken/problem.yaml": "name: [unclosed"})
    done = judge("run", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


@pytest.mark.parametrize("flags", [("--time-limit", "nan"), ("--time-scale", "0"), ("-j", "-1")])
def test_impossible_numbers_are_refused(run, flags):
    assert run(SUM, *flags).returncode == 2


@pytest.mark.slow
def test_a_long_run_lists_only_its_failures(run, tmp_path):
    for n in range(11, 150):
        write_tree(tmp_path, {f"sum/{n}.in": f"{n} 1\n", f"sum/{n}.ans": f"{n + 1}\n"})
    source = '#include <stdio.h>\nint main(void) { int a; scanf("%d", &a); printf("%d", a + 1 + (a == 77)); }'
    lines = run(source, name="a.c").stdout.splitlines()
    assert lines[2].split()[:2] == ["77", "WA"]
    assert lines[3].startswith("141 tests not listed")


@pytest.mark.slow
@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal(run, tmp_path, no_color, coloured):
    run(SUM)
    ours, theirs = pty.openpty()
    env = {**os.environ, "NO_COLOR": no_color, "TERM": "xterm"}
    argv = [sys.executable, "-m", "judge", "run", "sum", "my solution.py"]
    subprocess.run(argv, cwd=tmp_path, env=env, stdout=theirs, stderr=theirs, check=True)
    assert (b"\x1b[32m" in os.read(ours, 1 << 16)) == coloured
    os.close(ours)
    os.close(theirs)


def test_list_and_show():
    assert "weightedbpe" in judge("list").stdout
    shown = judge("show", "csp202406c", "--statement", "zh").stdout
    assert all(part in shown for part in ("1.5 s, 512 MiB", "输入", "cut 15", "secret/group1/01-letters"))
    assert judge("show", "csp202406c", "--statement", "xx").returncode == 2


@pytest.mark.slow
def test_doctor():
    done = judge("doctor")
    assert done.returncode == 0, done.stdout
    assert all(part in done.stdout for part in ("sandbox: ", "not protected", "noise", "--time-scale"))
    assert ["python3", "works"] in [line.split()[:2] for line in done.stdout.splitlines()]
