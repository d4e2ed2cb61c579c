"""How runs that end badly are explained, with real programs."""

from dataclasses import replace

import pytest

from judge.base.errors import CompileError
from judge.grading.failures import explain_compile_log, judge_limit, judge_run
from judge.languages import build, make_program
from judge.model import Limits
from judge.sandbox import Limit, RunResult
from tests.support import require

LIMITS = Limits(cpu_seconds=5, memory_mib=128, output_mib=1, wall_seconds=60)


def judged(sandbox, name, source, **limits):
    executable, chosen = build(make_program(name, source.encode()), sandbox), replace(LIMITS, **limits)
    return judge_run(sandbox.run(executable.command(chosen)), chosen, executable)


def test_a_good_run_is_left_to_the_checker(sandbox):
    assert judged(sandbox, "a.py", "import sys; print('noise', file=sys.stderr)") is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "limits", "verdict", "words"),
    [
        ("raise SystemExit(3)", {}, "RE", "exit status 3"),
        ("while True: pass", {"cpu_seconds": 0.2}, "TLE", "s of CPU time, over the 0.2 s allowed"),
        ("import time; time.sleep(60)", {"wall_seconds": 2}, "TLE", "it was idle"),
        ("x = b'x' * (300 << 20)", {}, "MLE", "MiB of memory, over the 128 MiB allowed"),
        ("x = bytearray(1 << 60)", {}, "MLE", "asked for more"),
        ("while True: print('y' * 999)", {}, "OLE", "more than the 1 MiB allowed"),
    ],
)
def test_verdict_and_message(sandbox, source, limits, verdict, words):
    judgement = judged(sandbox, "a.py", source, **limits)
    assert judgement.verdict == verdict
    assert words in judgement.message


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("*(volatile int *)0 = 1;", "invalid memory access"),
        ("raise(SIGFPE);", "division by zero"),
        ("abort();", "failed assertion"),
    ],
)
def test_signals_in_plain_words(sandbox, body, words):
    require("gcc")
    judgement = judged(
        sandbox, "a.c", f"#include <signal.h>\n#include <stdlib.h>\nint main(void) {{ {body} }}"
    )
    assert judgement.verdict == "RE"
    assert words in judgement.message and "(signal SIG" in judgement.message


def test_end_of_the_traceback_is_in_the_details_only(sandbox):
    source = "import sys\nprint('noise\\n' * 5000, file=sys.stderr)\nraise ValueError('data \\x1b[2J')"
    judgement = judged(sandbox, "bài 1.py", source)
    assert "data" not in judgement.message
    assert judgement.details[-1] == "ValueError: data \\x1b[2J"
    assert any('"bài 1.py", line 3' in line for line in judgement.details)
    assert len(judgement.details) <= 6


@pytest.mark.slow
def test_a_java_exception_is_shown_from_its_start(sandbox):
    require("javac")
    source = "class A { static int f(int n) { return n == 0 ? 1 / n : f(n - 1); } "
    judgement = judged(
        sandbox, "A.java", source + "public static void main(String[] a) { f(50); } }", memory_mib=512
    )
    assert "ArithmeticException" in judgement.details[0]


def test_compile_log_shows_the_first_errors(sandbox):
    require("gcc")
    source = "#warning noise\n" * 30 + "".join(
        f"int f{n}(void) {{ return missing{n}; }}\n" for n in range(40)
    )
    with pytest.raises(CompileError) as caught:
        build(make_program("my file.c", source.encode()), sandbox)
    shown = explain_compile_log(caught.value.log)
    assert shown.startswith("my file.c:31:")
    assert "missing2" in shown and "missing3" not in shown
    assert shown.endswith("more lines")


def test_compile_log_leaves_out_the_notes_on_libraries(sandbox):
    require("g++")
    source = b'#include <vector>\nint main() { std::vector<int>().push_back("x"); }'
    with pytest.raises(CompileError) as caught:
        build(make_program("a.cpp", source), sandbox)
    shown = explain_compile_log(caught.value.log)
    assert "push_back" in shown
    assert "note: candidate" in caught.value.log and "note: candidate" not in shown


@pytest.mark.parametrize(
    ("limit", "cpu_ms", "memory_kib", "message"),
    [
        (Limit.MEMORY, 1, 2900, "one allocation failed: it asked for more than the 128 MiB allowed"),
        (Limit.MEMORY, 1, (128 << 10) + 4, "used 128.004 MiB of memory, over the 128 MiB allowed"),
        (Limit.CPU, 4990, 1, "was stopped when its CPU time reached the 5 s allowed"),
        (Limit.CPU, 5000.2, 1, "used 5.0002 s of CPU time, over the 5 s allowed"),
    ],
)
def test_only_measured_figures_are_given(limit, cpu_ms, memory_kib, message):
    assert judge_limit(RunResult(None, 9, cpu_ms, cpu_ms, memory_kib, limit), LIMITS).message == message


@pytest.mark.parametrize(("cpu_ms", "is_idle"), [(20, True), (990, False)])
def test_a_program_that_computed_until_the_wall_limit_was_not_idle(cpu_ms, is_idle):
    run = RunResult(None, 9, cpu_ms=cpu_ms, wall_ms=1000, memory_kib=1, limit=Limit.WALL)
    assert ("idle" in judge_limit(run, Limits(5, wall_seconds=1)).message) == is_idle
