"""One run of a compiler in the sandbox."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from judge.base.blob import Blob
from judge.base.errors import JudgeError, RunDisturbedError
from judge.languages.templates import Values, expand, expand_env, memory_values
from judge.languages.toolchain import Toolchain
from judge.model import Limits
from judge.sandbox import Command, Limit, Profile, RunResult, Sandbox

_FOLDER_MIB = 512
_LOG_BYTES = 1 << 15
# A compiler is several processes. Of what befell the others, we learn only what the first one says.
_ACCIDENT = re.compile(
    r"No space left on device|Disk quota exceeded|Input/output error|Cannot allocate memory"
    r"|(Killed|Terminated|Interrupt|Hangup) signal terminated|execute command: (Killed|Terminated)"
    r"|signal:? (1|2|9|15)\b|signal: (killed|terminated)|error code: (-\d+|28|122)\b|Can't call the linker",
    re.IGNORECASE,
)


def compiler_command(
    toolchain: Toolchain, template: Sequence[str], values: Values, files: Mapping[str, bytes], limits: Limits
) -> Command:
    values = {**toolchain.values, **memory_values(limits), **values}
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


def with_whole_log(command: Command) -> Command:
    """All messages go to stdout: of stderr, the sandbox keeps only a little."""
    return replace(command, argv=("/bin/sh", "-c", 'exec "$@" 2>&1', "sh", *command.argv))


def run_compiler(command: Command, sandbox: Sandbox) -> tuple[RunResult, str]:
    """The run, and its log with any limit that it passed. A failure that is the machine's is raised."""
    run = sandbox.run(command)
    if run.was_kept_waiting and not sandbox.is_alone:
        raise RunDisturbedError("the compiler was kept waiting for a core")
    if run.starved:
        raise JudgeError("the machine is too busy to compile")
    log = (run.stdout.read(_LOG_BYTES) + run.stderr).decode("utf-8", "surrogateescape")
    if not run.ok and run.limit is None and _outgrew_folder(log, sandbox.tier):
        run = replace(run, limit=Limit.FILES)
    if not run.ok and (accident := _accident(command, run, log)):
        raise RunDisturbedError(f"the compiler was stopped by the machine: {accident}")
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


def _outgrew_folder(log: str, tier: str) -> bool:
    """A compiler removes the file that did not fit, often before the sandbox has seen it."""
    has_own_disk = tier == "namespaces"
    return "File size limit exceeded" in log or (has_own_disk and "No space left on device" in log)


def _accident(command: Command, run: RunResult, log: str) -> str:
    if run.was_disturbed:
        return "it was killed" if run.was_killed else "it was paused"
    if run.limit is not None:
        return ""
    for found in _ACCIDENT.finditer(log):
        # An error quotes the source, which may have these words too.
        if not any(found[0].encode() in content.read() for content in command.files.values()):
            return found[0]
    return ""
