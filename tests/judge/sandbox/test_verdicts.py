"""Real programs get the right verdict, as each user and in each tier."""

# ruff: noqa: E501 - the table reads best with one program to a line

import json

import pytest

from tests.judge.sandbox.places import c_program
from tests.support import require

pytestmark = pytest.mark.slow

OK = 'puts("ok");'
SPIN = "for (volatile long i = 0; i < 200000000000L; i++);"
FILL = "volatile char *p = malloc({0} << 20); for (long i = 0; i < {0} << 20; i += 4096) p[i] = 1;"
DEEP = "int deep(int n) { volatile char pad[1000]; pad[0] = n; return n ? deep(n - 1) + pad[0] : 0; }"
THREAD = "void *work(void *unused) { %s return 0; }"
START = "pthread_t thread; if (pthread_create(&thread, 0, work, 0)) return 1;"
# One source for several tests, since compiling takes longer than they do. The first line of input chooses.
JAVA = """public class Solver {
    static int deep(int n) { return n == 0 ? 0 : deep(n - 1) + 1; }
    public static void main(String[] args) throws Exception {
        String line = new java.io.BufferedReader(new java.io.InputStreamReader(System.in)).readLine();
        if (line.equals("garbage")) {
            int[][] live = new int[40][];
            for (int i = 0; i < 600; i++) live[i % 40] = new int[1 << 18];
            if (deep(1000000) > live.length) System.out.println("ok");
        } else if (Character.isDigit(line.charAt(0))) {
            if (new byte[Integer.parseInt(line) << 20].length > 0) System.out.println("ok");
        } else if (line.equals("channel")) {
            var file = java.nio.file.Files.writeString(java.nio.file.Files.createTempFile("a", "b"), "ok");
            System.out.println(java.nio.file.Files.readAllLines(file).get(0));
        } else System.out.println("Tiếng Việt 中文");
    }
}"""
VECTOR = '#include <cstdio>\n#include <vector>\nint main(int n, char**) { long mib; scanf("%ld", &mib); std::vector<char> v(mib << 20, n); return v[n << 20]; }'

# name: (file, source, input, memory limit)
# Filling memory is slow, so those that fill it have a limit below the default.
OVER_THE_MEMORY_LIMIT = {
    "vector of 150 MB": ("a.cpp", VECTOR, 150, 128),
    "list of 150 MB": ("a.py", "a = [0] * (75 << 18)\nprint('ok')", 1, 128),
    "Java array of 600 MB": ("a.java", JAVA, 600, None),
    "100 GB at once in C++": ("a.cpp", VECTOR, 100 << 10, None),
    "100 GB at once in Python": ("a.py", "a = [0] * (100 << 27)", 1, None),
    "memory after the first thread has left": ("a.c", c_program(START + "pthread_exit(0);", THREAD % (FILL.format(150) + "sleep(100);")), 1, 128),
    "endless recursion": ("a.c", c_program("return deep(-1);", DEEP), 1, 128),
}  # fmt: skip

# name: (file, source, verdict, part of the message)
PROGRAMS = {
    "static array of 16 TB": ("a.c", c_program("big[argc] = 1; return big[argc + 1];", "char big[1L << 44];"), "MLE", "512 MiB"),
    "Python raises its own limits": ("a.py", "import resource\nresource.setrlimit(resource.RLIMIT_STACK, (1 << 28, -1))\nprint('ok' * bool(str(10**5000)))", "AC", ""),
    "1 GB static array, 1 MB touched": ("a.c", c_program("memset(big, argc, 1 << 20); if (big[argc])" + OK, "char big[1 << 30];"), "AC", ""),
    "recursion 200 MB deep": ("a.c", c_program("deep(200000);" + OK, DEEP), "AC", ""),
    "two threads": ("a.c", c_program(START + "pthread_join(thread, 0);", THREAD % OK), "AC", ""),
    "prints for ever": ("a.c", c_program('for (long i = 0; i < 1e9; i++) puts("again");'), "OLE", "16 MiB"),
    "a compiler message that is not UTF-8": ("a.c", b"#error \xff \xfe\n", "CE", ""),
    "writes to /dev/stdout": ("a.py", "open('/dev/stdout', 'w').write('ok')\nexit()", "AC", ""),
    "opens /dev/stdout twice": ("a.py", "for letter in 'ok': open('/dev/stdout', 'w').write(letter)", "AC", ""),
    "uses a temporary folder": ("a.py", "import tempfile\nwith tempfile.TemporaryDirectory() as d:\n open(d + '/f', 'w').write('ok'); print(open(d + '/f').read())", "AC", ""),
    "tmpfile": ("a.c", c_program('FILE *f = tmpfile(); char s[9]; fputs("ok", f); rewind(f); puts(fgets(s, 9, f));'), "AC", ""),
    "asyncio": ("a.py", "import asyncio\nprint(asyncio.run(asyncio.to_thread(str, 'ok')))", "AC", ""),
    "uses a temporary file": ("a.py", "import tempfile\nwith tempfile.TemporaryFile('w+') as f:\n f.write('ok'); f.seek(0); print(f.read())", "AC", ""),
}  # fmt: skip

# name: (body of `main`, verdict, part of the message)
BODIES = {
    "fills a file": ('FILE *f = fopen("x", "w"); for (int i = 0; i < 1e7; i++) fputs("again", f);' + OK, "OLE", "files"),
    "20 MB on stderr": ('static char text[1 << 16]; for (int i = 0; i < 320; i++) write(2, text, sizeof text);' + OK, "AC", ""),
    "exit status 1": (OK + "return 1;", "RE", "exit status 1"),
    "abort": (OK + "fflush(0); abort();", "RE", "SIGABRT"),
    "division by zero": (OK + "volatile int zero = 0; if (!zero) raise(argc / zero + SIGFPE);", "RE", "SIGFPE"),
    "default signal dispositions": ("raise(SIGPIPE);" + OK, "RE", "SIGPIPE"),
    "a byte that is not UTF-8": ('puts("o\\xff");', "WA", ""),
}  # fmt: skip


@pytest.mark.parametrize("name", PROGRAMS)
def test_verdict(place, name):
    file, source, verdict, cause = PROGRAMS[name]
    report = place.run(file, source)
    assert report["verdict"] == verdict, report
    assert cause in "".join(case["message"] for case in report["cases"])


def test_verdicts_of_small_c_programs(place):
    for case in place.run_each({name: body for name, (body, _, _) in BODIES.items()}):
        _, verdict, cause = BODIES[case["name"]]
        assert case["verdict"] == verdict and cause in case["message"], case


@pytest.mark.parametrize("name", OVER_THE_MEMORY_LIMIT)
def test_over_the_memory_limit(place, name):
    file, source, number, mib = OVER_THE_MEMORY_LIMIT[name]
    require(*{"a.java": ["javac"], "a.cpp": ["g++"]}.get(file, []))
    report = place.run(file, source, *(("--memory-limit", str(mib)) if mib else ()), stdin=f"{number}\n")
    assert report["verdict"] == "MLE", report
    assert f"{mib or 512} MiB" in report["cases"][0]["message"]


def test_a_java_array_may_fill_most_of_the_memory(place):
    require("javac")
    report = place.run("a.java", JAVA, stdin="400\n")
    assert report["verdict"] == "AC", report


def test_java_may_use_file_channels(isolated):
    require("javac")
    assert isolated.run("a.java", JAVA, stdin="channel\n")["verdict"] == "AC"


@pytest.mark.parametrize("write", ["console.log(text)", "require('fs').writeSync(1, text)"])
def test_node_loses_no_output_at_exit(place, write):
    require("node")
    source = (
        f"const text = 'ok'.repeat(1 << 21); console.error(text); console.log('a'); {write}; process.exit(0)"
    )
    assert place.run("a.js", source, answer=f"a\n{'ok' * (1 << 21)}\n", tests=2)["score"] == 100


# (source, part of the message)
REFUSED = (
    ("import multiprocessing.pool as m; m.ThreadPool(2)", "the sandbox refuses multiprocessing"),
    ("import subprocess; subprocess.run('true')", "the sandbox refuses starting a process"),
    ("import socket; socket.socket()", "the sandbox refuses the network"),
    ("open('/tmp/scratch', 'w')", "the sandbox refuses writing outside the working folder"),
    ("held = [open('/dev/null') for _ in range(300)]", "the sandbox refuses more than 256 open files"),
    ("[open(str(n), 'w').close() for n in range(5000)]", "4096 files"),
)


@pytest.mark.parametrize(("source", "cause"), REFUSED)
def test_what_is_refused_is_named(isolated, source, cause):
    (case,) = isolated.run("a.py", source)["cases"]
    assert cause in case["message"], case


def test_a_refused_malloc_is_mle_and_not_the_crash_that_follows(isolated):
    report = isolated.run("a.c", c_program("volatile char *p = malloc(1L << 44); *p = 1;" + OK))
    assert report["verdict"] == "MLE"


def test_garbage_does_not_push_java_over_the_limit(isolated):
    require("javac")
    assert isolated.run("a.java", JAVA, "--memory-limit", "256", stdin="garbage\n")["verdict"] == "AC"


def test_threads_start_under_a_limit_above_the_machines_memory(isolated):
    assert isolated.run("a.c", PROGRAMS["two threads"][1], "--memory-limit", "9000000")["verdict"] == "AC"


def test_page_tables_count_as_memory(isolated):
    # Reading untouched memory maps the shared zero page, which is not resident, through new page tables.
    body = """volatile char *p = mmap(0, 1L << 36, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        madvise((void *)p, 1L << 36, MADV_NOHUGEPAGE);
        for (long i = 0; i < 1L << 36; i += 2 << 20) p[i];
        usleep(300000);"""
    assert isolated.run("a.c", c_program(body + OK), "--memory-limit", "64")["verdict"] == "MLE"


@pytest.mark.parametrize(("tier", "verdict"), [("namespaces", "MLE"), ("landlock", "JE")])
def test_sockets_beyond_the_open_files_count_as_memory(open_place, tier, verdict):
    # Each thread takes a table of descriptors of its own.
    work = (
        THREAD
        % "int ends[2]; syscall(436, 3, ~0, 2); while (!socketpair(AF_UNIX, SOCK_STREAM, 0, ends)); pause();"
    )
    source = c_program(f"usleep(200000); for (int i = 0; i < 4; i++) {{ {START} }} sleep(1);" + OK, work)
    assert open_place("ordinary", tier).run("a.c", source, "--memory-limit", "64")["verdict"] == verdict


def test_a_spinning_program_is_tle(place):
    (case,) = place.run("a.c", c_program(SPIN), "--time-limit", "0.3")["cases"]
    assert case["verdict"] == "TLE"
    assert case["cpu_ms"] > 300


def test_sleeping_is_tle_at_the_wall_limit(place):
    (case,) = place.run("a.c", c_program("sleep(100);"), "--time-limit", "0.1")["cases"]
    assert case["verdict"] == "TLE"
    assert "idle" in case["message"]
    assert case["wall_ms"] >= 1200


@pytest.mark.parametrize(
    "body",
    [
        OK,
        "lseek(0, -3, SEEK_END); char tail[3] = {0}; read(0, tail, 2); puts(tail);",
        'char *all = mmap(0, 300003, PROT_READ, MAP_SHARED, 0, 0); printf("%.2s", all + 300000);',
        'FILE *f = fopen("/dev/stdin", "r"); char word[9]; fscanf(f, "%8s", word); puts(word);',
    ],
    ids=["never read", "sought", "mapped", "opened by name"],
)
def test_stdin_is_a_seekable_file(place, body):
    assert place.run("a.c", c_program(body), stdin="\n" * 300000 + "ok\n")["verdict"] == "AC"


@pytest.mark.parametrize(
    ("file", "source"),
    [("a.py", "print(input(), '中文')"), ("a.java", JAVA)],
    ids=["python", "java"],
)
def test_the_sandbox_is_utf8_under_any_locale(place, file, source):
    require(*["javac"] * file.endswith("java"))
    bare = {"LANG": "C", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    report = place.run(file, source, stdin="Tiếng Việt\n", answer="Tiếng Việt 中文\n", env=bare)
    assert report["verdict"] == "AC", report


def test_nan_is_wrong_under_a_tolerance(place):
    report = place.run(
        "a.c", c_program('puts("nan");'), "--checker", "tokens float_tolerance 1e9", answer="1.5\n"
    )
    assert report["verdict"] == "WA"


@pytest.mark.parametrize(
    "body",
    [
        "abort();",
        "sleep(100);",
        "static char noise[1 << 16]; memset(noise, 'n', sizeof noise);"
        "for (int i = 0; i < 30000; i++) fwrite(noise, 1, sizeof noise, stderr); return 42;",
    ],
    ids=["crashes", "hangs", "floods stderr"],
)
def test_a_broken_checker_is_je(place, body):
    checker = {"output_validator/check.c": c_program(body)}
    package = place.package("time_limit: 20, validation_time: 1", checker)
    report = place.judge(package, place.folder({"a.c": c_program(OK)}) / "a.c")
    assert report["verdict"] == "JE", report


MEASURE = """
import json, sys, judge
ballast = b"x" * (int(sys.argv[3]) << 20)
with judge.open_sandbox(no_sandbox=sys.argv[4] == "none") as sandbox:
    problem = judge.open_problem(sys.argv[1], sandbox, judge.Overrides(time_limit=20))
    (case,) = judge.grade(problem, judge.load_program(sys.argv[2]), sandbox).cases
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
print(json.dumps([case.verdict, case.memory_kib, int(peak)]))
"""


def measure(place, source, ballast_mib):
    problem, solution = place.folder({"1.in": "1\n", "1.ans": "ok\n"}), place.folder({"a.c": source}) / "a.c"
    output, messages = place.start(
        "-c", MEASURE, problem, solution, str(ballast_mib), place.tier
    ).communicate()
    assert output, messages
    return json.loads(output)


def test_the_judges_own_memory_is_not_charged(place):
    verdict, memory_kib, judge_kib = measure(place, c_program(OK), 150)
    assert verdict == "AC"
    assert judge_kib > 150 << 10
    assert memory_kib < 3 << 10


def test_endless_output_leaves_the_judge_small(place):
    verdict, _, judge_kib = measure(place, PROGRAMS["prints for ever"][1], 0)
    assert verdict == "OLE"
    assert judge_kib < 50 << 10
