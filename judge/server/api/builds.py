"""Builds a submission's program once, however many inputs it meets."""

import re
import shlex
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import lru_cache

from judge.base.blob import Blob, digest_of
from judge.base.errors import CompileError
from judge.languages import Executable, build
from judge.languages.usage import pasted_files
from judge.model import Program
from judge.sandbox import Sandbox
from judge.server.api.languages import Judge0Language, language_with_id
from judge.server.api.submission import Judge0Submission

_REMEMBERED = 16
# A script, or an ELF file of the type ET_EXEC or ET_DYN.
_PROGRAM_START = re.compile(rb"(?s)#!|\x7fELF.{12}\0?[\x02\x03]")
# Such a source builds without its data, and then behaves otherwise.
_LOOKS_FOR_FILES = re.compile(rb"__has_include|__has_embed|//go:embed|get(?:System)?Resource|ResourceBundle")


@dataclass
class _RecentBuild:
    lock: threading.Lock = field(default_factory=threading.Lock)
    outcome: Executable | str | None = None
    """A string is the log of a compiler that refused."""


class RecentBuilds:
    """The cache on disk has every build. This spares looking there, and remembers failures too."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._lock = threading.Lock()
        self._with_key = lru_cache(_REMEMBERED)(lambda key: _RecentBuild())

    def executable_of(self, submission: Judge0Submission, additional: Mapping[str, bytes]) -> Executable:
        """Raises CompileError."""
        language = language_with_id(submission.language_id)
        files = {name: content for name, content in additional.items() if not name.endswith("/")}
        files[language.source_file] = submission.source_code
        options = shlex.split(submission.compiler_options or "")
        # Data may differ from one input to the next, so it stays out of the build unless that needs it.
        code = _code_among(files, language) if language.is_compiled else files
        if len(code) < len(files) and not any(map(_LOOKS_FOR_FILES.search, code.values())):
            with suppress(CompileError):
                return self._build(_program_of(language, code, options))
        return self._build(_program_of(language, files, options))

    def _build(self, program: Program) -> Executable:
        files = (digest_of(name, content) for name, content in sorted(program.files.items()))
        key = digest_of(program.language, shlex.join(program.flags), *files)
        with self._lock:
            recent = self._with_key(key)
        with recent.lock:
            if recent.outcome is None:
                try:
                    recent.outcome = _runnable(build(program, self._sandbox, own_flags=True))
                except CompileError as error:
                    recent.outcome = error.log
        if isinstance(recent.outcome, str):
            raise CompileError(program.name, recent.outcome)
        return recent.outcome


def _runnable(executable: Executable) -> Executable:
    """An option such as -c leaves a file whose failure to start would look like ours."""
    is_native = executable.toolchain.language.run == ("{folder}/program",)
    if is_native and not _PROGRAM_START.match(Blob(executable.folder / "program").read(32)):
        raise CompileError(
            executable.program.name, "error: with these options, the compiler makes no program"
        )
    return executable


def _code_among(files: Mapping[str, bytes], language: Judge0Language) -> dict[str, bytes]:
    definition = language.definition
    needed = {language.source_file, *filter(definition.is_code, files), *pasted_files(files, definition)}
    return {name: content for name, content in files.items() if name in needed}


def _program_of(language: Judge0Language, files: Mapping[str, bytes], options: list[str]) -> Program:
    """Judge0's clients name further sources among the options. We compile them all anyway."""
    sources = list(filter(language.definition.is_source, files))

    def names_a_source(word: str) -> bool:
        return any(fnmatchcase(source, word.removeprefix("./")) for source in sources)

    flags = tuple(
        word for word in options if not (language.definition.is_source(word) and names_a_source(word))
    )
    return Program(language.source_file, language.definition.id, files, language.source_file, flags=flags)
