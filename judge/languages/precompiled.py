"""Work that all compilations share, done once for each compiler and flags, and only on our own sources."""

import os
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from judge.base.blob import Blob, digest_of
from judge.base.cache import cache_folder
from judge.base.errors import JudgeError
from judge.base.files import locked
from judge.languages import cache, lean_header
from judge.languages.compiling import compiler_command, run_compiler, with_whole_log
from judge.languages.layout import INCLUDE_FOLDER, Layout, lay_out
from judge.languages.loading import self_test_program
from judge.languages.toolchain import Toolchain
from judge.model import Limits
from judge.sandbox import RunResult, Sandbox

# The same bytes come sooner when malloc takes few, large pages, and the linker loads no plugin.
QUICK_ENV = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=8388608"}
QUICK_FLAGS = ("-fno-use-linker-plugin",)

_LIMITS = Limits(cpu_seconds=300, memory_mib=4096)
_COMMENTS = rb"(?:\s|//[^\r\n\\]*\r?\n|/\*(?:(?!\*/)[^\\])*+\*/)*+"
_EARLIER_FILE = re.compile(r"(?:^|,)--?(?:include|imacros)")
# Under others, such as -O0 or -g, even what a program does not use can leave a trace in it.
_ORDINARY_FLAG = re.compile(
    r"-(?:std=.+|O[23]|pipe|pthread|f(?:un)?signed-char|static|lm|[DI].+|W(?!system|p,).+)"
)
_MOMENT_SECONDS = 0.05
_STREAMS = "iostream"
_MISSING = "missing-names.txt"
_PROBE_FLAGS = ("-fsyntax-only", "-w", "-fmax-errors=0", "-Wno-fatal-errors", "-fno-diagnostics-show-caret")

_Made = tuple[dict[str, Blob], set[str]]
"""Files to keep, none if the compiler failed, and the headers that went into them."""


def precompiled_header(
    toolchain: Toolchain, flags: Sequence[str], layout: Layout, sandbox: Sandbox, *, make: bool = True
) -> cache.Entry | None:
    """The folder to search first for headers, if that is sure to change nothing but the time."""
    header = toolchain.language.precompiled_header
    if not header or not _begins_with(header, layout) or any(map(_EARLIER_FILE.search, flags)):
        return None
    maker = _HeaderMaker(toolchain, flags, sandbox)
    # Beside the lean header, it serves only the odd source, and takes as long to make as it saves on four.
    requests = 5 if maker.find("lean") else 2
    entry = maker.find("header")
    if not entry and make and maker.is_wanted("header", requests):
        entry = maker.get("header", partial(maker.precompile, header))
    return None if entry is None or _is_shadowed(entry, layout) else entry


def _is_shadowed(header: cache.Entry, layout: Layout) -> bool:
    """Whether the program has its own version of something that the precompiled header holds."""
    # Any of its own folders may follow a -I among its flags. An include folder is searched from its top.
    endings = tuple(
        "/" + name.split("/", 2 if name.startswith(f"{INCLUDE_FOLDER}/") else -1)[-1] for name in layout.files
    )
    return any(path.endswith(endings) for path in header.headers)


@dataclass(frozen=True)
class Shortcut:
    """A smaller header, which gives an equivalent program if it gives one. Its messages may differ."""

    header: cache.Entry | None
    """None while it is not made yet."""


def find_shortcut(
    toolchain: Toolchain, flags: Sequence[str], layout: Layout, sandbox: Sandbox
) -> Shortcut | None:
    is_gcc = (
        toolchain.language.precompiled_header == lean_header.WHOLE and "clang" not in toolchain.description
    )
    is_ordinary = all(map(_ORDINARY_FLAG.fullmatch, flags)) and not {"-O2", "-O3"}.isdisjoint(flags)
    if not is_gcc or not is_ordinary or len(layout.files) > 1:
        return None
    maker = _HeaderMaker(toolchain, flags, sandbox)
    if _begins_with(_STREAMS, layout):
        make = partial(maker.precompile, _STREAMS)
        return Shortcut(maker.get(_STREAMS, make) if maker.is_wanted(_STREAMS) else None)
    if not _begins_with(lean_header.WHOLE, layout):
        return None
    macros = (flag[2:].encode(errors="replace") for flag in flags if flag.startswith("-D"))
    used = lean_header.names_in(b"\n".join((layout.files[layout.entry], *macros)))
    return None if used is None else _lean_shortcut(maker, used)


def _lean_shortcut(maker: "_HeaderMaker", used: set[bytes]) -> Shortcut | None:
    if not maker.is_wanted("lean"):
        return Shortcut(None)
    # Two cores make these side by side, in about the same time. So one is worth waiting for, given the other.
    lean = maker.get("lean", maker.precompile_lean)
    missing = maker.get(_MISSING, maker.list_missing_names, wait=lean is not None)
    if missing is None:
        return None if maker.has_failed(_MISSING) else Shortcut(None)
    if not used.isdisjoint((missing.folder / _MISSING).read_bytes().split()):
        return None
    lean = lean or maker.get("lean", maker.precompile_lean, wait=True)
    return Shortcut(lean) if lean else None


def _begins_with(header: str, layout: Layout) -> bool:
    """Only as the very first directive: a macro or pragma before it could change what it means."""
    opening = _COMMENTS + rb"#[ \t]*include[ \t]*<" + re.escape(header.encode()) + rb">"
    return len(layout.sources) == 1 and re.match(opening, layout.files[layout.entry]) is not None


@dataclass(frozen=True)
class _HeaderMaker:
    """Makes and keeps what belongs to one compiler with one set of flags."""

    toolchain: Toolchain
    flags: Sequence[str]
    sandbox: Sandbox

    def find(self, name: str) -> cache.Entry | None:
        entry = cache.look_up(self._key(name))
        return entry if entry and entry.stamps else None

    def has_failed(self, name: str) -> bool:
        entry = cache.look_up(self._key(name))
        return entry is not None and not entry.stamps

    def is_wanted(self, name: str, requests: int = 2) -> bool:
        """Counts one request. Making is slower than compiling, so it does not pay for a single source."""
        with (cache_folder("locks") / self._key(name)).open("ab", buffering=0) as tally:
            if tally.tell() < requests:
                tally.write(b".")
            if tally.tell() == requests - 1:
                time.sleep(_MOMENT_SECONDS)  # The first sources of a class come together.
            return tally.seek(0, os.SEEK_END) >= requests

    def get(self, name: str, make: Callable[[], _Made], *, wait: bool = False) -> cache.Entry | None:
        """None if it cannot be made, or if another is making it and we do not `wait`."""
        key = self._key(name)
        if entry := cache.look_up(key):
            return entry if entry.stamps else None
        with locked(cache_folder("locks") / key, wait=wait and not self.sandbox.is_alone) as is_ours:
            if is_ours and not cache.look_up(key):
                with suppress(JudgeError):  # A disk that has no room for this may have enough for a program.
                    files, headers = make()
                    cache.store(key, files, "", headers)
        return self.find(name)

    def precompile(self, header: str, text: bytes | None = None) -> _Made:
        run = self._run(text or f"#include <{header}>\n".encode())
        if not run.ok or "header.gch" not in run.files:
            return {}, set()
        # A second #include of the header needs a real file beside the precompiled one.
        forward = Blob(f"#pragma GCC system_header\n#include_next <{header}>\n".encode())
        return {f"{header}.gch": run.files["header.gch"], header: forward}, cache.headers_listed_in(run.files)

    def precompile_lean(self) -> _Made:
        text, headers = self._lean_text()
        return self.precompile(lean_header.WHOLE, text)[0] if text else {}, headers

    def list_missing_names(self) -> _Made:
        text, headers = self._lean_text()
        preprocessed = self._run(lean_header.both_halves(text), "-E", "-dD").files.get("header.gch")
        if not text or not preprocessed:
            return {}, headers
        macros, words = lean_header.survey(preprocessed.read())
        log = self._run(lean_header.probe(text, words), *_PROBE_FLAGS).stdout.read()
        missing = lean_header.missing_names(macros, words, log)
        return {_MISSING: Blob(b"\n".join(sorted(missing)))} if missing else {}, headers

    def _lean_text(self) -> tuple[bytes, set[str]]:
        """Empty unless the compiler has just one such header. With it, all that the whole one includes."""
        run = self._run(f"#include <{lean_header.WHOLE}>\n".encode(), "-E", "-dM")
        headers = cache.headers_listed_in(run.files)
        paths = [Path(path) for path in headers if path.endswith(f"/{lean_header.WHOLE}")]
        return lean_header.lean_text(paths[0].read_bytes()) if len(paths) == 1 else b"", headers

    def _run(self, source: bytes, *more_flags: str) -> RunResult:
        values = {"flags": (*self.flags, *more_flags), "sources": ["header.h"]}
        template = self.toolchain.language.precompile
        command = compiler_command(self.toolchain, template, values, {"header.h": source}, _LIMITS)
        command = replace(with_whole_log(command), env={**QUICK_ENV, **command.env})
        return run_compiler(command, self.sandbox)[0]

    def _key(self, name: str) -> str:
        return digest_of(name, self.toolchain.fingerprint, *self.flags)


def warm_cache(toolchain: Toolchain, flags: Sequence[str], sandbox: Sandbox) -> dict[str, Blob]:
    """What the compiler keeps in its own cache folder after building the self-test."""
    language = toolchain.language
    if not language.compiler_cache:
        return {}
    key = digest_of("warm", toolchain.fingerprint, *flags)
    with locked(cache_folder("locks") / key, wait=not sandbox.is_alone):
        entry = cache.look_up(key)
        if entry is None:
            layout = lay_out(self_test_program(language), language)
            values = {**layout.values(), "flags": flags}
            run, _ = run_compiler(
                compiler_command(toolchain, language.compile, values, layout.files, _LIMITS), sandbox
            )
            if not run.ok:
                return {}
            entry = cache.store(key, run.files, "")
    paths = filter(Path.is_file, (entry.folder / language.compiler_cache).rglob("*"))
    return {path.relative_to(entry.folder).as_posix(): Blob(path) for path in paths}
