"""A built program, and the command that runs it."""

import re
import signal
import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from judge.base.cached_folders import first_changed
from judge.base.errors import CompileError, JudgeError
from judge.base.text import printable
from judge.languages.layout import INCLUDE_FOLDER, Layout
from judge.languages.templates import expand, expand_env, memory_values
from judge.languages.toolchain import Toolchain
from judge.model import Limits, Program
from judge.sandbox import Command, RunResult, Sandbox
from judge.sandbox.machine import machine_memory_bytes


@dataclass(frozen=True)
class Executable:
    """A program's build, which lies in `folder`."""

    program: Program
    toolchain: Toolchain
    layout: Layout
    folder: Path
    log: str = ""
    """What the compiler said."""
    _by_memory: dict[int, tuple[tuple[str, ...], dict[str, str]]] = field(default_factory=dict, compare=False)
    stamps: Mapping[str, str] = field(default_factory=dict, compare=False, repr=False)
    """Of the files in the folder, by path."""
    rebuild: "Callable[[Sandbox], Executable] | None" = field(default=None, compare=False, repr=False)
    env: Mapping[str, str] = field(default_factory=dict)
    """For each of its runs."""

    def intact(self, sandbox: Sandbox) -> "Executable":
        """This one; or, if its files in the cache were damaged, the program built anew."""
        if self.rebuild is None or first_changed(self._stamps_for_running) is None:
            return self
        try:
            return replace(self.rebuild(sandbox), env=self.env)
        except CompileError as error:
            raise JudgeError(f"the build was damaged, and now {error}") from error

    def command(
        self,
        limits: Limits,
        *,
        args: Sequence[str] = (),
        env: Mapping[str, str] | None = None,
        unbuffered: bool = False,
        **options: Any,
    ) -> Command:
        """`options` are further fields of Command."""
        if limits.memory_mib not in self._by_memory:  # Filling them in for every run would show in its cost.
            self._by_memory[limits.memory_mib] = self._invocation(limits)
        argv, own_env = self._by_memory[limits.memory_mib]
        if unbuffered:
            own_env = {**own_env, **self.toolchain.language.unbuffered_env}
        readable = (*self.toolchain.readable, self.folder)
        env = {**own_env, **self.env, **(env or {})}
        options |= {"stamps": self._stamps_for_running, "reopens_stdout": self._names_stdout}
        return Command((*argv, *args), limits, env=env, readable=readable, **options)

    def ran_out_of_memory(self, run: RunResult) -> bool:
        """Whether the runtime gave up for want of memory before the sandbox saw it used."""
        if run.signal == signal.SIGSEGV and self.static_bytes > machine_memory_bytes():
            return True  # The kernel could not even load it.
        pattern = self.toolchain.language.out_of_memory
        said = (run.stderr + b"\n" + run.stdout.read(1000)).decode(errors="replace")
        return bool(pattern) and not run.ok and re.search(pattern, said) is not None

    def in_users_words(self, stderr: bytes) -> str:
        text = stderr.decode("utf-8", "surrogateescape").replace(f"{self.folder}/", "")
        return in_users_words(text, self.layout)

    @property
    def static_bytes(self) -> int:
        """What a native program's global variables take."""
        return _static_bytes(self.folder / "program")

    @cached_property
    def _stamps_for_running(self) -> Mapping[str, str]:
        """A native program needs neither its sources nor their list of headers, and each run checks twice."""
        language = self.toolchain.language
        if language.run != ("{folder}/program",):
            return self.stamps
        unread = {f"{self.folder}/{name}" for name in self.layout.files if language.is_code(name)}
        return {path: self.stamps[path] for path in self.stamps.keys() - unread if not path.endswith(".d")}

    @cached_property
    def _names_stdout(self) -> bool:
        return any(re.search(rb"/dev/stdout|/fd/1\b", source) for source in self.program.files.values())

    def _invocation(self, limits: Limits) -> tuple[tuple[str, ...], dict[str, str]]:
        language = self.toolchain.language
        values = {
            **self.toolchain.values,
            **self.layout.values(),
            **memory_values(limits),
            "folder": str(self.folder),
            "entry": self.layout.entry,
        }
        env = {"PATH": self.toolchain.search_path, **expand_env(language.env, values)}
        return expand(language.run, values), env


def in_users_words(text: str, layout: Layout) -> str:
    """Printable, and with the main file under the name that its author gave it."""
    name = re.compile(rf"(?<![\w/.])(?:/box/)?(?:\./)?{re.escape(layout.entry)}\b")
    text = re.sub(rf"(?:/box/)?{INCLUDE_FOLDER}/\d+/", "", text)
    return printable(name.sub(lambda _: layout.original_entry, text))


def _static_bytes(binary: Path) -> int:
    """The largest segment of a 64-bit ELF file, in memory; 0 for any other file."""
    try:
        with binary.open("rb") as stream:
            head = stream.read(4096)
        magic, table, entry_size, entries = struct.unpack_from("<6s26xQ14xHH", head)
        sizes = (struct.unpack_from("<40xQ", head, table + n * entry_size)[0] for n in range(entries))
        return max(sizes, default=0) if magic == b"\x7fELF\x02\x01" else 0
    except (OSError, struct.error):
        return 0
