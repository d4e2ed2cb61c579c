"""What a worker tells graders about its machine."""

import os
import socket
import time
from collections.abc import Collection
from contextlib import suppress

from judge import __version__
from judge.base.blob import digest_of
from judge.base.cache import cache_folder
from judge.base.errors import JudgeboxError
from judge.base.files import replacing
from judge.grading.checkup import measure_speed
from judge.jobs.cluster.messages import Compiler, Offer
from judge.jobs.execution import toolchain_key
from judge.languages import available_languages, find_toolchain
from judge.sandbox import Sandbox

_REMEASURE_SECONDS = 3600


def make_offer(sandbox: Sandbox, slots: int, languages: Collection[str], name: str | None) -> Offer:
    installed = available_languages()
    compilers = {
        language: Compiler(toolchain_key(language, sandbox), find_toolchain(language).description)
        for language in languages or installed
    }
    name = name or f"{socket.gethostname()}:{os.getpid()}"
    slowness = _slowness(sandbox, slots)
    return Offer(os.urandom(8).hex(), name, __version__, slots, compilers, frozenset(installed), slowness)


def _slowness(sandbox: Sandbox, slots: int) -> float | None:
    """Remembered for a while, so that a worker that is restarted is back at work at once."""
    record = cache_folder("speeds-1") / digest_of(repr((os.uname(), slots)))
    with suppress(OSError, ValueError):
        if time.time() - record.stat().st_mtime < _REMEASURE_SECONDS:
            return float(record.read_text("ascii"))
    try:
        slowness = measure_speed(sandbox, slots).slowness
    except JudgeboxError:
        return None  # it needs a C compiler that works
    with replacing(record) as draft:
        draft.write_text(repr(slowness), "ascii")
    return slowness
