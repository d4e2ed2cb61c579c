"""Work that all compilations share, done once for each compiler and flags, and only on our own sources."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from judge.base.blob import Blob, digest_of
from judge.base.cache import cache_folder
from judge.base.errors import JudgeError
from judge.base.files import locked
from judge.languages import cache
from judge.languages.compiling import compiler_command, run_compiler
from judge.languages.layout import Layout, lay_out
from judge.languages.loading import self_test_program
from judge.languages.toolchain import Toolchain
from judge.model import Limits
from judge.sandbox import Sandbox

_LIMITS = Limits(cpu_seconds=300, memory_mib=4096)
_COMMENTS = rb"(?:\s|//[^\n\\]*\n|/\*(?:(?!\*/)[^\\])*+\*/)*+"


def precompiled_header(
    toolchain: Toolchain, flags: Sequence[str], layout: Layout, sandbox: Sandbox
) -> cache.Entry | None:
    """The folder to search first for headers, if that is sure to change nothing but the time."""
    language = toolchain.language
    header = language.precompiled_header
    # Only as the very first directive: a macro or pragma before it could change what it means.
    opening = _COMMENTS + rb"#[ \t]*include[ \t]*<" + re.escape(header.encode()) + rb">"
    if not header or len(layout.sources) > 1 or not re.match(opening, layout.files[layout.entry]):
        return None
    key = digest_of("header", toolchain.fingerprint, *flags)
    if entry := cache.look_up(key):
        return entry if (entry.folder / header).exists() else None
    # Making it takes as long as three compilations, so one is not enough, and nobody waits for it.
    lock = cache_folder("locks") / key
    was_wanted_before = lock.exists()
    with locked(lock, wait=False) as is_ours:
        if not (was_wanted_before and is_ours):
            return None
        with suppress(JudgeError):  # A disk that has no room for the header may have enough for a program.
            return _precompile(key, toolchain, flags, sandbox)
    return None


def _precompile(key: str, toolchain: Toolchain, flags: Sequence[str], sandbox: Sandbox) -> cache.Entry | None:
    header = toolchain.language.precompiled_header
    values = {"flags": flags, "sources": ["header.h"]}
    source = {"header.h": f"#include <{header}>\n".encode()}
    command = compiler_command(toolchain, toolchain.language.precompile, values, source, _LIMITS)
    run, _ = run_compiler(command, sandbox)
    if not run.ok or "header.gch" not in run.files:
        cache.store(key, {}, "")
        return None
    files = {f"{header}.gch": run.files["header.gch"]}
    # A second #include of the header needs a real file beside the precompiled one.
    files[header] = Blob(f"#pragma GCC system_header\n#include_next <{header}>\n".encode())
    return cache.store(key, files, "", cache.headers_listed_in(run.files))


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
