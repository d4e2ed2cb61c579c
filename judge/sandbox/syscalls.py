"""Which system calls a program may make. Every other call fails with ENOSYS.

The kernel compiles a filter each time that one is loaded, which for all these rules takes a third as long as
a tiny program does. So there are two filters, and a call must pass both:

- The launcher loads the long one into itself, once. Programs inherit it, and nothing can remove it.
- It has to let through what the launcher needs. The short one, loaded for each run, takes that back.
"""

import errno
import fcntl
import mmap
import os
import socket
import termios
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import pyseccomp
from pyseccomp import ALLOW, EQ, ERRNO, GE, KILL_PROCESS, LT, MASKED_EQ, NE, Arg

from judge.sandbox.protocol import Profile

_FOR_ALL = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile copy_file_range
    close close_range dup dup2 dup3 pipe pipe2 creat ftruncate fsync fdatasync fadvise64 umask
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir
    brk munmap mremap mprotect madvise mincore msync membarrier
    futex futex_waitv set_robust_list set_tid_address rseq arch_prctl exit exit_group execve restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack pause
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
    eventfd eventfd2 timerfd_create timerfd_settime timerfd_gettime
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times alarm getitimer setitimer
    timer_create timer_settime timer_gettime timer_delete
    getpid getppid gettid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups capget
    getrlimit setrlimit getrusage getpriority getrandom getcpu uname sysinfo wait4 waitid
    sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_min
    sched_get_priority_max mkdir mkdirat sendto recvfrom shutdown getsockname
"""
_FOR_TOOLS = "fork execveat symlink symlinkat link linkat flock setuid setgid"
_REMOVING = "unlink unlinkat rmdir"
_RENAMING = "rename renameat renameat2"
_CHANGING_MODES = "chmod fchmod fchmodat fchmodat2"
_CHANGING_TIMES = "utime utimes utimensat"
_SIGNALLING = "kill tgkill"
# By number, which is the same on every architecture: libseccomp knows the names only from 2.5.2.
_LANDLOCK = {"landlock_create_ruleset": 444, "landlock_add_rule": 445, "landlock_restrict_self": 446}
# These get an error that programs expect, and that reads well in a traceback.
_REFUSED = "socket connect memfd_create shmget ptrace setsid chown fchown fchownat mknod mknodat"

_CLONE_THREAD = 0x10000
_CLONE_NAMESPACES = 0x7E020000
_MAP_NORESERVE = 0x4000
_O_TMPFILE = 0o20000000
_PR_SET_NAME, _PR_GET_NAME = 15, 16
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_CAP_AMBIENT = 1, 22, 47
_PR_SVE_SET_VL, _PR_SVE_GET_VL = 50, 51  # On Arm, the JVM asks for the length of vectors.
_F_SETPIPE_SZ = 1031
_SOCKET_TYPE = 0xF
_PRETEND, _UNKNOWN, _FORBIDDEN = ERRNO(0), ERRNO(errno.ENOSYS), ERRNO(errno.EPERM)

Rule = tuple[int, str, tuple[Arg, ...]]


def write_launcher_filter(path: Path, profile: Profile, *, mounts: bool, machine_bytes: int) -> None:
    rules = (
        *_plain_rules(profile, mounts),
        *_process_rules(),
        *_descriptor_rules(profile),
        *_memory_rules(profile, machine_bytes),
        *((ALLOW, name, conditions) for _, name, conditions in _launcher_calls(profile, mounts)),
    )
    _write(path, rules, otherwise=_UNKNOWN)


def write_run_filter(path: Path, profile: Profile, *, mounts: bool, own_pid: int) -> None:
    """The launcher puts the program's pid in place of the constant `own_pid`."""
    rules = [rule for rule in _launcher_calls(profile, mounts) if rule[0] != ALLOW]
    if not (profile is Profile.TOOL and mounts):
        rules += [(_UNKNOWN, name, (Arg(0, NE, own_pid),)) for name in _SIGNALLING.split()]
    _write(path, rules, otherwise=ALLOW)


def _write(path: Path, rules: Iterable[Rule], *, otherwise: int) -> None:
    compiled = pyseccomp.SyscallFilter(otherwise)
    compiled.set_attr(pyseccomp.Attr.ACT_BADARCH, _UNKNOWN)
    with suppress(OSError):  # From libseccomp 2.5: a tree, which the kernel loads far faster than a list.
        compiled.set_attr(pyseccomp.Attr.CTL_OPTIMIZE, 2)
    for action, name, conditions in rules:
        number = _LANDLOCK.get(name) or pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name)
        if number >= 0:
            compiled.add_rule(action, number, *conditions)
    with path.open("wb") as stream:
        compiled.export_bpf(stream)


def _each(action: int, names: str) -> Iterator[Rule]:
    return ((action, name, ()) for name in names.split())


def _launcher_calls(profile: Profile, mounts: bool) -> Iterator[Rule]:
    """What the launcher needs beyond a submission's calls, each with what a program gets for it."""
    is_tool = profile is Profile.TOOL
    yield from _each(_UNKNOWN, " ".join(("sendmsg capset", *_LANDLOCK)))
    yield _UNKNOWN, "recvmsg", (Arg(2, EQ, socket.MSG_CMSG_CLOEXEC),)
    yield from _each(_UNKNOWN, "mount umount2" if mounts else "")
    for option in (_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_CAP_AMBIENT):
        yield _UNKNOWN, "prctl", (Arg(0, EQ, option),)
    yield _UNKNOWN, "fcntl", (Arg(1, EQ, _F_SETPIPE_SZ),)  # It holds memory.
    yield _FORBIDDEN, "setpgid", ()
    yield from _each(ALLOW if is_tool else _FORBIDDEN, "vfork setresuid setresgid")
    new_process = Arg(0, MASKED_EQ, _CLONE_NAMESPACES | _CLONE_THREAD, 0)
    yield ALLOW if is_tool else _FORBIDDEN, "clone", (new_process,)
    # Landlock does not guard metadata; only read-only mounts do.
    yield from _each(ALLOW if is_tool and mounts else _PRETEND, _CHANGING_MODES)
    # Without a size-capped mount, a file that has lost its name could no longer be counted.
    yield from _each(ALLOW if is_tool or mounts else _PRETEND, _REMOVING)
    yield from _each(ALLOW if is_tool or mounts else _FORBIDDEN, _RENAMING)


def _plain_rules(profile: Profile, mounts: bool) -> Iterator[Rule]:
    is_tool = profile is Profile.TOOL
    yield from _each(ALLOW, _FOR_ALL)
    yield from _each(_FORBIDDEN, _REFUSED)
    yield from _each(ERRNO(errno.EOPNOTSUPP), "fallocate")  # It can take space that no file size shows.
    yield from _each(ALLOW if is_tool else _FORBIDDEN, _FOR_TOOLS)
    yield from _each(_PRETEND, "sched_setscheduler sched_setaffinity")  # Mono and .NET insist on them.
    yield from _each(ALLOW if is_tool and mounts else _PRETEND, _CHANGING_TIMES)  # Like changing modes.


def _process_rules() -> Iterator[Rule]:
    # clone3 hides its flags from the filter. It gets ENOSYS, upon which the C library uses clone.
    yield ALLOW, "clone", (Arg(0, MASKED_EQ, _CLONE_NAMESPACES | _CLONE_THREAD, _CLONE_THREAD),)
    yield from _each(ALLOW, _SIGNALLING)  # Only the run's filter knows at whom.
    yield ALLOW, "prlimit64", (Arg(0, EQ, 0),)
    for option in (_PR_SET_NAME, _PR_GET_NAME, _PR_SVE_SET_VL, _PR_SVE_GET_VL):
        yield ALLOW, "prctl", (Arg(0, EQ, option),)


def _descriptor_rules(profile: Profile) -> Iterator[Rule]:
    # Before its third version, Landlock lets O_RDONLY | O_TRUNC empty any file that may be read.
    for name, flags in (("open", 1), ("openat", 2)):
        yield ALLOW, name, (Arg(flags, MASKED_EQ, _O_TMPFILE | os.O_TRUNC, 0),)
        for mode in (os.O_WRONLY, os.O_RDWR):
            yield ALLOW, name, (Arg(flags, MASKED_EQ, _O_TMPFILE | os.O_ACCMODE, mode),)
    # Left out: F_SETOWN and leases, which send signals.
    commands = [fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL]
    if profile is Profile.TOOL:
        commands += [fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW]
    for command in commands:
        yield ALLOW, "fcntl", (Arg(1, EQ, command),)
    for request in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONREAD):
        yield ALLOW, "ioctl", (Arg(1, EQ, request),)
    for request in (termios.TCGETS, termios.TIOCGWINSZ):
        yield ERRNO(errno.ENOTTY), "ioctl", (Arg(1, EQ, request),)
    # Stdout and stderr stay blocking, as files are. Else Node would queue what a full pipe did not take,
    # and lose it at `process.exit`.
    for name, request in (("fcntl", fcntl.F_SETFL), ("ioctl", termios.FIONBIO)):
        for descriptor in (1, 2):
            yield _PRETEND, name, (Arg(0, EQ, descriptor), Arg(1, EQ, request))
        for others in (Arg(0, EQ, 0), Arg(0, GE, 3)):
            yield ALLOW, name, (others, Arg(1, EQ, request))
    # For asyncio and Java's channels. A datagram socket could send anywhere; these reach only their twin.
    for kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):
        yield ALLOW, "socketpair", (Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, _SOCKET_TYPE, kind))
    # How the launcher's child, confined already, reads its request. To a program this is only `recvfrom`
    # again: without `sendmsg`, nothing but bytes can lie in its sockets.
    yield ALLOW, "recvmsg", (Arg(2, EQ, socket.MSG_PEEK | socket.MSG_CMSG_CLOEXEC),)


def _memory_rules(profile: Profile, machine_bytes: int) -> Iterator[Rule]:
    if profile is Profile.TOOL:
        yield ALLOW, "mmap", ()
        return
    # Shared anonymous pages can leave the resident set and yet stay in memory, so they are refused.
    fits, too_large = Arg(1, LT, machine_bytes), Arg(1, GE, machine_bytes)
    yield ALLOW, "mmap", (fits, Arg(3, MASKED_EQ, mmap.MAP_SHARED, 0))
    yield ALLOW, "mmap", (fits, Arg(3, MASKED_EQ, mmap.MAP_ANONYMOUS, 0))
    # Runtimes reserve vast ranges. But a request that the kernel would refuse makes malloc return NULL,
    # and the crash that follows would look like any other: SIGSYS tells us that it was memory.
    writable, unwritable = (Arg(2, MASKED_EQ, mmap.PROT_WRITE, bit) for bit in (mmap.PROT_WRITE, 0))
    kind = mmap.MAP_SHARED | _MAP_NORESERVE
    yield ALLOW, "mmap", (too_large, unwritable, Arg(3, MASKED_EQ, mmap.MAP_SHARED, 0))
    yield ALLOW, "mmap", (too_large, writable, Arg(3, MASKED_EQ, kind, _MAP_NORESERVE))
    yield KILL_PROCESS, "mmap", (too_large, writable, Arg(3, MASKED_EQ, kind, 0))
