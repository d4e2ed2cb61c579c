"""What `judge exec` prints: the program's streams as they come, and then how it ended."""

import codecs
import os
import re
import sys
from collections.abc import Iterator
from typing import TextIO

from judge.base.text import one_line, printable
from judge.grading.running import written_file
from judge.languages import Executable
from judge.model import Judgement, Problem
from judge.report.one_run import describe_setting
from judge.report.terminal import USUAL_COLOUR, in_own_colours, paint, time_and_memory
from judge.sandbox import RunResult

_UNFINISHED_COLOUR = re.compile(r"\x1b(\[[0-9;]{0,40})?\Z")
_PATH = re.compile(rb"\x1b\[[0-9;]*+m|[\w./-]++")  # A colour is matched only to be passed over.


class _Stream:
    """A file or a pipe gets the very bytes. A terminal gets text, with other controls spelled out."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._is_terminal = stream, stream.isatty()
        self._decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
        self._held, self._is_coloured, self._is_mid_line = "", False, False

    def write(self, data: bytes) -> None:
        self._is_mid_line = not data.endswith(b"\n")
        if not self._is_terminal:
            self._stream.buffer.write(data)
            self._stream.flush()
            return
        text = self._held + self._decoder.decode(data)
        unfinished = _UNFINISHED_COLOUR.search(text)
        self._held = unfinished[0] if unfinished else ""
        # A progress line needs its carriage return.
        shown = "\r".join(map(in_own_colours, text.removesuffix(self._held).split("\r")))
        self._is_coloured |= "\x1b" in shown
        self._stream.write(shown)
        self._stream.flush()

    def finish(self, *, is_shared_with_us: bool) -> None:
        """So that our own words start on a line of their own, in the usual colour."""
        rest = (
            printable(self._held + self._decoder.decode(b"", final=True)) + USUAL_COLOUR * self._is_coloured
        )
        self._stream.write(rest + "\n" * (self._is_mid_line and is_shared_with_us))
        self._stream.flush()
        self._held, self._is_coloured, self._is_mid_line = "", False, False


class LiveOutput:
    def __init__(self, executable: Executable) -> None:
        self._executable = executable
        self._stdout, self._stderr = _Stream(sys.stdout), _Stream(sys.stderr)
        self.is_one_stream = os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())

    def stdout(self, data: bytes) -> None:
        self._stdout.write(self._with_users_names(data) if self.is_one_stream else data)

    def stderr(self, data: bytes) -> None:
        self._stderr.write(self._with_users_names(data))

    def finish(self, problem: Problem, run: RunResult) -> None:
        """If the problem has an output file, that follows on stdout."""
        self._end_lines()
        name = problem.file_io.output if problem.file_io else None
        if name and (written := written_file(run, name)):
            print(f"{one_line(name)}:", file=sys.stderr, flush=True)
            for data in written.chunks():
                self._stdout.write(data)
            self._end_lines()

    def _end_lines(self) -> None:
        self._stdout.finish(is_shared_with_us=self.is_one_stream)
        self._stderr.finish(is_shared_with_us=True)

    def _with_users_names(self, data: bytes) -> bytes:
        """A traceback names the copy in the cache."""
        executable = self._executable
        entry = os.fsencode(executable.layout.entry)
        data = data.replace(os.fsencode(f"{executable.folder}/"), b"")
        if entry not in data:
            return data
        return _PATH.sub(
            lambda path: executable.in_users_words(path[0]).encode() if entry in path[0] else path[0], data
        )


def closing_lines(
    problem: Problem, run: RunResult, failure: Judgement | None, language: str, tier: str
) -> Iterator[str]:
    """The failure's details are left out: they quote what has just been shown."""
    if failure:
        yield f"{paint(failure.verdict, failure.verdict, sys.stderr)}: {failure.message}"
    time, memory = time_and_memory(run.cpu_ms, run.memory_kib)
    yield f"time {time}, memory {memory} ({describe_setting(problem, language, tier)})"
