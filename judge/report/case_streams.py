"""The input, output, answer and stderr of cases, for `--show-io` and for tests without an answer."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from judge.base.blob import Blob
from judge.base.text import count_of, one_line, printable
from judge.model import Case, CaseResult, Problem
from judge.report.terminal import USUAL_COLOUR, in_own_colours, label_of, time_and_memory
from judge.sandbox import RunResult

_SHORT_LINES, _SHORT_BYTES = 20, 2000


class CaseStreams:
    """Unless `of_all`, only those of tests without an answer are kept, and only their start is printed."""

    def __init__(self, problem: Problem, *, of_all: bool) -> None:
        self._is_whole = of_all
        self._unanswered = {case.name for case in problem.unanswered}
        self._by_case: dict[str, dict[str, Blob]] = {}
        # A thousand outputs would exhaust memory or descriptors.
        self._folder = tempfile.TemporaryDirectory(prefix="judgebox-") if of_all or self._unanswered else None

    def keep(self, case: Case, run: RunResult) -> None:
        if self._folder is None:
            return
        streams = {"input": case.input}
        if run.transcript is None:
            streams["output"] = _saved(run.stdout, self._folder.name)
        else:
            streams["dialogue"] = _saved(run.transcript, self._folder.name)
        if case.name not in self._unanswered:
            streams["answer"] = case.answer
        streams["stderr"] = _saved(run.whole_stderr or Blob(run.stderr), self._folder.name)
        self._by_case[case.name] = streams

    def as_json(self, case: str) -> dict[str, str]:
        streams = self._by_case.get(case, {})
        return {name: content.read().decode(errors="replace") for name, content in streams.items()}

    def as_text(self, case: CaseResult) -> Iterator[str]:
        """Each under a heading, and not indented, so that it can be copied."""
        if case.name not in self._by_case:
            return
        used = ", ".join(time_and_memory(case.cpu_ms, case.memory_kib))
        yield f"=== {one_line(case.name)}: {label_of(case).rstrip()}, {used}"
        for name, content in self._by_case[case.name].items():
            shown = content.read() if self._is_whole else _start_of(content)
            if shown:
                yield f"--- {name}\n" + _as_text(name, shown.removesuffix(b"\n"))
            elif name != "stderr":
                yield f"--- {name}: empty"
            if rest := content.size - len(shown):
                yield f"... and {count_of(rest, 'more byte')}; --show-io shows all"
        yield ""


def _as_text(stream: str, content: bytes) -> str:
    """In the output, a colour is a cause of WA, and so must be seen as a code."""
    if stream != "stderr" or not sys.stdout.isatty():
        return printable(content)
    text = in_own_colours(content)
    return text + USUAL_COLOUR * ("\x1b" in text)


def _saved(content: Blob, folder: str) -> Blob:
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as stream:
        stream.writelines(content.chunks())
    return Blob(Path(stream.name))


def _start_of(content: Blob) -> bytes:
    return b"".join(content.read(_SHORT_BYTES).splitlines(keepends=True)[:_SHORT_LINES])
