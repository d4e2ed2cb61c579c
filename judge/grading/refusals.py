"""Telling a contestant that the sandbox refused something, where a program's own error would puzzle them."""

import re

from judge.model import Program
from judge.sandbox import RunResult

_DENIED = re.compile(
    rb"(?i)not permitted|permission denied|function not implemented|read-only file system"
    rb"|\bE(PERM|ACCES|NOSYS|ROFS)\b|AccessDeniedException|No such file or directory: '/tmp|synchronize\.py"
)
# What the source or the error names, and the rule.
_RULES = (
    (rb"multiprocessing|ProcessPool|\bsem_open\b", "multiprocessing; use threading or a ThreadPoolExecutor"),
    (rb"\b(v?fork|popen|Popen|execSync|spawnSync)\s*\(|\bsubprocess\b|ProcessBuilder", "starting a process"),
    (rb"\b[sS]ocket\s*\(", "the network"),
    (rb"\bshm(get|_open)\b|memfd_create|mmap\(-1|MAP_SHARED\s*\|\s*MAP_ANON", "shared memory"),
    (rb"""["']/tmp\b""", "writing outside the working folder; use $TMPDIR"),
)
_TOO_MANY_OPEN = re.compile(rb"Too many open files|\bEMFILE\b")


def refusal(program: Program, run: RunResult) -> str:
    """For a failed run in an isolating tier; empty if nothing shows. It quotes neither data nor output."""
    if _TOO_MANY_OPEN.search(run.stderr):
        return "the sandbox refuses more than 256 open files"
    was_denied = _DENIED.search(run.stderr)
    # A C program that is refused something seldom says so.
    if was_denied or not (run.ok or run.stderr):
        for text in (run.stderr, *program.files.values()):
            if rule := next((rule for pattern, rule in _RULES if re.search(pattern, text)), None):
                return f"the sandbox refuses {rule}"
    return "the sandbox refused a system call, or a file outside the working folder" if was_denied else ""
