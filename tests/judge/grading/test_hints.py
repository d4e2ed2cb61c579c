"""Hints name the true cause of a failure, and stay silent where there is no telling."""

import pytest

from judge import Overrides, open_problem
from judge.base.blob import EMPTY, Blob
from judge.grading.failures import explain_compile_log
from judge.grading.hints import Evidence, with_hint
from judge.languages import make_program
from judge.model import FileIo, Judgement, Verdict
from judge.sandbox import RunResult
from tests.judge.formats.packages import graded
from tests.support import require, write_tree

FILES = FileIo(("sum.in",), "sum.out")
READS, WRITES = 'freopen("sum.in", "r", stdin);', 'freopen("sum.out", "w", stdout);'
CLEAN = RunResult(0, None, 1, 1, 1)
WROTE = RunResult(0, None, 1, 1, 1, files={"sum.out": EMPTY})
PRINTED = RunResult(0, None, 1, 1, 1, stdout=Blob(b"5"))
CRASHED = RunResult(None, 11, 1, 1, 1)


def hint(name, source, file_io, run):
    evidence = Evidence(make_program(name, source.encode()), file_io, run, EMPTY, "")
    return with_hint(Judgement(Verdict.WA if run.ok else Verdict.RE), evidence).message


@pytest.fixture
def report(tmp_path, sandbox):
    def of(name, source, answer="5\n", file_io=None):
        tests = write_tree(tmp_path, {"1.in": "2 3\n", "1.ans": answer})
        problem = open_problem(tests, sandbox, Overrides(time_limit=20, file_io=file_io))
        return graded(problem, source, sandbox, name)

    return of


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        ("a.cpp", 'int main() { freopen("SUM.INP", "r", stdin); }', "opens the file SUM.INP"),
        ("a.cpp", 'std::ofstream result("sum.out");', "--file-io sum"),
        ("a.cpp", 'freopen(TASK ".inp", "r", stdin);', "--file-io NAME"),
        ("a.py", "data = open('samples/01.in').read()", "opens the file samples/01.in"),
        ("a.py", "data = open( 'input.txt' ).read()", "--file-io input.txt,stdout"),
        ("a.py", "open('sum.in'); open('sum.ans', 'w')", "--file-io sum.in,sum.ans"),
        ("a.py", "open('my in.txt'); open('o.txt', 'w')", "--file-io 'my in.txt,o.txt'"),
        ("a.pas", "begin assign(input, 'a.inp'); end.", "opens the file a.inp"),
        ("a.cpp", f"// {READS}", None),
        ("a.cpp", f"/*\n{READS}\n*/", None),
        ("a.cpp", f"#ifndef ONLINE_JUDGE\n{READS}\n#endif", None),
        ("a.cpp", f'if (fopen("sum.in", "r")) {READS}', None),
        ("a.py", "data = open(0).read(); open('/dev/stdin')", None),
    ],
)
def test_a_file_opened_where_stdin_was_meant(name, source, words):
    found = hint(name, source, None, CLEAN)
    assert words in found if words else found == ""


@pytest.mark.parametrize(
    ("source", "run", "words"),
    [
        ("int main() {}", PRINTED, "opens no file, but this problem reads sum.in and writes sum.out"),
        (f"//{READS}\n//{WRITES}", CRASHED, "commented out"),
        (READS.replace("sum", "sum1") + WRITES, WROTE, 'opens "sum1.in", but'),
        (READS + WRITES.replace(".out", ".ans"), CLEAN, 'opens "sum.ans", but'),
        (READS.replace(".", ",") + WRITES, WROTE, 'opens "sum,in", but'),
        (READS + WRITES.replace('"w"', '"r"'), CLEAN, f"should be {WRITES[:-1]}"),
        (READS + WRITES.replace("stdout", "stdin"), WROTE, f"should be {WRITES[:-1]}"),
        ('freopen("r", "sum.in", stdin);', CLEAN, f"should be {READS[:-1]}"),
        (READS, PRINTED, "printed to stdout"),
        (f"if (0) {{ {READS} {WRITES} }}", CLEAN, "ended without writing the file sum.out"),
        (f"{READS} {WRITES} ios::sync_with_stdio(0); cout << 5; fclose(stdout);", WROTE, "remove the fclose"),
        (READS + WRITES, CRASHED, None),
        (READS + WRITES, WROTE, None),
        (READS.upper() + WRITES, WROTE, None),
        (f'freopen(TASK ".in", "r", stdin); {WRITES} if (0) fopen("log.txt", "w");', WROTE, None),
    ],
)
def test_slips_with_files(source, run, words):
    found = hint("a.cpp", source, FILES, run)
    assert words in found if words else found == ""


def test_files_that_a_macro_hides_get_a_notice(report):
    require("gcc")
    source = (
        f'#include <stdio.h>\nint main() {{\n#ifndef ONLINE_JUDGE\n{READS}{WRITES}\n#endif\nputs("5"); }}'
    )
    found = report("a.c", source, file_io="sum")
    assert "ONLINE_JUDGE" in found.cases[0].message and "ONLINE_JUDGE" in found.notices[0]


def test_a_crash_with_the_right_files_is_only_a_crash(report):
    require("gcc")
    source = f"#include <stdio.h>\nint main() {{ {READS}{WRITES} return *(volatile int *)0; }}"
    assert report("a.c", source, file_io="sum").cases[0].message.endswith("(signal SIGSEGV)")


@pytest.mark.parametrize(
    ("file_io", "source"),
    [
        ("in.txt, stdout", "print(sum(map(int, open('IN.TXT').read().split())))"),
        ("stdin,result", "open('result', 'w').write(str(sum(map(int, input().split()))))"),
    ],
)
def test_one_file_and_one_stream(report, file_io, source):
    assert report("a.py", source, file_io=file_io).score == 100


def test_a_threads_traceback_is_shown(report):
    (case,) = report("a.py", "import threading\nthreading.Thread(target=lambda: [][1]).start()").cases
    assert (case.verdict, case.message) == ("WA", "no output; a thread died of an uncaught error")
    assert case.details[-1] == "IndexError: list index out of range"


@pytest.mark.parametrize(
    ("compiler", "name", "source", "words"),
    [
        ("gcc", "a.c", '#include <stdio.h>\nvoid main() { printf("%d\\n", 5); }', "`void main`"),
        ("fpc", "a.pas", "uses crt; var i: byte; begin for i := 1 to 50 do write('5 ') end.", "unit crt"),
        ("fpc", "a.pas", "var a: byte; begin read(a); write(a div (a - 2)) end.", "division by zero"),
    ],
)
def test_habits_of_other_compilers_at_run_time(report, compiler, name, source, words):
    require(compiler)
    assert words in report(name, source, answer="5 " * 50).cases[0].message


def test_a_tle_gets_its_hint_and_is_told_the_real_limit(tmp_path, sandbox):
    tests = write_tree(tmp_path, {"1.in": "1\n", "1.ans": "1\n"})
    problem = open_problem(tests, sandbox, Overrides(time_limit=0.2, file_io="sum"))
    source = '#include <stdio.h>\nint main() { freopen("add.in", "r", stdin); while (getchar() != 49); }'
    (case,) = graded(problem, source, sandbox, "a.c").cases
    assert (case.verdict, "the 0.2 s allowed" in case.message, "add.in" in case.message) == (
        "TLE",
        True,
        True,
    )


def test_crt_is_not_blamed_for_a_plain_wrong_answer(report):
    require("fpc")
    assert "crt" not in report("a.pas", "uses crt; begin writeln(4) end.").cases[0].message


@pytest.mark.parametrize(
    ("compiler", "name", "source", "words"),
    [
        ("g++", "a.cpp", "#include <cstdio>\nint main() { char s[9]; gets(s); }", "C++14 removed gets"),
        ("g++", "a.cpp", "void main() {}", "write `int main`"),
        ("gcc", "a.c", "#include <conio.h>", "only on Windows"),
        ("gcc", "a.c", 'int main() { scanf_s(""); }', "only in Windows compilers"),
        ("gcc", "a.c", "int mian() {}", "no function called main"),
        ("fpc", "a.pas", "function f: byte; begin Result := 1 end; begin end.", "{$mode objfpc}"),
    ],
)
def test_habits_of_other_compilers_that_do_not_compile(report, compiler, name, source, words):
    require(compiler)
    assert words in explain_compile_log(report(name, source).compile_log).partition("\nhint: ")[2]
