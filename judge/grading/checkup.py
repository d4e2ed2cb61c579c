"""What `judge doctor` finds out: which languages work, and how fast and steady the machine is."""

import math
import statistics
from collections.abc import Iterator
from dataclasses import dataclass

from judge.base.errors import JudgeError, MissingToolchainError
from judge.base.parallel import in_parallel
from judge.languages import Language, build, find_toolchain, make_program
from judge.languages.building import self_test
from judge.languages.definitions import all_languages
from judge.model import Limits
from judge.sandbox import Sandbox
from judge.sandbox.ulimits import caps_below

BASELINE_MS = 60.0
"""What the workload takes on a machine where the slowest bundled right solution uses half of its limit."""

_ROUNDS = 7
# Arithmetic, branches and table look-ups, in about the mixture of a contest solution.
_WORKLOAD = b"""
#include <stdio.h>
static unsigned table[1 << 14];
int main(void) {
    unsigned state = 1, sum = 0;
    for (int i = 0; i < 12000000; i++) {
        state = state * 1664525u + 1013904223u;
        unsigned *slot = &table[(state >> 8 ^ sum) % (1 << 14)];
        if (*slot & 16) sum += *slot; else sum ^= state >> 3;
        *slot += state >> 7;
    }
    printf("%u\\n", sum);
}
"""


@dataclass(frozen=True)
class LanguageCheck:
    language: Language
    status: str
    """`works`, `untested`, `missing` or `broken`."""
    detail: str


@dataclass(frozen=True)
class Speed:
    slowness: float
    """CPU time here against the baseline's, with all jobs busy."""
    noise: float
    """How much slower than the median run the slowest one was, as a share."""

    @property
    def time_scale(self) -> float:
        """In quarters. The bundled limits have room for a machine a tenth slower."""
        return max(0.25, math.ceil(self.slowness / 1.1 * 4) / 4)


def check_languages(sandbox: Sandbox, jobs: int) -> list[LanguageCheck]:
    def check(language: Language) -> LanguageCheck:
        try:
            toolchain = find_toolchain(language.id)
            self_test(language.id, sandbox)
        except MissingToolchainError as error:
            return LanguageCheck(language, "missing", str(error))
        except JudgeError as error:
            return LanguageCheck(language, "broken", str(error))
        return LanguageCheck(language, "works" if language.self_test else "untested", toolchain.description)

    languages = [language for language in all_languages().values() if language.extensions]
    return sorted(in_parallel(check, languages, jobs), key=lambda found: languages.index(found.language))


def measure_speed(sandbox: Sandbox, jobs: int) -> Speed:
    command = build(make_program("workload.c", _WORKLOAD, "c"), sandbox).command(Limits(cpu_seconds=60))
    runs = list(in_parallel(sandbox.run, [command] * (_ROUNDS * jobs), jobs))
    if not all(run.ok for run in runs):
        raise JudgeError("the program that measures speed failed")
    times = [run.cpu_ms for run in runs]
    median = statistics.median(times)
    return Speed(median / BASELINE_MS, max(times) / median - 1)


def inherited_limit_warnings() -> Iterator[str]:
    """Hard limits that only root could lift, and that would make right programs crash."""
    return (
        f"{sentence}, so a program that may have needed more is JE" for _, sentence in caps_below(Limits())
    )
