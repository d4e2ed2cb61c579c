"""A checker of one judge is never taken for another's."""

from dataclasses import replace
from itertools import count

import pytest

from judge import Overrides, grade, open_problem
from judge.base.errors import RunDisturbedError
from judge.checkers import probe
from judge.checkers.probe import RefusedCheckerError
from judge.grading.opening import load_with_time_limit
from judge.jobs import codec, keys
from judge.languages import make_program
from judge.model import Problem
from tests.judge.formats.packages import ECHO, graded, pairs, read, write
from tests.support import judge

WRONG = "print(99)"
PRELUDE = "import sys\ndef text(n): return open(sys.argv[n]).read().split()\n"
CHECKERS = {
    "testlib": "sys.exit(text(2) != text(3))",
    "cms": "print(float(text(2) == text(3)))",
    "lemon": "if sys.argv[5:]: open(sys.argv[5], 'w').write(sys.argv[4] if text(2) == text(3) else '0')",
    "syzoj": "print(100 * (open('user_out').read() == open('answer').read()))",
    "icpc": "sys.exit(42 if text(2) == sys.stdin.read().split() else 43)",
    # As testlib does, it blames the jury for an answer that it cannot read.
    "testlib-answer-first": "sys.exit(3 if len(text(2)) != 1 else text(2) != text(3))",
}
TESTS = pairs("t/1", "t/2", "t/3")


@pytest.fixture
def checked_by(tmp_path, sandbox):
    def problem(body, convention="", files=TESTS):
        write(tmp_path, {**files, "c.py": PRELUDE + body})
        overrides = Overrides(time_limit=20, checker=f"{convention}{tmp_path / 'c.py'}")
        return open_problem(tmp_path / "t", sandbox, overrides)

    return problem


def refusal(report):
    assert {case.verdict for case in report.cases} == {"JE"}
    return report.cases[0].message


@pytest.mark.parametrize("convention", CHECKERS)
def test_a_named_convention_scores_rightly_and_without_a_notice(checked_by, sandbox, convention):
    """Each test is worth 100/3, which is no whole number of Lemon's points."""
    problem = checked_by(CHECKERS[convention], f"{convention}:")
    report = graded(problem, "print(min(int(input()), 2))", sandbox)
    assert ([case.verdict for case in report.cases], report.notices) == (["AC", "AC", "WA"], ())
    assert report.score * 3 == 200


@pytest.mark.parametrize(
    ("body", "convention"),
    [
        *((body, convention) for convention, body in CHECKERS.items() if convention != "testlib"),
        ("print(float(int(text(2)[0]) == int(open(sys.argv[3]).read())))", "cms"),  # crashes on nonsense
    ],
)
def test_another_judges_checker_is_refused_and_its_convention_named(checked_by, sandbox, body, convention):
    message = refusal(graded(checked_by(body, files=pairs("t/1")), WRONG, sandbox))
    assert f"pass --checker {convention}:c.py" in message and "--checker testlib:c.py" in message


def test_a_checker_that_accepts_all_is_refused_unless_the_user_insists(checked_by, sandbox):
    assert "accepts both an empty output and junk" in refusal(graded(checked_by(""), WRONG, sandbox))
    report = graded(checked_by("", "testlib:"), WRONG, sandbox)
    assert (report.score, report.notices) == (100, ())


@pytest.mark.parametrize(
    "on_nonsense", ["int(text(2)[0])", "if len(text(2)) != 1: sys.exit(1)"], ids=["crashes", "rejects"]
)
def test_a_checker_that_only_prints_its_verdict_accepts_with_a_notice(checked_by, sandbox, on_nonsense):
    problem = checked_by(f"{on_nonsense}\nprint('AC' if text(2) == text(3) else 'WA')", files=pairs("t/1"))
    (notice,) = graded(problem, WRONG, sandbox).notices
    assert "accepts an answer that was changed" in notice


def test_a_problem_may_have_so_many_answers_that_a_changed_one_is_right(checked_by, sandbox):
    report = graded(checked_by("sys.exit(len(text(2)) != 1)", files=pairs("t/1")), WRONG, sandbox)
    assert (report.score, report.notices) == (100, ())


def test_naming_the_checker_among_the_tests_ends_the_notice_about_it(tmp_path, sandbox):
    write(tmp_path, {**pairs("1"), "checker.py": PRELUDE + CHECKERS["testlib"]})
    assert "checker.py" in open_problem(tmp_path, sandbox).notices[0]
    assert open_problem(tmp_path, sandbox, Overrides(checker=str(tmp_path / "checker.py"))).notices == ()


def test_one_test_may_allow_any_output(checked_by, sandbox):
    report = graded(checked_by("sys.exit(text(1) != ['1'] and text(2) != text(3))"), WRONG, sandbox)
    assert ([case.verdict for case in report.cases], report.notices) == (["AC", "WA", "WA"], ())


def test_a_checker_that_rejects_the_jurys_answer_is_doubted_only_when_it_rejects(checked_by, sandbox):
    problem = checked_by("sys.exit(text(2) != text(1))", files={"t/1.in": "1\n", "t/1.ans": "a hint\n"})
    assert graded(problem, ECHO, sandbox).notices == ()
    (notice,) = graded(problem, WRONG, sandbox).notices
    assert "does not accept the jury's own answer" in notice


@pytest.mark.parametrize(
    ("config", "convention"),
    [
        ({"config.yaml": {"checker_type": "hustoj", "checker": "c.py"}}, "cms"),
        ({"config.yaml": {"checker_type": "testlib", "checker": "c.py"}}, "lemon"),
        (
            {
                "init.yml": {
                    "checker": {"name": "bridged", "args": {"files": "c.py"}},
                    "test_cases": [{"in": "1.in", "out": "1.out", "points": 1}],
                }
            },
            "cms",
        ),
    ],
)
def test_a_package_that_states_the_wrong_convention(tmp_path, sandbox, config, convention):
    problem = read(tmp_path, {**config, **pairs("1", answer="out"), "c.py": PRELUDE + CHECKERS[convention]})
    assert f"--checker {convention}:c.py" in refusal(graded(problem, WRONG, sandbox))


def test_a_package_may_accept_everything_with_a_notice(tmp_path, sandbox):
    files = {"config.yaml": {"checker_type": "hustoj", "checker": "c.py"}, "c.py": "pass"}
    report = graded(read(tmp_path, files | pairs("1", answer="out")), WRONG, sandbox)
    assert report.score == 100 and "accepts both an empty output and junk" in report.notices[0]


def test_lemons_name_is_enough_in_a_manifest_and_a_sample_can_fail(tmp_path, sandbox):
    manifest = {"version": 1, "checker": {"name": "hydro-lemon", "language": "python3"}}
    files = {"judgebox.yaml": manifest, "checker/c.py": PRELUDE + CHECKERS["lemon"]}
    report = graded(read(tmp_path, files | pairs("samples/1", "2")), "print(2)", sandbox)
    assert ([case.verdict for case in report.cases], report.score) == (["WA", "AC"], 100)


def test_a_worker_probes_once_for_a_problem(checked_by, sandbox, monkeypatch):
    contents, examined, examine = {}, [], probe._examine
    monkeypatch.setattr(probe, "_examine", lambda *args: examined.append(1) or examine(*args))

    def put(blob):
        contents[blob.digest()] = blob
        return blob.digest()

    text = codec.dumps(checked_by(CHECKERS["testlib"]).stripped(), put)
    problem = codec.loads(Problem, text, contents.get)
    assert [graded(problem, source, sandbox).score for source in (ECHO, WRONG)] == [100, 0]
    assert examined == [1]


def test_a_disturbed_probe_starts_again_beside_another_jobs(checked_by, sandbox, monkeypatch):
    runs = count()

    def first_is_killed(run):
        if next(runs) == 0:
            raise RunDisturbedError("killed")
        return run

    monkeypatch.setattr(probe, "undisturbed", first_is_killed)
    report = grade(checked_by(CHECKERS["testlib"]), make_program("a.py", ECHO.encode()), sandbox, jobs=2)
    assert (report.score, sum(case.rerun for case in report.cases)) == (100, 1)


def test_results_of_an_unprobed_checker_are_not_reused(checked_by, monkeypatch):
    problem = checked_by(CHECKERS["cms"])
    now = keys.key_problem(problem)
    insisting = keys.key_problem(replace(problem, task=checked_by(CHECKERS["cms"], "testlib:").task))
    monkeypatch.setattr(keys, "_ONCE_UNPROBED", frozenset())
    for other in (keys.key_problem(problem), insisting):
        assert other.key != now.key and set(other.case_keys.values()).isdisjoint(now.case_keys.values())


def test_it_is_not_exported_as_testlibs(tmp_path):
    write(tmp_path, {**pairs("t/1"), "c.py": PRELUDE + CHECKERS["cms"]})
    with pytest.raises(RefusedCheckerError, match="the cms convention"):
        load_with_time_limit(tmp_path / "t", Overrides(checker=str(tmp_path / "c.py")))


@pytest.mark.slow
def test_grade_withholds_the_scores(tmp_path):
    write(tmp_path, {**pairs("t/1"), "c.py": PRELUDE + CHECKERS["cms"], "class/ann/t.py": WRONG})
    done = judge("grade", "t", "--submissions", "class", "--out", "out", "--checker", "c.py", cwd=tmp_path)
    assert done.returncode == 3 and "--checker cms:c.py" in done.stderr
    assert "100" not in (tmp_path / "out/gradebook.csv").read_text().splitlines()[1]
