"""The machine's accidents never become a verdict: each ends in a second run, a rebuild or JE."""

import json
import shutil
import signal
import time
import zipfile

import pytest

from judge import grade
from judge.base.errors import CompileError
from judge.formats import read_problem
from judge.jobs.keys import key_problem
from judge.languages import build, compiling, make_program
from judge.model import Verdict
from tests.judge.contest.contests import RIGHT, SUM, Contest
from tests.judge.grading import accidents
from tests.judge.grading.accidents import SMALL_DISK, Grader
from tests.support import require, write_tree
from tests.testgen.sum_package import write_package

pytestmark = pytest.mark.slow

ONE = {"1.in": "1 2\n", "1.ans": "3\n"}
NAP = "import time\ntime.sleep(0.7)\n"
NAPS = NAP + RIGHT
RUNNING = "-s -B"
C_SUM = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }\n'
BY_FILES = "open('sum.out', 'w').write(str(sum(map(int, open('sum.in').read().split()))))\n"
EACH_TIER = pytest.mark.parametrize("tier", ["namespaces", "landlock", "none"])


def arguments(root, source, *more, name="a.py", problem=ONE):
    write_tree(root, {name: source})
    return "run", write_tree(root / "sum", problem), root / name, "--json", *more


def report_in(said):
    return json.loads(next(line for line in said.splitlines() if line.startswith("{")))


@EACH_TIER
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_program_killed_from_outside_runs_again(tmp_path, tier, number):
    with Grader(tmp_path, tier) as grader:
        grader.start(*arguments(tmp_path, NAPS, "--time-limit", 20)).wait_for(RUNNING).send_signal(number)
        (case,) = report_in(grader.finish()[1])["cases"]
    assert (case["verdict"], case["rerun"]) == ("AC", True)


@pytest.mark.parametrize(
    ("name", "source", "victim"),
    [
        ("a.py", f"def skill(): pass\n{NAPS}", RUNNING),
        ("a.cpp", f"#include <regex>\n{C_SUM}", "cc1plus"),
    ],
    ids=["program", "compiler"],
)
def test_one_that_is_killed_every_time_is_je(tmp_path, name, source, victim):
    with Grader(tmp_path, "namespaces") as grader:
        grader.start(*arguments(tmp_path, source, "--time-limit", 20, name=name))
        while process := grader.wait_for(victim):
            accidents.send([process], signal.SIGKILL)
        status, said = grader.finish()
    assert (status, report_in(said)["verdict"]) == (3, "JE")
    assert "killed" in said.lower()


@pytest.mark.parametrize(
    "ending", ["import os; os.kill(os.getpid(), 9)", "raise KeyboardInterrupt", "exit(137)"]
)
def test_a_program_that_kills_itself_is_re(tmp_path, sandbox, ending):
    report = grade(read_problem(write_tree(tmp_path, ONE)), make_program("a.py", ending.encode()), sandbox)
    assert (report.verdict, "its own doing" in report.notices[0]) == (Verdict.RE, True)


def test_a_source_that_quotes_an_accident_is_still_ce(sandbox):
    with pytest.raises(CompileError):
        build(make_program("a.c", b"#error Input/output error\n"), sandbox)


@pytest.mark.parametrize("megabytes", [3, 9])
def test_a_program_too_large_to_build_is_ce(sandbox, monkeypatch, megabytes):
    monkeypatch.setattr(compiling, "_FOLDER_MIB", 4)
    source = f"char a[{megabytes} << 20] = {{1}}; int main(int n) {{ return a[n]; }}"
    with pytest.raises(CompileError, match="size of files allowed"):
        build(make_program("a.c", source.encode()), sandbox)


@pytest.mark.parametrize(
    ("tier", "whole_tree"), [("namespaces", True), ("none", True), ("landlock", False), ("none", False)]
)
def test_a_pause_is_not_idleness(tmp_path, tier, whole_tree):
    # Its sleep is in steps, so that it still has some to do when it wakes.
    source = f"import time\nfor _ in range(50): time.sleep(0.01)\n{RIGHT}"
    with Grader(tmp_path, tier) as grader:
        program = grader.start(*arguments(tmp_path, source, "--time-limit", 1)).wait_for(RUNNING)
        with accidents.frozen([grader.process, *grader.descendants()] if whole_tree else [program]):
            time.sleep(3.2)
        (case,) = report_in(grader.finish()[1])["cases"]
    assert (case["verdict"], case["rerun"]) == ("AC", True)


@pytest.mark.parametrize("name", ["1.in", "1.ans"])
def test_a_test_is_judged_only_as_it_was_when_it_got_its_key(tmp_path, sandbox, name):
    numbers = "1\n" * 1000
    keyed = key_problem(read_problem(write_tree(tmp_path, {"1.in": numbers, "1.ans": numbers})))
    echo = make_program("a.py", b"print(open(0).read(), end='')")
    with accidents.edited(tmp_path / name):
        (case,) = grade(keyed.problem, echo, sandbox).cases
    assert (case.verdict, f"{name} has changed" in case.message) == (Verdict.JE, True)
    assert grade(keyed.problem, echo, sandbox).verdict is Verdict.AC


@pytest.mark.parametrize("damage", [accidents.empty, accidents.remove])
def test_a_damaged_cache_is_built_again(tmp_path, damage):
    contest = Contest(tmp_path, {"an.py": RIGHT, "bo.c": C_SUM})
    with zipfile.ZipFile(tmp_path / "sum.zip", "w") as archive:
        for name, text in SUM.items():
            archive.writestr(name, text)
    contest.problems = [tmp_path / "sum.zip"]
    with Grader(tmp_path, "namespaces", disk=SMALL_DISK) as grader:
        for keep_records in (True, False, False):
            assert grader.run(*contest.arguments("--time-limit", 20, "--rejudge"))[0] == 0
            assert contest.totals() == {"an": "100", "bo": "100"}
            for path in accidents.cached_files(grader.disk):
                if not (keep_records and path.name == "build.json"):
                    damage(path)


@pytest.mark.parametrize("tier", ["namespaces", "landlock"])
def test_the_cache_may_go_between_two_tests(tmp_path, tier):
    with Grader(tmp_path, tier, disk=SMALL_DISK) as grader:
        grader.start(*arguments(tmp_path, NAPS, "--time-limit", 20, "-j", 1, problem=SUM)).wait_for(RUNNING)
        shutil.rmtree(grader.disk / "judgebox")
        assert report_in(grader.finish()[1])["score"] == 100


@pytest.mark.parametrize("tier", ["namespaces", "none"])
def test_a_noexec_cache_is_named(tmp_path, tier):
    with Grader(tmp_path, tier, disk=f"{SMALL_DISK},noexec") as grader:
        status, said = grader.run(*arguments(tmp_path, C_SUM, name="a.c"))
    assert (status, "mounted noexec" in said, "Linux 5" in said) == (3, True, False)


@pytest.mark.parametrize("tier", ["landlock", "none"])
def test_a_disk_that_fills_during_a_run_is_je(tmp_path, tier):
    with Grader(tmp_path, tier, disk=SMALL_DISK) as grader:
        grader.start(*arguments(tmp_path, NAP + BY_FILES, "--file-io", "sum", "--time-limit", 20))
        with accidents.frozen([program := grader.wait_for(RUNNING)]), accidents.filled(grader.disk):
            program.resume()
            status, said = grader.finish()
    assert (status, "the disk is full" in said) == (3, True), said


@pytest.mark.parametrize("victim", ["generators/gen.py", "submissions/accepted/fast.py"])
def test_a_setters_program_killed_from_outside_runs_again(tmp_path, victim):
    """It has printed a part of its output by then."""
    plan = "version: 1\nsolution: submissions/accepted/fast.py\ntests:\n  secret/a: gen.py\n"
    programs = {"generators/gen.py": "print(1, 2)", "submissions/accepted/fast.py": RIGHT}
    programs[victim] = f"print(end='0', flush=True)  # {tmp_path}\n{NAP}{programs[victim]}"
    package = write_package(
        tmp_path / "p", {"generators/plan.yaml": plan, "input_validators/check.py": None, **programs}
    )
    with Grader(tmp_path, "namespaces") as grader:
        grader.start("build", package, module="testgen")
        while (program := grader.wait_for(RUNNING)) and program.status() != "sleeping":
            pass
        program.kill()
        status, said = grader.finish()
    made = [(package / f"data/secret/a.{kind}").read_text().lstrip("0") for kind in ("in", "ans")]
    assert (status, made) == (0, ["1 2\n", "3\n"]), said


def test_a_full_disk_is_not_ce(tmp_path):
    with Grader(tmp_path, "landlock", disk=SMALL_DISK) as grader:
        assert grader.run(*arguments(tmp_path, C_SUM, name="a.c"))[0] == 0
        with accidents.filled(grader.disk):
            status, said = grader.run(*arguments(tmp_path, f"{C_SUM}\n", name="a.c"))
    assert (status, "the disk is full" in said) == (3, True), said


DEEP = "int deep(int n) { volatile char pad[999]; pad[0] = n; return n ? deep(n - 1) + pad[0] : 0; }\n"
JAVA = "public class A { public static void main(String[] a) { System.out.println(3); } }"


@pytest.mark.parametrize(
    ("ulimit", "program", "name", "source", "verdict"),
    [
        ("-v 2000000", "javac", "A.java", JAVA, "JE"),
        ("-v 2000000", "node", "a.js", "console.log(3)", "JE"),
        ("-v 2000000", "gcc", "a.c", C_SUM, "AC"),
        ("-s 8192", "gcc", "a.c", DEEP + C_SUM.replace("int a,", "deep(99999); int a,"), "JE"),
        ("-f 2000", "gcc", "a.c", f"char a[3 << 20] = {{1}};\n{C_SUM}", "JE"),
        ("-s 8192", "python3", "a.py", "1 / 0", "RE"),
    ],
    ids=["java", "node", "c", "recursion", "large program", "own mistake"],
)
def test_a_hard_ulimit_is_named(tmp_path, ulimit, program, name, source, verdict):
    require(program)
    contest = Contest(tmp_path, {f"an/{name}": source}, {"sum": ONE})
    with Grader(tmp_path, "namespaces") as grader:
        _, said = grader.run(*contest.arguments("--time-limit", 20), before=f"ulimit {ulimit}")
    assert contest.report("an").verdict == verdict, said
    assert (f"ulimit -H{ulimit[1]}" in said) == (verdict != "AC")


@pytest.mark.parametrize("tier", ["namespaces", "none"])
def test_a_tle_on_a_busy_machine_is_graded_again(tmp_path, tier):
    contest = Contest(tmp_path, {"an.py": "while True: pass\n"}, {"sum": ONE})
    command = contest.arguments("--time-limit", 0.2)
    with Grader(tmp_path, tier) as grader:
        with accidents.loaded(3):
            said = grader.run(*command)[1]
        (case,) = contest.report("an").cases
        assert (case.verdict, case.rerun, case.provisional) == (Verdict.TLE, True, True)
        assert "not final, as the machine was busy" in said
        assert "1 submission to grade" in grader.run(*command)[1]
    assert contest.report("an").cases[0].wall_ms != case.wall_ms


def asking(opening):
    """Its interactor crashes if it gets no answer."""
    return {
        "problem.yaml": "problem_format_version: 2025-09\nname: Ask\ntype: interactive\n"
        "uuid: 6f1e7a52-0c55-4f0e-9d1b-3a8c2b7d9e10\nlimits: {time_limit: 1}\n",
        "output_validator/v.py": f"{opening}print(1, 2, flush=True)\nexit(42 + (input() != '3'))",
        **{f"data/secret/{name}": text for name, text in ONE.items()},
    }


def test_a_killed_program_runs_again_though_its_interactor_crashed(tmp_path):
    source = "#include <unistd.h>\n" + C_SUM.replace("int a,", "usleep(700000); int a,")
    with Grader(tmp_path, "namespaces") as grader:
        grader.start(*arguments(tmp_path, source, name="a.c", problem=asking("")))
        grader.wait_for("/program").kill()
        (case,) = report_in(grader.finish()[1])["cases"]
    assert (case["verdict"], case["rerun"]) == ("AC", True)


def test_an_interactor_that_is_held_up_does_not_make_the_program_idle(tmp_path):
    package = asking(NAP)
    with Grader(tmp_path, "namespaces") as grader:
        interactor = grader.start(*arguments(tmp_path, RIGHT, problem=package)).wait_for(RUNNING)
        with accidents.frozen([interactor]):
            time.sleep(3.5)
        (case,) = report_in(grader.finish()[1])["cases"]
    assert (case["verdict"], case["rerun"]) == ("AC", True)
