"""A run that was killed or paused tells nothing, unless the program did that to itself."""

import re

from judge.base.errors import RunDisturbedError
from judge.model import Program
from judge.sandbox import Limit, RunResult

_SENDS_SIGNALS = re.compile(rb"(?i)kill\w*\s*\(|\braise(_signal)?\s*\(|\bSIG(KILL|TERM|STOP|INT|HUP|QUIT)\b")


def check_undisturbed(run: RunResult, program: Program, *, is_last_try: bool) -> tuple[str, ...]:
    """Raise RunDisturbedError if that is why the run ended. Returns a notice if it was the program's doing.

    The system does not tell who sent a signal. So it is the program's if it comes in the last try too, and
    the program could have sent it.
    """
    if run.was_killed:
        what, advice = "was killed", "is the machine short of memory?"
    elif run.was_paused and run.limit is Limit.WALL:
        what, advice = "was stopped", "was the machine paused?"
    else:
        return ()
    # Any program may end with the exit status that a shell gives for a signal.
    could_be_own = run.signal is None or any(map(_SENDS_SIGNALS.search, program.files.values()))
    if is_last_try and could_be_own:
        return (f"the program {what} each time that it ran, which is taken to be its own doing",)
    raise RunDisturbedError(f"the program {what} from outside ({advice})")
