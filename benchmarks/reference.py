"""The fast CPython solver against the textbook C++ on csp202406c's largest tests, and its growth."""

import random
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from string import ascii_lowercase

from benchmarks.timing import run, show

PACKAGE = Path(__file__).resolve().parent.parent / "problems" / "csp202406c"
FAST = (sys.executable, PACKAGE / "submissions" / "accepted" / "fast.py")
ROUNDS = 5

Job = tuple[Sequence[str | Path], Path]


def cpu_seconds(argv: Sequence[str | Path], input_file: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with input_file.open("rb") as stdin:
        subprocess.run(argv, stdin=stdin, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cpu_ratio(job: Job, baseline: Job) -> float:
    """The two take turns, so that noise falls on both alike."""
    return statistics.median(cpu_seconds(*job) / cpu_seconds(*baseline) for _ in range(ROUNDS))


def write_random_words(path: Path, n: int, length: int, m: int) -> Path:
    draws = random.Random(1)
    words = (
        f"{''.join(draws.choices(ascii_lowercase, k=length))} {draws.randint(1, 99)}\n" for _ in range(n)
    )
    path.write_text(f"{n} {m}\n" + "".join(words))
    return path


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        textbook = folder / "textbook"
        run(
            "g++",
            "-O2",
            "-std=c++17",
            "-o",
            textbook,
            PACKAGE / "submissions" / "accepted" / "textbook.cpp",
        )
        for test in sorted((PACKAGE / "data" / "secret" / "group4").glob("*.in")):
            ratio = cpu_ratio((FAST, test), ([textbook], test))
            show(f"CPU of fast CPython / textbook C++, {test.stem}", ratio, at_most=1)
        for shape, full, tenfold in (
            ("many words", (10_000, 25), (100_000, 25)),
            ("one word", (1, 250_000), (1, 2_500_000)),
        ):
            small = write_random_words(folder / "full.in", *full, m=5000)
            large = write_random_words(folder / "tenfold.in", *tenfold, m=50_000)
            growth = cpu_ratio((FAST, large), (FAST, small))
            show(f"CPU of fast CPython at ten times the letters and merges, {shape}", growth)


if __name__ == "__main__":
    main()
