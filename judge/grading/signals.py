"""A run that was killed or paused tells nothing, unless the program did that to itself."""

import re

from judge.base.errors import RunDisturbedError
from judge.model import Program
from judge.sandbox import RunResult

# Python ends with SIGINT if nothing catches a KeyboardInterrupt.
_SENDS_SIGNALS = (
    rb"(?i:(\b|_|\b(tg?|fp))kill(pg|_process)?|\b(raise(_signal)?|sigqueue))\s*\("
    rb"|\bSIG(KILL|TERM|STOP|INT|HUP|QUIT)\b|\braise\s+KeyboardInterrupt"
)


def check_undisturbed(run: RunResult, program: Program, *, is_last_try: bool) -> None:
    """Raise RunDisturbedError if that is why the run ended.

    The system does not tell who sent a signal. So it is the program's if it comes in the last try too, and
    the program could have sent it.
    """
    if not run.was_disturbed or (is_last_try and _could_be_own(run, program)):
        return
    if run.was_killed:
        raise RunDisturbedError("the program was killed from outside (is the machine short of memory?)")
    raise RunDisturbedError("the program was stopped from outside (was the machine paused?)")


def notices_of_own_signal(run: RunResult) -> list[str]:
    """For a run that has passed `check_undisturbed`."""
    if not run.was_disturbed:
        return []
    what = "was killed" if run.was_killed else "was stopped"
    if run.exit_code is not None:
        what = f"ended with exit status {run.exit_code}, as if killed,"
    return [f"the program {what} each time that it ran, which is taken to be its own doing"]


def _could_be_own(run: RunResult, program: Program) -> bool:
    """Any program may end with the exit status that a shell gives for a signal."""
    return run.exit_code is not None or any(
        re.search(_SENDS_SIGNALS, code) for code in program.files.values()
    )
