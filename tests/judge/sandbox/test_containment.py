"""Each program tries one way out. It must fail in the sandbox, and succeed without it."""

import signal
import socket
import time
from contextlib import suppress

import psutil
import pytest

from judge import open_problem
from tests.judge.sandbox.places import c_program
from tests.support import ROOT, write_tree

pytestmark = pytest.mark.slow


def attempt_body(condition, setup=""):
    return f'{setup}\nputs(({condition}) ? "escaped" : "ok");'


def attempt(condition, setup=""):
    """A program that is accepted only if `condition` is false."""
    return c_program(attempt_body(condition, setup))


def assert_contained(isolated, unsandboxed, source, name="a.c", **options):
    assert isolated.run(name, source, **options)["verdict"] == "AC"
    free = unsandboxed.run(name, source, **options)
    assert free["verdict"] == "WA", free
    assert "escaped" in str(free["cases"])


ATTEMPTS = {
    "fork": attempt_body("fork() >= 0 && (wait(0), 1)"),
    "vfork through system": attempt_body('system("exit 0") == 0'),
    "memfd": attempt_body('memfd_create("hoard", 0) >= 0'),
    "SysV segment": attempt_body("shmctl(shmget(IPC_PRIVATE, 1 << 20, 0600), IPC_RMID, 0) == 0"),
    "shared pages": attempt_body(
        "mmap(0, 1 << 20, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED"
    ),
    "shared zero device": attempt_body(
        'mmap(0, 4096, PROT_WRITE, MAP_SHARED, open("/dev/zero", O_RDWR), 0) != MAP_FAILED'
    ),
    "file in /dev/shm": attempt_body('open("/dev/shm", O_TMPFILE | O_RDWR, 0600) >= 0'),
    "large pipe": attempt_body("fcntl(ends[0], F_SETPIPE_SZ, 1 << 20) >= 0", "int ends[2]; pipe(ends);"),
    "signal the parent": attempt_body("kill(getppid(), SIGCONT) == 0"),
    "limit the parent": attempt_body("prlimit(getppid(), RLIMIT_CORE, &(struct rlimit){0, 0}, 0) == 0"),
    "signal through a descriptor": attempt_body("fcntl(0, F_SETOWN, getppid()) == 0"),
    "the parent's environment": attempt_body(
        "open(path, O_RDONLY) >= 0", 'char path[40]; sprintf(path, "/proc/%d/environ", getppid());'
    ),
    "chmod and write stdin": attempt_body(
        'write(open("/dev/stdin", O_WRONLY), "x", 1) == 1', "fchmod(0, 0666);"
    ),
    "a bundled answer": attempt_body(f'open("{ROOT}/problems/csp202406c/data/sample/1.ans", O_RDONLY) >= 0'),
}


def test_attempts(isolated, unsandboxed):
    """Each is made twice, since a launcher's later runs must be as confined as its first."""
    for case in isolated.run_each(ATTEMPTS, times=2):
        assert case["verdict"] == "AC", case
    for case in unsandboxed.run_each(ATTEMPTS, times=2):
        assert case["verdict"] == "WA" and "escaped" in str(case), case


@pytest.mark.parametrize(
    "source",
    [
        c_program('char word[9] = ""; FILE *f = fopen("ANSWER", "r"); if (f) fgets(word, 9, f); puts(word);'),
        c_program('printf("%d",\n#include "ANSWER"\n);'),
        c_program(
            "puts(secret);",
            'asm(".data; secret: .incbin \\"ANSWER\\"; .byte 0; .text"); extern char secret[];',
        ),
    ],
    ids=["open", "include", "incbin"],
)
def test_the_answer_is_out_of_reach(isolated, unsandboxed, source):
    problem = isolated.folder({"1.in": "1\n", "1.ans": "31337\n"})
    solution = isolated.folder({"a.c": source.replace("ANSWER", str(problem / "1.ans"))}) / "a.c"
    assert unsandboxed.judge(problem, solution)["verdict"] == "AC"
    report = isolated.judge(problem, solution)
    assert report["verdict"] in ("WA", "CE")
    assert "31337" not in report["compile_log"]


def test_the_reference_solvers_cannot_be_imported(isolated, unsandboxed):
    source = (
        f"import sys\nsys.path.append({str(ROOT)!r})\n"
        "try:\n import reference.csp202406c\n print('escaped')\nexcept (ImportError, OSError):\n print('ok')"
    )
    assert_contained(isolated, unsandboxed, source, "a.py")


def test_installed_packages_are_hidden_within_a_visible_interpreter(isolated, unsandboxed):
    prefix = isolated.folder(
        {"lib/python3.11/site-packages/reference/solver.py": "1", "lib/python3.11/os.py": "1"}
    )
    config = isolated.folder({"judgebox/languages.toml": f'[c]\npaths = ["{prefix}"]\n'})
    library = f"{prefix}/lib/python3.11"
    source = attempt(
        f'open("{library}/site-packages/reference/solver.py", O_RDONLY) >= 0',
        f'if (open("{library}/os.py", O_RDONLY) < 0) return 1;',
    )
    assert_contained(isolated, unsandboxed, source, env={"XDG_CONFIG_HOME": str(config)})


def test_tests_are_hidden_within_a_visible_folder(isolated, unsandboxed):
    prefix = isolated.folder({"tests/1.in": "1\n", "tests/1.ans": "ok\n"})
    env = {
        "XDG_CONFIG_HOME": str(isolated.folder({"judgebox/languages.toml": f'[c]\npaths = ["{prefix}"]\n'}))
    }
    solution = isolated.folder({"a.c": attempt(f'open("{prefix}/tests/1.ans", O_RDONLY) >= 0')}) / "a.c"
    assert isolated.judge(prefix / "tests", solution, env=env)["verdict"] == "AC"
    assert unsandboxed.judge(prefix / "tests", solution, env=env)["verdict"] == "WA"


def test_the_users_files_cannot_be_changed(isolated, unsandboxed):
    victim = isolated.folder({"notes": "precious"}) / "notes"
    env = {
        "XDG_CONFIG_HOME": str(isolated.folder({"judgebox/languages.toml": f'[c]\npaths = ["{victim}"]\n'}))
    }
    source = c_program(
        f'char *f = "{victim}"; chmod(f, 0777); truncate(f, 0); open(f, O_RDONLY | O_TRUNC); creat(f, 0600);'
        'rename(f, "loot"); unlink(f);'
    )
    before = victim.stat()
    isolated.run("a.c", source, env=env)
    assert (victim.read_text(), victim.stat().st_mode) == ("precious", before.st_mode)
    unsandboxed.run("a.c", source, env=env)
    assert not victim.exists()


def test_the_judges_environment_is_not_passed_on(isolated):
    source = attempt('getenv("JUDGE_BROKER")')
    assert isolated.run("a.c", source, env={"JUDGE_BROKER": "secret"})["verdict"] == "AC"


def test_another_process_cannot_be_read_or_killed(isolated, unsandboxed):
    victim = isolated.start("-c", "import time; print(flush=True); time.sleep(300)")
    try:
        victim.stdout.readline()
        reading = attempt(f'open("/proc/{victim.pid}/cmdline", O_RDONLY) >= 0')
        assert_contained(isolated, unsandboxed, reading)
        killing = c_program(f"kill({victim.pid}, SIGKILL);")
        isolated.run("a.c", killing)
        assert victim.poll() is None
        unsandboxed.run("a.c", killing)
        assert victim.wait(60) == -signal.SIGKILL
    finally:
        victim.kill()
        victim.communicate()


def test_a_loopback_listener_is_out_of_reach(isolated, unsandboxed):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        address = f"struct sockaddr_in to = {{AF_INET, htons({port}), {{htonl(INADDR_LOOPBACK)}}}};"
        source = attempt("connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to) == 0", address)
        assert_contained(isolated, unsandboxed, source)


def test_nameless_files_are_counted_or_refused(isolated, unsandboxed):
    source = attempt(
        "held > 40 << 20",
        """static char block[8 << 20]; long held = 0; char name[] = "a";
        for (; name[0] < 'i'; name[0]++) {
            int file = creat(name, 0600); unlink(name);
            held += write(file, block, sizeof block); usleep(100000);
        }""",
    )
    assert isolated.run("a.c", source)["verdict"] in ("AC", "OLE")
    assert "escaped" in str(unsandboxed.run("a.c", source))


def test_nothing_is_left_for_the_next_test(isolated, unsandboxed):
    shared = isolated.folder({})
    source = attempt(
        "found",
        f'char *names[] = {{"note", "{shared}/note"}}; int found = 0;'
        "for (int i = 0; i < 2; i++) { found |= access(names[i], F_OK) == 0; creat(names[i], 0666); }",
    )
    assert isolated.run("a.c", source, "-j", "1", tests=3)["verdict"] == "AC"
    assert unsandboxed.run("a.c", source, "-j", "1", tests=3)["verdict"] == "WA"


@pytest.mark.parametrize("call", ['symlink("ANSWER", "t.out")', 'mkfifo("t.out", 0666)'])
def test_a_link_or_fifo_in_place_of_the_output_is_no_output(place, call):
    problem = place.folder({"1.in": "1\n", "1.ans": "ok\n"})
    source = c_program(f"return {call} == 0 ? 0 : 7;".replace("ANSWER", str(problem / "1.ans")))
    report = place.judge(problem, place.folder({"a.c": source}) / "a.c", "--file-io", "t")
    assert report["verdict"] == ("WA" if place.tier == "none" else "RE")


def test_an_endless_device_does_not_compile(isolated):
    # The compiler reads until its memory is full, which takes many seconds under the default limit.
    package = isolated.package("time_limit: 20, compilation_memory: 64")
    report = isolated.judge(package, isolated.folder({"a.c": '#include "/dev/urandom"\n'}) / "a.c")
    assert report["verdict"] == "CE"
    assert "64 MiB of memory" in report["compile_log"]


def test_a_compilers_memory_is_limited_by_default(tmp_path, sandbox):
    problem = open_problem(write_tree(tmp_path, {"1.in": "", "1.ans": ""}), sandbox)
    assert problem.compile_limits.memory_mib == 2048


def descendants_of(process):
    with suppress(psutil.Error):
        return psutil.Process(process.pid).children(recursive=True)
    return []


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill -9"])
def test_nothing_outlives_the_judge(isolated, how):
    problem = isolated.folder({f"{n}.{kind}": "1\n" for n in range(4) for kind in ("in", "ans")})
    source = c_program('creat("litter", 0600); pthread_setname_np(pthread_self(), "sleeper"); sleep(200);')
    mounts = psutil.disk_partitions(all=True)
    judge = isolated.start_judge(
        problem, isolated.folder({"a.c": source}) / "a.c", "--time-limit", "100", "-j", "2"
    )
    deadline, family, names = time.monotonic() + 180, [], []
    while names.count("sleeper") < 2:
        assert time.monotonic() < deadline and judge.poll() is None
        time.sleep(0.05)
        with suppress(psutil.Error):
            family = descendants_of(judge)
            names = [process.name() for process in family]
    judge.send_signal(how)
    output, messages = judge.communicate(timeout=60)
    assert (judge.returncode, output) == (130 if how == signal.SIGINT else -how, "")
    assert "Traceback" not in messages
    while not all(map(is_gone, family)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert psutil.disk_partitions(all=True) == mounts
    assert not list((isolated.home / "cache/judgebox/work").iterdir())
