"""Nothing is lost, and nothing is done twice."""

import os
import resource
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import pytest

from tests.judge.contest.contests import HALF, RIGHT, SUM, Contest
from tests.support import judge, write_tree

# Its wrong output is quoted in the details, and differs in every run.
STAMP = "import os\nprint(os.urandom(8).hex())\n"
# The last student is slow enough for a test to step in before the end.
SLOW_CLASS = {f"s{n}.py": HALF if n % 2 else RIGHT for n in range(7)} | {
    "z.py": f"import time\ntime.sleep(1)\n{RIGHT}"
}


def runs(contest, student="stamp"):
    return {case.name: case.details for case in contest.report(student).cases}


def run_again(contest, *arguments, **options):
    """The tests that the command ran the stamp on, and its output."""
    before = runs(contest)
    done = contest.grade(*arguments, **options)
    return {name for name, details in runs(contest).items() if details != before.get(name)}, done


@pytest.fixture
def contest(tmp_path):
    contest = Contest(tmp_path, {"an.py": RIGHT, "bo.py": HALF, "stamp.py": STAMP})
    assert "changed" not in contest.grade().stdout
    return contest


def test_only_what_changed_is_run_again(contest):
    ran, done = run_again(contest)
    assert (ran, "changed" in done.stdout) == (set(), False)
    assert "0 submissions to grade, 3 already graded" in done.stderr

    write_tree(contest.problems[0], {"2.in": "5 5\n", "2.ans": "10\n"})
    ran, done = run_again(contest)
    assert ran == {"2"}
    assert "1 score changed" in done.stdout
    assert done.stdout.splitlines()[-1].split() == ["bo", "sum", "50", "->", "100"]

    write_tree(contest.problems[0], {"3.in": "500 1\n", "3.ans": "501\n"})
    assert run_again(contest)[0] == {"3"}
    assert contest.totals() == {"an": "100", "bo": "66.666667", "stamp": "0"}

    write_tree(contest.submissions, {"an.py": HALF})
    ran, done = run_again(contest)
    assert (ran, "1 submission to grade" in done.stderr) == (set(), True)
    assert done.stdout.splitlines()[-1].split() == ["an", "sum", "100", "->", "66.67"]


def test_checker_limits_toolchain_and_rejudge_run_everything_again(contest):
    for arguments in (["--checker", "tokens"], ["--memory-limit", 200], ["--time-scale", 2]):
        assert run_again(contest, *arguments)[0] == {"1", "2"}
    assert "0 submissions to grade" in contest.grade().stderr
    contest.query("UPDATE results SET toolchain = 'an older one'")
    assert run_again(contest)[0] == {"1", "2"}
    for _ in range(2):
        assert run_again(contest, "--rejudge")[0] == {"1", "2"}


def test_an_inferred_time_limit_is_kept_until_its_examples_change(tmp_path):
    package = {
        "problem.yaml": "name: Sum\n",
        "submissions/accepted/right.py": RIGHT,
        **{f"data/secret/{name}": text for name, text in SUM.items()},
    }
    contest = Contest(tmp_path, {"an.py": RIGHT}, {"sum": package})
    assert "follows from its example submissions" in judge(*contest.arguments()).stderr
    contest.query("UPDATE time_limits SET seconds = 77")
    assert "; 77 s follows" in judge(*contest.arguments()).stderr
    write_tree(contest.problems[0], {"submissions/accepted/right.py": f"{RIGHT}pass\n"})
    done = judge(*contest.arguments())
    assert (done.returncode, "; 77 s" in done.stderr) == (0, False)


def test_a_student_who_left_loses_their_page_but_the_graders_files_stay(contest):
    (contest.submissions / "bo.py").unlink()
    write_tree(contest.out, {"students/mine.html": "<p>", ".drafts-killed/index.html": ""})
    contest.grade()
    assert sorted(os.listdir(contest.out / "students")) == ["an.html", "mine.html", "stamp.html"]
    assert not (contest.out / ".drafts-killed").exists()


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    contest = Contest(tmp_path_factory.mktemp("undisturbed"), SLOW_CLASS)
    contest.grade()
    return (contest.out / "gradebook.csv").read_bytes()


def stored(contest):
    with suppress(sqlite3.OperationalError):
        return contest.query("SELECT program, finished, report FROM results ORDER BY id")
    return []


@contextmanager
def in_mid_run(contest, *arguments):
    command = [sys.executable, "-m", "judge", *contest.arguments("--time-limit", "5", "-j", "2", *arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as grader:
        try:
            while not 2 <= len(stored(contest)) < len(SLOW_CLASS):
                assert grader.poll() is None, grader.stderr.read()
                time.sleep(0.02)
            yield grader
        finally:
            grader.kill()


@pytest.mark.parametrize(
    ("blow", "status", "arguments"),
    [(signal.SIGINT, 130, []), (signal.SIGKILL, -9, []), (signal.SIGINT, 130, ["--rejudge"])],
)
def test_the_same_command_carries_on(tmp_path, undisturbed, blow, status, arguments):
    contest = Contest(tmp_path, SLOW_CLASS)
    with in_mid_run(contest, *arguments) as grader:
        os.killpg(grader.pid, blow)  # as a terminal does
        assert grader.wait(60) == status
    kept = stored(contest)
    assert f"{len(kept)} already graded" in contest.grade(*arguments).stderr
    assert stored(contest)[: len(kept)] == kept
    assert (contest.out / "gradebook.csv").read_bytes() == undisturbed


def test_a_second_grader_is_refused(tmp_path):
    contest = Contest(tmp_path, SLOW_CLASS)
    with in_mid_run(contest) as grader:
        grader.send_signal(signal.SIGSTOP)
        assert "another `judge grade` is writing" in contest.grade(status=2).stderr


def files_of_at_most(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def test_the_same_command_carries_on_after_the_store_ran_out_of_room(tmp_path, undisturbed):
    contest = Contest(tmp_path, SLOW_CLASS)
    done = contest.grade(status=3, preexec_fn=files_of_at_most(150_000))
    assert "cannot store the results" in done.stderr
    assert 0 < len(stored(contest)) < len(SLOW_CLASS)
    contest.grade()
    assert (contest.out / "gradebook.csv").read_bytes() == undisturbed


def test_reports_that_do_not_fit_leave_the_last_ones_whole(tmp_path):
    contest = Contest(tmp_path, {"an.py": RIGHT + "#\n" * 20_000}, {"sum": SUM})
    contest.grade()
    reports = {path: path.read_bytes() for path in contest.out.rglob("*") if path.suffix in (".csv", ".html")}
    write_tree(contest.submissions, {"aa.py": HALF})
    assert "cannot write the reports" in contest.grade(status=3, preexec_fn=files_of_at_most(200_000)).stderr
    assert {
        path: path.read_bytes() for path in contest.out.rglob("*") if path.suffix in (".csv", ".html")
    } == reports
    assert "1 score changed" in contest.grade().stdout


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("PRAGMA user_version = 99", "version 99"),
        ("PRAGMA application_id = 1", "not a judgebox store"),
        (None, ""),
    ],
)
def test_a_store_that_is_not_ours_is_left_alone(contest, damage, cause):
    path = contest.out / "results.sqlite"
    if damage:
        contest.query(damage)
    else:
        path.write_bytes(b"not a database " * 100)
    before = path.read_bytes()
    message = contest.grade(status=2).stderr
    assert "results.sqlite: " in message
    assert cause in message
    assert path.read_bytes() == before
