"""The checkers and the reader of plain folders, each against the simplest code that does its job.

python -m benchmarks.checkers
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.timing import medians, show
from judge.base.blob import Blob
from judge.checkers import compare
from judge.formats.plain.reader import read_plain
from judge.model import Checker, Verdict

SMALL_MB, LARGE_MB = 20, 200
TESTS = 10_000

# The start, repeated part and end of an answer, and of an output that is right but not the same bytes.
SHAPES = {
    "lines, one line": (("", "1234567 ", "1\n"), ("", "1234567 ", "1 \n")),
    "lines, short lines with CRLF": (("", "1234567\n", ""), ("", "1234567 \r\n", "")),
    "tokens, one line": (("", "1234567 ", "\n"), ("", "1234567\n", "")),
    "json, one array": (("[", "[123,4],", "0]"), ("[", "[123, 4], ", "0]")),
}
IN_MEMORY: dict[str, Callable[[bytes], object]] = {
    "lines": lambda data: [line.rstrip() for line in data.rstrip().split(b"\n")],
    "tokens": lambda data: data.lower().split(),
    "json": json.loads,
}
# ru_maxrss would start from this process's own peak.
PEAK = """
import re, sys, time
from pathlib import Path
from judge.base.blob import Blob
from judge.checkers import compare
from judge.model import Checker
start = time.process_time()
assert compare(Checker(sys.argv[1]), Blob(Path(sys.argv[2])), Blob(Path(sys.argv[3]))).verdict == "AC"
print(time.process_time() - start, re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1])
"""


def write_pair(folder: Path, shape: str, megabytes: int) -> list[Path]:
    paths = [folder / "answer", folder / "output"]
    for path, (start, unit, end) in zip(paths, SHAPES[shape], strict=True):
        with path.open("w", newline="") as stream:
            stream.writelines([start, *[unit * 125_000] * megabytes, end])
    return paths


def cpu_and_peak(checker: str, paths: list[Path]) -> tuple[float, float]:
    seconds, peak_kib = subprocess.check_output([sys.executable, "-c", PEAK, checker, *paths]).split()
    return float(seconds), int(peak_kib) / 1024


def large_output(folder: Path, shape: str) -> None:
    name = shape.partition(",")[0]
    answer, output = paths = write_pair(folder, shape, SMALL_MB)
    times = medians(
        1,
        ours=lambda: compare(Checker(name), Blob(answer), Blob(output)),
        plain=lambda: IN_MEMORY[name](answer.read_bytes()) == IN_MEMORY[name](output.read_bytes()),
    )
    small, _ = cpu_and_peak(name, paths)
    large, peak = cpu_and_peak(name, write_pair(folder, shape, LARGE_MB))
    show(f"{shape}: time / comparing in memory", times["ours"] / times["plain"])
    show(f"{shape}: seconds for {LARGE_MB} MB", large)
    show(f"{shape}: time at ten times the size", large / small, at_most=13)
    show(f"{shape}: peak MB", peak, at_most=100)


def small_output() -> None:
    checker, answer, output = Checker(), Blob(b"42\n"), Blob(b"42\n")
    times = medians(
        5, ours=lambda: [compare(checker, answer, output).verdict is Verdict.AC for _ in range(TESTS)]
    )
    show("a small identical output: microseconds", times["ours"] / TESTS * 1e6)


def many_tests(folder: Path) -> None:
    for number in range(TESTS):
        for extension in ("in", "out"):
            (folder / f"{number}.{extension}").write_text(f"{number}\n")
    times = medians(
        5,
        ours=lambda: read_plain(folder, "many"),
        plain=lambda: [path.read_bytes() for path in folder.iterdir()],
    )
    show(f"a plain folder of {TESTS} tests: microseconds a test", times["ours"] / TESTS * 1e6)
    show(f"a plain folder of {TESTS} tests: time / just reading its files", times["ours"] / times["plain"])


def main() -> None:
    small_output()
    with tempfile.TemporaryDirectory() as folder:
        many_tests(Path(folder))
    for shape in SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            large_output(Path(folder), shape)


if __name__ == "__main__":
    main()
