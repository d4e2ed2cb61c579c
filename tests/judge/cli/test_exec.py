"""`judge exec`, with files, pipes and a terminal."""

import re
import subprocess
import sys
import time

import pytest

from judge.grading.unbuffering import unbuffered_build
from judge.languages import build, make_program
from tests.judge.cli.terminal import Terminal
from tests.support import judge, require, write_tree

SUM = "print(sum(map(int, input().split())))\n"
ECHO = "import sys\nfor line in sys.stdin: print('got', line.strip()); print('seen', file=sys.stderr)\n"
ECHO += "print('end')"
FILES = "version: 1\nid: sum\nlimits: {cpu_seconds: 20, memory_mib: 99}\n"
FILES += "file_io: {inputs: [sum.in], output: sum.out}\n"
BY_FILES = "print(sum(map(int, open('SUM.IN').read().split())), file=open('sum.out', 'w'))"
# Each prompts without a flush, reads a number, and prints its double.
PROMPTS = {
    "a.py": ("python3", "import sys; print('n? ', end=''); print(2 * int(sys.stdin.readline()))"),
    "a.c": (
        "gcc",
        '#include <stdio.h>\nint main() { int n; printf("n? "); scanf("%d", &n); printf("%d", 2*n); }',
    ),
    "a.cpp": (
        "g++",
        "#include <iostream>\nusing namespace std;\n"
        'int main() { ios::sync_with_stdio(0); cin.tie(0); int n; cout << "n? "; cin >> n; cout << 2 * n; }',
    ),
    "a.pas": ("fpc", "var n: longint; begin write('n? '); readln(n); writeln(2 * n) end."),
}


@pytest.fixture
def execute(tmp_path):
    def executed(source, *flags, given="1 2\n", files=None, name="my a.py"):
        write_tree(tmp_path, {name: source, "given.txt": given, **(files or {})})
        return judge("exec", name, "--input", "given.txt", *flags, cwd=tmp_path)

    return executed


@pytest.mark.parametrize("flags", [(), ("--no-sandbox",)])
def test_the_streams_are_the_programs_and_then_time_and_memory_follow(execute, flags):
    done = execute("import sys; print(end='\\x1b[2J' + input()); sys.stderr.write('debug')", *flags)
    assert (done.returncode, done.stdout) == (0, "\x1b[2J1 2")
    assert re.fullmatch(
        r"debug\ntime [\d.]+ s, memory [\d.]+ MiB \(python3, 10 s, 1024 MiB, .*\n", done.stderr
    )


def test_a_file_is_given_as_a_test_would_be(execute):
    done = execute("import sys; print(sys.stdin.buffer.read())", given="1 2\r\n3".encode("utf-16"))
    assert (done.stdout, "note: the input had" in done.stderr) == ("b'1 2\\n3\\n'\n", True)


def test_a_crash_is_shown_under_the_users_name_and_explained(execute):
    done = execute("\n1 / 0")
    assert done.returncode == 1
    assert 'File "my a.py", line 2' in done.stderr
    assert "RE: ZeroDivisionError in my a.py, line 2\ntime " in done.stderr


@pytest.mark.parametrize(
    ("source", "flags", "said"),
    [
        ("print(", (), "CE: "),
        ("while True: pass", ("--time-limit", 0.1), "TLE: "),
        ("import time; time.sleep(99)", ("--time-limit", 0.3), "it was idle"),
        ("a = b'1' * (200 << 20)", ("--memory-limit", 50), "MLE: "),
        ("print(open('sum.in').read())", (), "or use --file-io sum"),
    ],
)
def test_failures(execute, source, flags, said):
    done = execute(source, *flags)
    assert (done.returncode, said in done.stderr) == (1, True), done.stderr


def test_endless_output_ends_at_the_limit(execute):
    done = execute(
        "while True: print('x' * 999)", files={"judgebox.yaml": "version: 1\nlimits: {output_mib: 1}"}
    )
    assert "OLE: printed more than the 1 MiB allowed" in done.stderr
    assert 1 << 20 <= len(done.stdout) < 2 << 20


def test_a_coloured_debugging_line_names_the_users_file(execute):
    done = execute("import sys; sys.stderr.write(f'\\x1b[33m./{__file__.split(\"/\")[-1]}:1')")
    assert done.stderr.startswith("\x1b[33mmy a.py:1\n")


def test_it_is_sandboxed(execute, tmp_path):
    done = execute(f"print(open({str(tmp_path / 'given.txt')!r}).read())")
    assert (done.returncode, done.stdout) == (1, "")


@pytest.mark.parametrize(
    "files",
    [
        {"judgebox.yaml": FILES},
        {"judgebox.yaml": FILES, "1.in": "no answer\n"},
        {"judgebox.yaml": FILES + "kit: true"},
        {"judgebox.yaml": FILES + "kit: true\ncannot_judge: it is interactive"},
    ],
)
def test_a_problems_folder_gives_limits_and_file_io_whatever_its_tests(execute, files):
    done = execute(BY_FILES, files=files)
    assert (done.returncode, done.stdout) == (0, "3\n")
    assert "20 s, 99 MiB" in done.stderr


def test_output_in_the_wrong_place_is_pointed_out(execute):
    done = execute("print(3)", files={"judgebox.yaml": FILES})
    assert "this problem reads sum.in and writes sum.out" in done.stderr
    assert execute(SUM, "--no-problem").stdout == "3\n"


@pytest.mark.parametrize("more", ["", "kit: true"])
def test_included_files_come_from_the_problem_that_is_named(execute, more):
    files = {"p/judgebox.yaml": "version: 1\ninclude: {python3: [lib.py]}\n" + more, "p/lib.py": "x = 7"}
    assert execute("import lib; print(lib.x)", "--problem", "p", files=files).stdout == "7\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("b.py",), "b.py: no such file"),
        (("a.py", "--input", "none"), "none: No such file"),
        (("a.py", "--input", "broken"), "broken: Is a directory"),
        (("broken/a.py",), "--no-problem runs without it"),
    ],
)
def test_bad_input_is_one_line(tmp_path, arguments, cause):
    write_tree(tmp_path, {"a.py": SUM, "broken/a.py": SUM, "broken/judgebox.yaml": "version: 9"})
    done = judge("exec", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n"), cause in done.stderr) == (2, "", 1, True)


def test_a_pipe_is_passed_on_as_it_comes_and_whole(tmp_path):
    source = "import sys; print(input(), flush=True); sys.stdout.writelines(sys.stdin)"
    write_tree(tmp_path, {"a.py": source})
    argv, pipe = [sys.executable, "-m", "judge", "exec", "a.py"], subprocess.PIPE
    with subprocess.Popen(argv, cwd=tmp_path, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        process.stdin.write(b"first\n")
        process.stdin.flush()
        assert process.stdout.read(6) == b"first\n"
        rest = b"".join(b"%d\n" % n for n in range(200_000))
        assert (process.communicate(rest)[0], process.returncode) == (rest, 0)


def test_a_program_need_not_read_all_of_a_pipe(tmp_path):
    done = judge("exec", write_tree(tmp_path, {"a.py": SUM}) / "a.py", input="1 2\n" * 500_000)
    assert (done.returncode, done.stdout) == (0, "3\n")


@pytest.mark.slow
def test_typed_lines_are_answered_in_order_and_typing_takes_no_time(tmp_path):
    write_tree(tmp_path, {"a.py": ECHO})
    with Terminal("exec", "a.py", "--time-limit", 0.5, cwd=tmp_path) as terminal:
        terminal.until("Ctrl-D ends it\n")
        terminal.type("one\n")
        assert terminal.until("seen\n") == "one\ngot one\n"
        time.sleep(2.5)  # The wall limit is 2 s.
        terminal.type("two\n\x04")
        assert terminal.until("time ") == "two\ngot two\nseen\nend\n"
        assert terminal.status() == 0


@pytest.mark.slow
@pytest.mark.parametrize(("name", "flags"), [*((name, ()) for name in PROMPTS), ("a.c", ("--debug",))])
def test_a_prompt_shows_without_a_flush(tmp_path, name, flags):
    require(PROMPTS[name][0])
    write_tree(tmp_path, {name: PROMPTS[name][1]})
    with Terminal("exec", name, *flags, cwd=tmp_path) as terminal:
        terminal.until("ends it\nn? ")
        terminal.type("21\n")
        assert (terminal.until("time "), terminal.status()) == ("21\n42\n", 0)


def test_buffered_shows_that_a_flush_is_missing(tmp_path):
    write_tree(
        tmp_path, {"a.py": "import sys; print('ask'); print('asked', file=sys.stderr); sys.stdin.read()"}
    )
    with Terminal("exec", "a.py", "--buffered", cwd=tmp_path) as terminal:
        terminal.until("ends it\n")
        assert terminal.until("asked\n") == ""


def test_a_time_limit_passed_by_unbuffered_output_says_so(tmp_path):
    write_tree(tmp_path, {"a.py": "print(1)\nwhile True: pass"})
    with Terminal("exec", "a.py", "--time-limit", 0.5, cwd=tmp_path) as terminal:
        assert "--buffered times it fairly" in terminal.until("TLE: ")


def test_ctrl_c_ends_the_program_and_tells_what_it_used(tmp_path):
    write_tree(tmp_path, {"a.py": "print('spinning')\nwhile True: pass"})
    with Terminal("exec", "a.py", "--time-limit", 1000, cwd=tmp_path) as terminal:
        terminal.until("spinning\n")
        terminal.type("\x03")
        assert terminal.until("time ").endswith("interrupted\n")
        assert terminal.status() == 130


def test_a_terminal_gets_colours_but_no_other_control(tmp_path):
    source = "import os, time\nfor b in '\x1b[31m和\x1b]0;x\x07'.encode():\n"
    source += "  os.write(1, bytes([b])); time.sleep(0.005)"
    with Terminal("exec", write_tree(tmp_path, {"a.py": source}) / "a.py", cwd=tmp_path) as terminal:
        terminal.until("ends it\n")
        assert terminal.until("time ") == "\x1b[31m和\\x1b]0;x\\x07\x1b[0m\n"


def test_a_file_can_be_typed(tmp_path):
    write_tree(tmp_path, {"a.py": BY_FILES, "judgebox.yaml": FILES})
    with Terminal("exec", "a.py", cwd=tmp_path) as terminal:
        terminal.until("type what sum.in holds")
        terminal.type("1\n2\n\x04")
        assert terminal.until("time ").endswith("sum.out:\n3\n")


def test_a_pascal_program_that_clashes_with_our_unit_runs_buffered(sandbox):
    require("fpc")
    source = b"var judgebox_unbuffered: byte; begin judgebox_unbuffered := 1 end."
    executable = build(make_program("a.pas", source), sandbox)
    assert unbuffered_build(executable, sandbox) is executable
