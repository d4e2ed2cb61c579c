"""One run of a compiler in the sandbox."""

from collections.abc import Mapping, Sequence

from judge.base.blob import Blob
from judge.base.errors import JudgeError
from judge.languages.templates import Values, expand, expand_env, memory_values
from judge.languages.toolchain import Toolchain
from judge.model import Limits
from judge.sandbox import Command, Limit, Profile, RunResult, Sandbox

_FOLDER_MIB = 512
_LOG_BYTES = 1 << 15


def compiler_command(
    toolchain: Toolchain, template: Sequence[str], values: Values, files: Mapping[str, bytes], limits: Limits
) -> Command:
    values = {**toolchain.programs, **memory_values(limits), **values}
    return Command(
        expand(template, values),
        limits,
        Profile.TOOL,
        env={"PATH": toolchain.search_path, **expand_env(toolchain.language.env, values)},
        readable=toolchain.readable,
        files={name: Blob(content) for name, content in files.items()},
        collect=True,
        folder_mib=_FOLDER_MIB,
    )


def run_compiler(command: Command, sandbox: Sandbox) -> tuple[RunResult, str]:
    """The run, and its log with any limit that it passed."""
    run = sandbox.run(command)
    if run.was_kept_waiting:
        with sandbox.alone():
            run = sandbox.run(command)
    if run.starved:
        raise JudgeError("the machine is too busy to compile")
    log = (run.stdout.read(_LOG_BYTES) + run.stderr).decode("utf-8", "surrogateescape")
    limits = command.limits
    allowed = {
        Limit.CPU: f"{limits.cpu_seconds:g} s of CPU time",
        Limit.WALL: f"{limits.wall_limit:g} s",
        Limit.MEMORY: f"{limits.memory_mib} MiB of memory",
        Limit.OUTPUT: f"{limits.output_mib} MiB of messages",
        Limit.FILES: "number or size of files",
        Limit.TASKS: "processes",
    }
    if run.limit is not None:
        log = f"error: the compiler needed more than the {allowed[run.limit]} allowed\n{log}"
    return run, log
