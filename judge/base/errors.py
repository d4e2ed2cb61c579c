"""The errors that judgebox reports to its user, each with the exit status it ends in."""

from enum import IntEnum


class ExitStatus(IntEnum):
    OK = 0
    FALLS_SHORT = 1
    BAD_INPUT = 2
    JUDGE_ERROR = 3
    INTERRUPTED = 130


class JudgeboxError(Exception):
    """A failure whose message is complete enough to print without a traceback."""

    exit_status = ExitStatus.JUDGE_ERROR


class InputError(JudgeboxError):
    """Bad usage or a bad file. The message names the file and the cause."""

    exit_status = ExitStatus.BAD_INPUT


class PackageError(InputError):
    """A problem package that is broken, or that uses a feature judgebox does not support."""


class MissingToolchainError(InputError):
    """The language is known, but its compiler or interpreter is not installed."""


class JudgeError(JudgeboxError):
    """A fault of the judge, the machine or the package: JE, never a contestant's zero."""


class SandboxError(JudgeError):
    """The sandbox is unavailable, or failed to run a program."""


class RunDisturbedError(JudgeError):
    """A program was killed or paused from outside, so what came of it tells nothing."""


class FileChangedError(JudgeError):
    """A test or a build was changed or removed while it was in use, so what came of it tells nothing."""


class CompileError(JudgeboxError):
    """A program did not build. `log` is what the compiler said."""

    exit_status = ExitStatus.FALLS_SHORT

    def __init__(self, name: str, log: str) -> None:
        super().__init__(f"{name} does not compile:\n{log}")
        self.log = log
