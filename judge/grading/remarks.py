"""The part that the machine or the sandbox may have had in a failure, which no program's own error tells."""

import re
from dataclasses import replace

from judge.grading.signals import notices_of_own_signal
from judge.model import Judgement, Limits, Program, Verdict
from judge.sandbox import RunResult
from judge.sandbox.ulimits import caps_below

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


def with_remarks(
    judgement: Judgement, run: RunResult, limits: Limits, program: Program, tier: str, doubt: str
) -> Judgement:
    """`doubt` is what was wrong with the machine, if that keeps a TLE from being final."""
    remark, notices = "", notices_of_own_signal(run)
    if doubt:
        remark = f"the machine was {doubt}, so this is not final"
        notices += [f"a TLE is not final, as the machine was {doubt}: run the same command when it is quiet"]
    if judgement.verdict in (Verdict.WA, Verdict.RE) and tier != "none":
        remark = _refusal(program, run)
    if judgement.verdict is Verdict.RE:
        notices += (f"{sentence}, which can crash a program" for _, sentence in caps_below(limits))
    message = "; ".join(filter(None, (judgement.message, remark)))
    return replace(judgement, message=message, notices=(*judgement.notices, *notices))


def _refusal(program: Program, run: RunResult) -> str:
    """What the sandbox seems to have refused; empty if nothing shows. It quotes neither data nor output."""
    if _TOO_MANY_OPEN.search(run.stderr):
        return "the sandbox refuses more than 256 open files"
    was_denied = _DENIED.search(run.stderr)
    # A C program that is refused something seldom says so.
    if was_denied or not (run.ok or run.stderr):
        for text in (run.stderr, *program.files.values()):
            if rule := next((rule for pattern, rule in _RULES if re.search(pattern, text)), None):
                return f"the sandbox refuses {rule}"
    return "the sandbox refused a system call, or a file outside the working folder" if was_denied else ""
