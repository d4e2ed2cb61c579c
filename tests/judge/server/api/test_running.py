"""Statuses, limits, and what a program is given."""

import os
import shutil
import uuid

import pytest

from judge.languages import get_language
from tests.judge.server.api.server import CPP, PYTHON, SLEEP, SUM, C, serving, until, zipped
from tests.support import require, write_tree

# One build serves every way to end.
ACTOR = r"""
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#define ON(word) if (!strcmp(argv[1], word))
static void *rest(void *unused) { sleep(1); return unused; }
static int dive(int kib) { volatile char room[1024]; room[0] = 1; return kib ? dive(kib - 1) + room[0] : 0; }
int main(int argc, char **argv) {
    volatile int n = argc > 2 ? atoi(argv[2]) : 0, one = 1;
    pthread_t thread;
    ON("exit") return n;
    ON("segv") return *(volatile int *)(long)n;
    ON("divide") return one / n;
    ON("abort") abort();
    ON("trap") __builtin_trap();
    ON("spin") while (clock() < n * (CLOCKS_PER_SEC / 1000));
    ON("sleep") sleep(n);
    ON("fill") for (volatile char *at = malloc(n << 10), *end = at + (n << 10); at < end;) *at++ = 1;
    ON("print") while (n--) putchar('x');
    ON("complain") while (n--) fputs("123456789\n", stderr);
    ON("write") for (FILE *file = fopen("file", "w"); n--;) fputc('x', file);
    ON("dive") dive(n);
    ON("threads") { while (n--) pthread_create(&thread, NULL, rest, NULL); rest(NULL); }
    ON("fork") return fork() < 0;
}
"""


def act(api, arguments, **fields):
    return api.run(ACTOR, C, command_line_arguments=arguments, **fields)


@pytest.mark.parametrize(
    ("arguments", "limits", "status", "message"),
    [
        ("exit 0", {}, 3, None),
        ("exit 3", {}, 11, "exit status 3"),
        ("exit 137", {}, 11, "exit status 137"),
        ("segv", {}, 7, "SIGSEGV"),
        ("divide", {}, 9, "SIGFPE"),
        ("abort", {}, 10, "SIGABRT"),
        ("trap", {}, 12, "SIGILL"),
        ("spin 99000", {"cpu_time_limit": 0.1, "cpu_extra_time": 0}, 5, "Time limit exceeded"),
        ("spin 50", {"cpu_time_limit": 0, "cpu_extra_time": 0}, 3, None),
        ("sleep 99", {"wall_time_limit": 1}, 5, "idle"),
        ("fill 30000", {"memory_limit": 20000}, 12, "Memory limit exceeded: memory_limit is 20000 KB"),
        ("fill 30000", {"memory_limit": 40000}, 3, None),
        ("print 1025", {"max_file_size": 1}, 8, "Output limit exceeded: max_file_size is 1 KB"),
        ("print 1024", {"max_file_size": 1}, 3, None),
        ("print 2000000", {"max_file_size": 0}, 3, None),
        ("print -1", {}, 8, "Output limit exceeded"),
        ("write 2000000", {}, 8, "Output limit exceeded"),
        ("dive 4000", {"stack_limit": 2000}, 7, "SIGSEGV"),
        ("dive 4000", {"stack_limit": 8000}, 3, None),
        ("exit 0", {"stack_limit": 1}, 3, None),
        ("threads 5", {"max_processes_and_or_threads": 5}, 12, "max_processes_and_or_threads is 5"),
        ("threads 5", {"max_processes_and_or_threads": 6}, 3, None),
        ("fork", {}, 11, "the sandbox refuses starting a process"),
    ],
)
def test_each_ending_has_its_status(api, arguments, limits, status, message):
    done = act(api, arguments, **limits)
    assert done["status"]["id"] == done["status_id"] == status, done["message"]
    assert done["message"] is None if message is None else message in done["message"]


def test_exit_codes_and_signals(api):
    endings = [act(api, arguments) for arguments in ("exit 3", "segv")]
    assert [(each["exit_code"], each["exit_signal"]) for each in endings] == [(3, None), (None, 11)]


def test_extra_time_lets_a_slow_program_end_but_not_pass(api):
    done = act(api, "spin 300", cpu_time_limit=0.1, cpu_extra_time=5)
    assert (done["status_id"], done["exit_code"]) == (5, 0) and float(done["time"]) >= 0.3


def test_too_much_output_is_cut_between_characters(api):
    assert api.run("print('界' * 999)", max_file_size=1)["stdout"] == "界" * 341
    done = api.run("import sys; sys.stderr.write('界' * 999_999)")
    assert done["status_id"] == 3 and done["stderr"].startswith("界") and "[...]" in done["stderr"]


def test_stderr_is_whole_or_goes_to_stdout(api):
    assert act(api, "complain 10000")["stderr"] == "123456789\n" * 10000
    source = "import os; os.write(1, b'a'); os.write(2, b'b'); os.write(1, b'c')"
    done = api.run(source, redirect_stderr_to_stdout=True, expected_output="abc")
    assert (done["stdout"], done["stderr"], done["status_id"]) == ("abc", None, 3)


def test_a_traceback_names_the_source_as_judge0_does(api):
    done = api.run("x = 1\nx / 0")
    assert done["status_id"] == 11 and 'File "script.py", line 2' in done["stderr"]


@pytest.mark.parametrize(
    ("output", "expected", "status"),
    [
        ("a \t\r\nb\n\n\n", "a\nb", 3),
        ("a\nb", "a  \r\nb\r\n", 3),
        (" a", "a", 4),
        ("a  b", "a b", 4),
        ("a\n\nb", "a\nb", 4),
        ("A", "a", 4),
        ("a", "", 4),
        ("", "", 3),
        ("a", None, 3),
    ],
)
def test_only_final_blanks_may_differ(api, output, expected, status):
    echo = "import os; os.write(1, os.read(0, 99))"
    assert api.run(echo, stdin=output, expected_output=expected)["status_id"] == status


def test_each_of_several_runs_must_pass(api):
    coin = "import os; print(os.urandom(1)[0] % 8)"
    assert {api.run(coin, number_of_runs=20, expected_output=str(n))["status_id"] for n in range(8)} == {4}
    assert api.run(SUM, C, stdin="1 2", number_of_runs=20, expected_output="3")["status_id"] == 3


def test_arguments_meet_no_shell(api):
    done = api.run("import sys; print(sys.argv[1:])", command_line_arguments="$HOME 'a b' ; * >x")
    assert done["stdout"] == "['$HOME', 'a b', ';', '*', '>x']\n"


@pytest.mark.parametrize("options", ["--no-such-flag", "-c", "-E", "missing.c"])
def test_bad_compiler_options_are_the_submissions_fault(api, options):
    done = api.run(SUM, C, compiler_options=options)
    assert (done["status_id"], done["time"], done["stdout"]) == (6, None, None) and done["compile_output"]


@pytest.mark.parametrize("options", [None, "lib/two.c", "./lib/*.c"])
def test_further_sources_are_linked_once(api, options):
    files = zipped({"lib/two.c": "int two(void) { return 2; }", "main.c": "this is replaced"})
    source = "int two(void); int main(void) { return two(); }"
    assert api.run(source, C, additional_files=files, compiler_options=options)["exit_code"] == 2


def test_a_build_gets_the_data_that_it_needs(api):
    source = '#define NAME "n.txt"\nint main(void) { return\n#include NAME\n; }'
    assert [api.run(source, C, additional_files=zipped({"n.txt": n}))["exit_code"] for n in "45"] == [4, 5]


def test_a_build_sees_the_data_that_it_looks_for(api):
    source = '#define NAME "n.txt"\n#if __has_include(NAME)\n#define N 4\n#else\n#define N 5\n#endif\n'
    source += "int main(void) { return N; }"
    endings = [api.run(source, C, additional_files=zipped({name: ""})) for name in ("n.txt", "m.txt")]
    assert [each["exit_code"] for each in endings] == [4, 5]


@pytest.mark.slow
def test_java_finds_data_on_its_class_path(api):
    require("javac")
    body = 'System.out.write(Main.class.getResourceAsStream("d.txt").readAllBytes());'
    source = "public class Main { public static void main(String[] a) throws Exception { " + body + " } }"
    assert api.run(source, 62, additional_files=zipped({"d.txt": "d\n"}))["stdout"] == "d\n"


def test_a_script_finds_modules_data_and_folders(api):
    files = zipped({"pkg/word.py": "WORD = 'w'", "data/d.txt": "d", "empty/": ""})
    source = "import os, pkg.word; print(pkg.word.WORD, open('data/d.txt').read(), os.listdir('empty'))"
    assert api.run(source, additional_files=files)["stdout"] == "w d []\n"


@pytest.mark.parametrize(
    ("number", "language", "program"),
    [
        (CPP, "cpp", "g++"),
        (PYTHON, "python3", "sh"),
        (51, "csharp", "dotnet"),
        (60, "go", "go"),
        (62, "java", "javac"),
        (63, "javascript", "node"),
        (67, "pascal", "fpc"),
        (73, "rust", "rustc"),
        (78, "kotlin", "kotlinc"),
    ],
)
@pytest.mark.slow
def test_each_language_works_within_the_default_limits(api, number, language, program):
    require(program)
    done = api.run(get_language(language).self_test, number, stdin="20 22\n", expected_output="42")
    assert done["status_id"] == 3, done


def test_one_source_is_compiled_once(tmp_path):
    """This compiler's log has a random word, so two builds would differ. The operator has added it."""
    config = """
        [perl]
        name = "Shell"
        extensions = [".pl"]
        compile = ["/bin/sh", "-c", 'od -An -N8 -tx8 /dev/urandom; sh -n "$0"', "{entry}", "{flags}"]
        run = ["/bin/sh", "{folder}/{entry}"]
    """
    write_tree(tmp_path, {"judgebox/languages.toml": config})
    env, unique = {"XDG_CONFIG_HOME": str(tmp_path)}, f" # {uuid.uuid4()}"
    good, bad = "read word <input.txt; echo $word" + unique, "if" + unique

    def results(api, source):
        tokens = [api.submit(source, 85, additional_files=zipped({"input.txt": str(n)})) for n in range(6)]
        return [api.finished(token) for token in tokens]

    with serving(tmp_path, "-j2", env=env) as api:
        first = results(api, good)
        refused = [api.finished(token) for token in [api.submit(bad, 85, stdin=str(n)) for n in range(6)]]
    with serving(tmp_path, env=env) as api:
        later = results(api, good)
    assert [each["stdout"] for each in first] == [f"{n}\n" for n in range(6)]
    assert len({each["compile_output"].strip() for each in first + later}) == 1
    assert [status for status, _ in {(each["status_id"], each["compile_output"]) for each in refused}] == [6]


def test_a_program_that_is_killed_from_outside_runs_again(api):
    token = api.submit(SLEEP, stdin="2", command_line_arguments="struck-once")
    until(lambda: api.programs("struck-once"))[0].kill()
    assert api.finished(token)["status_id"] == 3


def test_an_accident_that_stays_is_an_internal_error(api):
    token = api.submit(SLEEP, stdin="9", command_line_arguments="always-struck")
    for _ in range(3):
        program = until(lambda: api.programs("always-struck"))[0]
        program.kill()
        until(lambda: program not in api.programs("always-struck"))  # noqa: B023
    done = api.finished(token)
    assert done["status_id"] == 13 and "killed from outside" in done["message"]


def test_a_build_that_left_the_cache_is_made_again(api):
    source = f"print(__file__) # {uuid.uuid4()}"
    folder = os.path.dirname(api.run(source)["stdout"])
    assert folder.startswith(os.path.realpath(os.environ["XDG_CACHE_HOME"]) + "/judgebox/builds/")
    shutil.rmtree(folder)
    assert api.run(source)["status_id"] == 3
