"""testgen stress: how soon and how small a planted bug is found, and rounds a second against oj."""

import re
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from benchmarks.timing import TESTGEN, run, seconds, show
from judge.formats.catalog import locate_problem
from judge.sandbox import usable_cores

SEEDS = range(1, 6)
BUGS = (
    ("csp202406c", "wrong_answer/text_before_length.py", 30),
    ("csp202406c", "rejected/first_seen.py", 30),
    ("weightedbpe", "rejected/joined_tie_break.py", 150),
    ("weightedbpe", "rejected/utf16_order.py", 150),
)
RACE_SECONDS = 5

# oj gives a generator no seed.
GENERATOR = """
#include <cstdio>
#include <cstdlib>
#include <random>
int main(int argc, char** argv) {
    std::mt19937 random(argc > 1 ? std::atoi(argv[1]) : std::random_device()());
    std::printf("20\\n");
    for (int i = 0; i < 20; i++) std::printf("%d%c", int(random() % 1000), i < 19 ? ' ' : '\\n');
}
"""
SOLUTION = """
#include <iostream>
int main() {
    int n, total = 0;
    std::cin >> n;
    for (int x; n-- && std::cin >> x;) total += x;
    std::cout << total << "\\n";
}
"""


def planted_bug(folder: Path, problem: str, submission: str, max_bytes: int) -> None:
    def search(seed: int) -> tuple[float, int]:
        failing = folder / "failing.in"
        failing.unlink(missing_ok=True)
        solution = locate_problem(problem) / "submissions" / submission
        argv = [str(TESTGEN), "stress", problem, str(solution), "--seed", str(seed)]
        return seconds(lambda: subprocess.run(argv, cwd=folder, capture_output=True)), failing.stat().st_size

    times, sizes = zip(*map(search, SEEDS), strict=True)
    what = f"{problem} {Path(submission).stem}, worst of {len(SEEDS)} seeds"
    show(f"{what}: seconds", max(times), at_most=10)
    show(f"{what}: bytes", max(sizes), at_most=max_bytes)


def our_rate(folder: Path, jobs: int) -> float:
    argv = [str(TESTGEN), "stress", "--generator", "gen.cpp", "--reference", "right.cpp", "mine.cpp"]
    argv += ["--seconds", str(RACE_SECONDS), "-j", str(jobs)]
    said = subprocess.run(argv, cwd=folder, capture_output=True, text=True, check=True).stdout
    return int(re.findall(r"(\d+) rounds", said)[0]) / RACE_SECONDS


def oj_rate(folder: Path, jobs: int) -> float:
    """oj stops only at a failure. Its clock starts with its first attempt, as ours does."""
    argv = ["oj", "generate-input", "--hack-actual", "./mine", "--hack-expected", "./right", "./gen"]
    argv += ["-j", str(jobs)] if jobs > 1 else []
    with subprocess.Popen(argv, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as oj:
        assert oj.stdout
        attempts = (line for line in oj.stdout if b"-th attempt" in line)
        next(attempts)
        count, elapsed = 0, 0.0
        while elapsed < RACE_SECONDS:
            elapsed += seconds(lambda: next(attempts))
            count += 1
        oj.kill()
    return count / elapsed


def race(folder: Path) -> None:
    for name, source in (("gen", GENERATOR), ("right", SOLUTION), ("mine", f"// A copy.{SOLUTION}")):
        (folder / f"{name}.cpp").write_text(source)
        run("g++", "-O2", "-o", name, f"{name}.cpp", cwd=folder)
    cores = usable_cores()
    contenders = ((our_rate, cores), (our_rate, 1), (oj_rate, 1), (oj_rate, cores))
    samples = [[rate(folder, jobs) for rate, jobs in contenders] for _ in range(3)]
    ours, ours_alone, theirs, theirs_parallel = map(statistics.median, zip(*samples, strict=True))
    show("testgen stress: rounds a second", ours)
    show("oj generate-input --hack: rounds a second", theirs)
    show("testgen stress / oj, each with its default jobs", ours / theirs, at_least=3)
    show("testgen stress / oj, each with 1 job", ours_alone / theirs)
    show(f"testgen stress / oj, each with {cores} jobs", ours / theirs_parallel)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        for bug in BUGS:
            planted_bug(Path(name), *bug)
        if shutil.which("oj"):
            race(Path(name))
        else:
            print("oj is not on PATH (pip install online-judge-tools), so there is no race")


if __name__ == "__main__":
    main()
