"""From a Program to an Executable: compiled in the sandbox, once."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from judge.base.blob import Blob, digest_of
from judge.base.cache import cache_folder
from judge.base.errors import CompileError, JudgeError
from judge.base.files import locked
from judge.base.text import natural_key
from judge.languages import cache
from judge.languages.compiling import compiler_command, run_compiler, with_whole_log
from judge.languages.executable import Executable, in_users_words
from judge.languages.language import Language
from judge.languages.layout import Layout, lay_out
from judge.languages.loading import self_test_program
from judge.languages.precompiled import QUICK_ENV, QUICK_FLAGS, find_shortcut, precompiled_header, warm_cache
from judge.languages.toolchain import Toolchain, find_toolchain, toolchain_of
from judge.model import COMPILE_LIMITS, Limits, Program
from judge.sandbox import Command, RunResult, Sandbox
from judge.sandbox.retrying import despite_accidents

_SELF_TEST_LIMITS = Limits(cpu_seconds=20)


def build(
    program: Program,
    sandbox: Sandbox,
    *,
    limits: Limits = COMPILE_LIMITS,
    debug: bool = False,
    static: bool = False,
    into: cache.TemporaryBuilds | None = None,
    own_flags: bool = False,
) -> Executable:
    """Raises CompileError if the program is at fault, and JudgeError if the compiler is.

    `static` links more slowly for a quicker start, where that works: for thousands of tiny runs.
    With `own_flags`, the program's author chose its flags, so bad ones are the program's fault too.
    """
    language = find_toolchain(program.language).language
    if static and language.static_flags and not debug and _has_static_threads():
        with suppress(CompileError):  # The static libraries may not be installed.
            return _build(program, sandbox, limits, language.static_flags, into)
    try:
        return _build(program, sandbox, limits, language.debug_flags if debug else (), into)
    except CompileError:
        self_test(program.language, sandbox, debug=debug)
        if (program.flags and not own_flags) or program.python_env:
            _test_settings(program, sandbox, debug)
        raise


def syntax_errors(program: Program, sandbox: Sandbox, limits: Limits = COMPILE_LIMITS) -> str:
    """All that a C or C++ compiler has against the program, where a build's log has only the start."""
    toolchain = find_toolchain(program.language)
    layout = lay_out(program, toolchain.language)
    flags = (*toolchain.language.flags, *program.flags)
    header = precompiled_header(toolchain, flags, layout, sandbox)
    command = _compile_command(toolchain, layout, flags, limits, sandbox, header, ("-fsyntax-only",))
    run, log = despite_accidents(lambda _: run_compiler(with_whole_log(command), sandbox), sandbox)
    return "" if run.ok else run.stdout.read().decode(errors="replace") or log or "the compiler failed"


def _has_static_threads() -> bool:
    """Before glibc 2.34, a static program that starts a thread links, and then crashes."""
    import platform

    name, version = platform.libc_ver()
    return name == "glibc" and natural_key(version) >= natural_key("2.34")


def self_test(language_id: str, sandbox: Sandbox, *, debug: bool = False) -> None:
    """Raise JudgeError unless the language builds and runs a program that is known to be right."""
    language = find_toolchain(language_id).language
    if not language.self_test:
        return
    flags = language.debug_flags if debug else ()
    try:
        executable = _build(self_test_program(language), sandbox, COMPILE_LIMITS, flags)
    except CompileError as error:
        raise JudgeError(f"{language.name} cannot compile even its self-test: {error.log.strip()}") from None
    run = sandbox.run(executable.command(_SELF_TEST_LIMITS, stdin=Blob(b"20 22\n")))
    if not run.ok or run.stdout.read(100).strip() != b"42":
        said = executable.in_users_words(run.stderr or run.stdout.read(1000)).strip()
        raise JudgeError(f"{language.name} fails its self-test: {said or 'it printed nothing'}")


def _test_settings(program: Program, sandbox: Sandbox, debug: bool) -> None:
    """Flags or an environment with which nothing builds are no fault of a submission's."""
    language = find_toolchain(program.language).language
    if not language.self_test:
        return
    env, flags = program.python_env, _without_own_includes(program)
    trial = replace(self_test_program(language), flags=flags, headers=program.headers, python_env=env)
    try:
        _build(trial, sandbox, COMPILE_LIMITS, language.debug_flags if debug else ())
    except CompileError as error:
        cause = "in this environment" if env else f"with the flags {' '.join(flags)}"
        raise JudgeError(f"{language.name} builds nothing {cause}: {error.log.strip()}") from None


def _without_own_includes(program: Program) -> tuple[str, ...]:
    """Its flags, less those that force in one of its files, which no other program has."""
    kept: list[str] = []
    for flag in program.flags:
        if kept[-1:] == ["-include"] and flag in program.files:
            kept.pop()
        else:
            kept.append(flag)
    return tuple(kept)


def _build(
    program: Program,
    sandbox: Sandbox,
    limits: Limits,
    more_flags: tuple[str, ...],
    into: cache.TemporaryBuilds | None = None,
) -> Executable:
    kind = into.kind if into else cache.BUILDS
    toolchain = toolchain_of(program)
    sandbox.hide(*toolchain.hidden)
    language = toolchain.language
    layout = lay_out(program, language)
    flags = (*language.flags, *program.flags, *more_flags)
    # An unsandboxed compiler can read answers, so what it builds must never serve a sandboxed run.
    settings = repr((sandbox.tier, limits, flags, layout.entry))
    key = digest_of(
        settings, toolchain.fingerprint, *(part for item in sorted(layout.files.items()) for part in item)
    )
    entry = cache.look_up(key, kind)
    if entry is None:
        with locked(cache_folder("locks") / key[:3], wait=not sandbox.is_alone):
            compile_once = partial(_compile, key, kind, program, toolchain, layout, flags, limits, sandbox)
            entry = cache.look_up(key, kind) or despite_accidents(lambda _: compile_once(), sandbox)
    log = in_users_words(entry.log, layout)
    rebuild = partial(_build, program, limits=limits, more_flags=more_flags, into=into)
    return Executable(program, toolchain, layout, entry.folder, log, stamps=entry.stamps, rebuild=rebuild)


def _compile(
    key: str,
    kind: str,
    program: Program,
    toolchain: Toolchain,
    layout: Layout,
    flags: tuple[str, ...],
    limits: Limits,
    sandbox: Sandbox,
) -> cache.Entry:
    sources = {name: Blob(content) for name, content in layout.files.items()}
    if not toolchain.language.compile:
        return cache.store(key, sources, "", kind=kind)
    run, log, header = _run_quickest(toolchain, layout, flags, limits, sandbox)
    if not run.ok:
        raise CompileError(
            program.name, in_users_words(log, layout) or "the compiler failed, and said nothing"
        )
    scratch = f"{toolchain.language.compiler_cache}/"
    made = {name: content for name, content in run.files.items() if not name.startswith(scratch)}
    if not _is_runnable(toolchain.language, {**sources, **made}):
        raise CompileError(program.name, "error: this is a library, not a program with a main function")
    headers = cache.headers_listed_in(made) if toolchain.language.headers else set()
    return cache.store(key, {**sources, **made}, log, headers.union(header.headers if header else ()), kind)


def _run_quickest(
    toolchain: Toolchain, layout: Layout, flags: tuple[str, ...], limits: Limits, sandbox: Sandbox
) -> tuple[RunResult, str, cache.Entry | None]:
    """The run that counts, its log, and the precompiled header that it used."""
    command_with = partial(_compile_command, toolchain, layout, flags, limits, sandbox)
    shortcut = find_shortcut(toolchain, flags, layout, sandbox)
    if shortcut and shortcut.header:
        command = command_with(shortcut.header, QUICK_FLAGS)
        run, log = run_compiler(replace(command, env={**QUICK_ENV, **command.env}), sandbox)
        # A shortcut never has the last word on an error, or on a warning that points into the library.
        if run.ok and "included from" not in log:
            return run, log, shortcut.header
    is_on_its_way = shortcut is not None and shortcut.header is None
    header = precompiled_header(toolchain, flags, layout, sandbox, make=not is_on_its_way)
    return *run_compiler(command_with(header), sandbox), header


def _compile_command(
    toolchain: Toolchain,
    layout: Layout,
    flags: tuple[str, ...],
    limits: Limits,
    sandbox: Sandbox,
    header: cache.Entry | None,
    checks: tuple[str, ...] = (),
) -> Command:
    """`checks` are flags that leave the precompiled header valid."""
    checks = (*checks, *layout.include_flags)
    values = {**layout.values(), "flags": (*flags, *checks, *([f"-I{header.folder}"] if header else []))}
    if toolchain.language.headers:  # A linker passes over a library that nothing before it needs.
        values["sources"] = (*values["sources"], *(flag for flag in flags if flag[:2] == "-l" and flag[2:]))
    command = compiler_command(toolchain, toolchain.language.compile, values, layout.files, limits)
    command = replace(command, files={**warm_cache(toolchain, flags, sandbox), **command.files})
    if header:
        command = replace(command, readable=(*command.readable, header.folder), stamps=header.stamps)
    return command


def _is_runnable(language: Language, files: Mapping[str, Blob]) -> bool:
    """Go, Rust and Pascal are content to build a library, whose failure to start would look like ours."""
    name = language.run[0].removeprefix("{folder}/")
    if name == language.run[0] or "{" in name:
        return True
    return name in files and files[name].read(7) != b"!<arch>"
