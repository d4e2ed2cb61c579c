"""Programs inherit the launcher's seccomp filter, and none of what it allows the launcher alone."""

import errno
import json

import pytest

from tests.judge.sandbox.places import c_program

pytestmark = pytest.mark.slow

DRIVER = """
import json, sys
from judge.languages import build, load_program
from judge.model import Limits
from judge.sandbox import Profile, open_sandbox

with open_sandbox() as sandbox:
    command = build(load_program(sys.argv[1]), sandbox).command(Limits(30), profile=Profile(sys.argv[2]))
    print(json.dumps([sandbox.run(command).stdout.read().decode().split() for _ in range(3)]))
"""
# The arguments are void, so that a call that got through would do nothing, and end in another way.
FOR_NO_PROGRAM = {
    "SYS_recvmsg, -1, 0, 0": errno.ENOSYS,
    "SYS_recvmsg, -1, 0, (long)MSG_CMSG_CLOEXEC": errno.ENOSYS,
    "SYS_sendmsg, -1, 0, 0": errno.ENOSYS,
    "SYS_capset, 0, 0": errno.ENOSYS,
    "SYS_mount, 0, 0, 0, 0, 0": errno.ENOSYS,
    "SYS_umount2, 0, 0": errno.ENOSYS,
    "444, 0, 0, 0": errno.ENOSYS,
    "445, -1, 0, 0, 0": errno.ENOSYS,
    "446, -1, 0": errno.ENOSYS,
    "SYS_setpgid, 0, -1": errno.EPERM,
    **{
        f"{call}, {high} | {option}, -1L, 0, 0, 0": errno.ENOSYS
        for call, option in (
            ("SYS_prctl", "PR_SET_PDEATHSIG"),
            ("SYS_prctl", "PR_SET_SECCOMP"),
            ("SYS_prctl", "PR_CAP_AMBIENT"),
            ("SYS_fcntl, -1", "F_SETPIPE_SZ"),
        )
        for high in ("0L", "1L << 32")  # The kernel ignores the upper half, and a filter must not.
    },
}
FOR_NO_SUBMISSION = {
    "SYS_setresuid, -1, -1, -1": errno.EPERM,
    "SYS_setresgid, -1, -1, -1": errno.EPERM,
    "SYS_clone, (long)CLONE_SIGHAND, 0, 0, 0, 0": errno.EPERM,
    "SYS_kill, (long)getppid(), 0": errno.ENOSYS,
    "SYS_kill, 1L << 32 | getppid(), 0": errno.ENOSYS,
    "SYS_kill, 0L, 0": errno.ENOSYS,
    "SYS_kill, (long)getpid(), 0": 0,
    "SYS_tgkill, (long)getppid(), getppid(), 0": errno.ENOSYS,
    "SYS_tgkill, (long)getpid(), getpid(), 0": 0,
    "SYS_fchmod, -1, 0": 0,
    "SYS_fchmodat, -1, 0, 0": 0,
}


def outputs(place, profile, body):
    """The words of three runs from one launcher."""
    source = c_program(body, "#include <sys/prctl.h>\n#include <sys/syscall.h>")
    output, messages = place.python("-c", DRIVER, place.folder({"a.c": source}) / "a.c", profile)
    assert output, messages
    return json.loads(output)


@pytest.mark.parametrize("profile", ["submission", "tool"])
def test_the_launchers_own_calls_are_taken_back(isolated, profile):
    calls = FOR_NO_PROGRAM | (FOR_NO_SUBMISSION if profile == "submission" else {})
    body = "".join(f'printf("%d ", syscall({call}) < 0 ? errno : 0);\n' for call in calls)
    for errors in outputs(isolated, profile, body):
        assert dict(zip(calls, map(int, errors), strict=True)) == calls


def test_a_submission_cannot_vfork(isolated):
    body = 'pid_t child = vfork(); if (child == 0) _exit(0); printf("%d", child < 0 ? errno : 0);'
    assert outputs(isolated, "submission", body) == [[str(errno.EPERM)]] * 3


def test_a_program_inherits_only_its_streams(isolated):
    """Above all not the socket on which its process read the request."""
    body = """struct stat file;
        for (int n = 0; n < 2000; n++)
            if (fstat(n, &file) == 0) printf("%d%s ", n, S_ISSOCK(file.st_mode) ? "s" : "");"""
    assert outputs(isolated, "submission", body) == [["0", "1", "2"]] * 3


def test_filters_do_not_pile_up(isolated):
    body = """char line[999]; FILE *status = fopen("/proc/self/status", "r");
        while (fgets(line, sizeof line, status)) if (strstr(line, "Seccomp_filters:")) puts(line + 16);"""
    with open("/proc/self/status") as status:
        ours = next(int(line.split()[1]) for line in status if line.startswith("Seccomp_filters:"))
    assert outputs(isolated, "submission", body) == [[str(ours + 2)]] * 3


@pytest.mark.parametrize("trace", ['creat("note", 0600)', 'chmod(".", 0700)'])
def test_a_tool_finds_no_trace_of_its_last_run(isolated, trace):
    body = f"""struct stat folder; stat(".", &folder);
        printf("%o %d", folder.st_mode & 07777, access("note", F_OK)); {trace};"""
    assert outputs(isolated, "tool", body) == [["777", "-1"]] * 3
