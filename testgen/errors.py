"""The error of a package whose files are well formed, but whose programs do not make good data."""

from judge.base.errors import ExitStatus, JudgeboxError


class BuildError(JudgeboxError):
    """A generator or solution failed, an input is invalid, or two solutions disagree."""

    exit_status = ExitStatus.FALLS_SHORT
