"""`judge grade` against a shell loop, run again unchanged, and at ten times the size.

Run: python -m benchmarks.grading [class] [scale] [intake]
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

from benchmarks.timing import JUDGE, medians, run, seconds, show
from judge.contest.matching import Matcher
from judge.contest.schedule import Schedule
from judge.contest.students import find_students
from judge.formats.catalog import load_problem
from judge.grading.time_limit import Measured
from judge.jobs.execution import Job, Outcome
from judge.jobs.store import open_store
from judge.model import CaseResult, Problem, Report, Verdict

TESTS = 20
CPP = """#include <bits/stdc++.h>
using namespace std;
int main() {
    vector<long long> numbers{istream_iterator<long long>(cin), {}};
    sort(numbers.begin(), numbers.end());
    long long sum = NUMBER;
    for (long long each : numbers) sum += each;
    cout << sum - NUMBER << endl;
}
"""
# Of the languages that every machine has, C costs least a submission, so the judge's own growth shows best.
C = """int scanf(const char *, ...), printf(const char *, ...);
int main(void) {
    long each, sum = NUMBER;
    while (scanf("%ld", &each) == 1) sum += each;
    printf("%ld\\n", sum - NUMBER);
}
"""
SHELL_LOOP = """
ls class/*.cpp | xargs -P2 -n1 sh -c '
    program=built/${0##*/}.run
    g++ -O2 -std=c++17 -o $program $0 || exit 1
    for input in sum/*.in; do
        timeout 2 $program < $input > $program.out && diff -q $program.out ${input%.in}.ans || exit 1
    done'
"""
OWN_INCLUDES = "#include <iostream>\n#include <algorithm>\n#include <iterator>\n#include <vector>"


def write_contest(folder: Path, students: int, source: str, extension: str) -> Path:
    for name in ("sum", "class"):
        (folder / name).mkdir(parents=True)
    for test in range(1, TESTS + 1):
        (folder / f"sum/{test}.in").write_text(" ".join(map(str, range(50 * test))) + "\n")
        (folder / f"sum/{test}.ans").write_text(f"{sum(range(50 * test))}\n")
    for student in range(students):
        (folder / f"class/s{student}.{extension}").write_text(source.replace("NUMBER", str(student)))
    return folder


def grade(folder: Path) -> float:
    """Grade with the folder's own cache, which starts empty, and return the judge's peak memory in MB."""
    command = [str(JUDGE), "grade", "sum", "--submissions", "class", "--out", "out", "-j", "2"]
    unset = {"JUDGE_BROKER": "", "PYTHONDONTWRITEBYTECODE": ""}
    environment = {**os.environ, **unset, "XDG_CACHE_HOME": str(folder / "cache")}
    quiet = subprocess.DEVNULL
    peak = 0
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=quiet, stderr=quiet) as judge:
        while judge.returncode is None:
            # ru_maxrss would count the compilers too.
            status = Path(f"/proc/{judge.pid}/status").read_text()
            peak = max([peak, *(int(line.split()[1]) for line in status.splitlines() if "VmHWM" in line)])
            with suppress(subprocess.TimeoutExpired):
                judge.wait(0.05)
    rows = (folder / "out/gradebook.csv").read_text("utf-8").splitlines()[1:]
    if judge.returncode or any(row.split(",")[2] != "100" for row in rows):
        raise SystemExit("the benchmark's submissions were not all accepted")
    return peak / 1024


def a_class(root: Path) -> None:
    """Both sides get the same two cores."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:2])
    folder = write_contest(root, 60, CPP, "cpp")
    for path in (folder / f"class/s{student}.cpp" for student in range(4, 60, 5)):
        path.write_text(path.read_text().replace("#include <bits/stdc++.h>", OWN_INCLUDES))
    (folder / "built").mkdir()
    loop = seconds(lambda: run("sh", "-c", SHELL_LOOP, cwd=folder))
    first = seconds(lambda: grade(folder))
    again = medians(3, again=lambda: grade(folder))["again"]
    os.sched_setaffinity(0, cores)
    show(f"60 C++ submissions, {TESTS} tests, empty cache: seconds", first)
    show("  times as fast as a shell loop under xargs -P2", loop / first, at_least=3)
    show("  an unchanged rerun, as a share of the first run", again / first, at_most=0.05)


def scale(root: Path) -> None:
    costs = []
    for students in (500, 5000):
        folder = write_contest(root / str(students), students, C, "c")
        start = time.perf_counter()
        peak = grade(folder)
        costs.append((time.perf_counter() - start) / students)
        show(f"{students} C submissions, {TESTS} tests: ms each", 1000 * costs[-1])
        show("  the judge's peak memory, MB", peak, at_most=300)
        show("  index.html, MB", (folder / "out/index.html").stat().st_size / 2**20)
    show("time for each of 5000 over time for each of 500", costs[1] / costs[0], at_most=1.2)


class Instant:
    """An executor that runs nothing, so that only the grader's own work is timed."""

    def toolchains(self, language: str) -> Collection[str]:
        return []

    def infer_time_limit(self, problem: Problem) -> Measured:
        return Measured(problem.limits.cpu_seconds)

    def run(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        five = Fraction(5)
        names = map(str, range(1, TESTS + 1))
        cases = tuple(CaseResult(name, Verdict.AC, five, five, 1.2, 1.9, 1400) for name in names)
        report = Report("sum", "c", "namespaces", Verdict.AC, five * TESTS, five * TESTS, cases)
        return (Outcome(job.id, report, "worker", "toolchain") for job in jobs)


def intake(root: Path) -> None:
    folder = write_contest(root, 5000, C, "c")
    students = find_students(folder / "class", Matcher(["sum"])).students
    with open_store(folder / "out") as store:
        schedule = Schedule([load_problem(folder / "sum")], students, store, Instant())
        taken = seconds(lambda: sum(1 for _ in schedule.run()))
    show(f"jobs made and results of {TESTS} tests committed, a second", len(students) / taken)


def main() -> None:
    parts = {"class": a_class, "scale": scale, "intake": intake}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
