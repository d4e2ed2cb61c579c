"""Work that all compilations share, done once for each compiler and flags, and only on our own sources."""

import re
from collections.abc import Callable, Mapping, Sequence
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

# The compiler and the linker spend less time on page faults, and write the same bytes.
QUICK_ENV = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=8388608"}

_LIMITS = Limits(cpu_seconds=300, memory_mib=4096)
_COMMENTS = rb"(?:\s|//[^\r\n\\]*\r?\n|/\*(?:(?!\*/)[^\\])*+\*/)*+"
_EARLIER_FILE = re.compile(r"(?:^|,)--?(?:include|imacros)")
# Under others, such as -O0 or -g, even what a program does not use can leave a trace in it.
_ORDINARY_FLAG = re.compile(
    r"-(?:std=.+|O[23]|pipe|pthread|f(?:un)?signed-char|static|lm|[DI].+|W(?!system|p,).+)"
)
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
    maker = _Maker(toolchain, flags, sandbox)
    # Beside the lean header, it serves only the odd source, and takes as long to make as it saves on four.
    requests = 5 if maker.find("lean") else 2
    entry = maker.get("header", partial(maker.precompile, header), requests) if make else maker.find("header")
    return None if entry is None or _is_shadowed(entry, layout) else entry


def _is_shadowed(header: cache.Entry, layout: Layout) -> bool:
    """Whether an include folder has its own version of something that the precompiled header holds."""
    own = (name.split("/", 2)[-1] for name in layout.files if name.startswith(f"{INCLUDE_FOLDER}/"))
    endings = tuple(f"/{name}" for name in own)
    return any(path.endswith(endings) for path in header.headers)


@dataclass(frozen=True)
class Shortcut:
    """A smaller header, which gives the same program if it gives one. Its messages may differ."""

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
    maker = _Maker(toolchain, flags, sandbox)
    if _begins_with(_STREAMS, layout):
        return Shortcut(maker.get(_STREAMS, partial(maker.precompile, _STREAMS)))
    if not _begins_with(lean_header.WHOLE, layout):
        return None
    macros = (flag[2:].encode(errors="replace") for flag in flags if flag.startswith("-D"))
    used = lean_header.names_in(b"\n".join((layout.files[layout.entry], *macros)))
    if used is None:
        return None
    lean = maker.get("lean", maker.precompile_lean)
    if lean is None:
        return None if maker.has_failed("lean") else Shortcut(None)
    return Shortcut(lean) if used.isdisjoint((lean.folder / _MISSING).read_bytes().split()) else None


def _begins_with(header: str, layout: Layout) -> bool:
    """Only as the very first directive: a macro or pragma before it could change what it means."""
    opening = _COMMENTS + rb"#[ \t]*include[ \t]*<" + re.escape(header.encode()) + rb">"
    return len(layout.sources) == 1 and re.match(opening, layout.files[layout.entry]) is not None


@dataclass(frozen=True)
class _Maker:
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

    def get(self, name: str, make: Callable[[], _Made], requests: int = 2) -> cache.Entry | None:
        """Making is slower than compiling, so it takes that many `requests`, and nobody waits for it."""
        key = self._key(name)
        if entry := cache.look_up(key):
            return entry if entry.stamps else None
        lock = cache_folder("locks") / key
        with lock.open("ab", buffering=0) as tally:
            tally.write(b".")
            if tally.tell() < requests:
                return None
        with locked(lock, wait=False) as is_ours:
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
        """The lean header, with the list of the names that it lacks."""
        whole = lean_header.WHOLE
        headers = cache.headers_listed_in(self._run(f"#include <{whole}>\n".encode(), "-E", "-dM").files)
        paths = [Path(path) for path in headers if path.endswith(f"/{whole}")]
        if len(paths) != 1:
            return {}, headers
        text = lean_header.lean_text(paths[0].read_bytes())
        files, _ = self.precompile(whole, text)
        preprocessed = self._run(lean_header.both_halves(text), "-E", "-dD").files.get("header.gch")
        if not files or not preprocessed:
            return {}, headers
        macros, words = lean_header.survey(preprocessed.read())
        lean = {"lean.h.gch": files[f"{whole}.gch"]}
        log = self._run(lean_header.probe("lean.h", words), *_PROBE_FLAGS, beside=lean).stdout.read()
        missing = lean_header.missing_names(macros, words, log)
        return {**files, _MISSING: Blob(b"\n".join(sorted(missing)))} if missing else {}, headers

    def _run(self, source: bytes, *more_flags: str, beside: Mapping[str, Blob] | None = None) -> RunResult:
        values = {"flags": (*self.flags, *more_flags), "sources": ["header.h"]}
        template = self.toolchain.language.precompile
        command = with_whole_log(compiler_command(self.toolchain, template, values, {}, _LIMITS))
        files = {"header.h": Blob(source), **(beside or {})}
        return run_compiler(replace(command, files=files, env={**QUICK_ENV, **command.env}), self.sandbox)[0]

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
