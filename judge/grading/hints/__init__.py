"""Why a program failed, where the cause is a known habit or slip. A hint never changes a verdict.

It becomes part of the message, so it quotes the source at most, never test data or output.
"""

from judge.grading.hints.compiling import hints_for_compile_log
from judge.grading.hints.evidence import Evidence
from judge.grading.hints.running import THREAD_CRASH, with_hint

__all__ = ["THREAD_CRASH", "Evidence", "hints_for_compile_log", "with_hint"]
