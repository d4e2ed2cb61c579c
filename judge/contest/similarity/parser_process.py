"""Keeps tree-sitter out of our own process. On a few kilobytes of `a<a<a<`, it takes gigabytes."""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from judge.base.errors import InputError, JudgeError
from judge.contest.similarity import parser_worker

Result = TypeVar("Result")
_PAST_A_LIMIT = {signal.SIGPROF, signal.SIGABRT, signal.SIGSEGV, signal.SIGBUS}


class ParserProcess:
    """It starts on first use, and anew after a source has killed it."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def run(self, call: Callable[[], Result]) -> Result:
        """Raises InputError for a source that cannot be parsed within the limits."""
        process = self._process = self._process or _start()
        assert process.stdin and process.stdout
        with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
            process.stdin.write(pickle.dumps(call))
            process.stdin.flush()
            result: Result = pickle.load(process.stdout)
            return result
        self._process = None
        complaint = process.communicate()[1].decode(errors="replace").strip().rpartition("\n")[2]
        if -process.returncode in _PAST_A_LIMIT:
            limits = f"{parser_worker.MAX_CPU_SECONDS} s and {parser_worker.MAX_MEMORY_MIB} MiB"
            raise InputError(f"it cannot be parsed within {limits}")
        raise JudgeError(complaint or f"its parser ended with status {process.returncode}")

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", parser_worker.__name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
    )
