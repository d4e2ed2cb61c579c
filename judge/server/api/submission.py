"""A submission and its result, under Judge0's names and in its units: seconds, and KB of 1024 bytes."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

JUDGE0_VERSION = "1.13.1"
MAX_BATCH = 20
MAX_EXTRACT_KB = 10240
MAX_ADDITIONAL_FILES = 1000
MAX_OPTION_CHARACTERS = 512


class Judge0Status(IntEnum):
    IN_QUEUE = 1
    PROCESSING = 2
    ACCEPTED = 3
    WRONG_ANSWER = 4
    TIME_LIMIT_EXCEEDED = 5
    COMPILATION_ERROR = 6
    SIGSEGV = 7
    SIGXFSZ = 8
    SIGFPE = 9
    SIGABRT = 10
    NZEC = 11
    OTHER = 12
    INTERNAL_ERROR = 13
    EXEC_FORMAT_ERROR = 14

    @property
    def description(self) -> str:
        if self is Judge0Status.OTHER:
            return "Runtime Error (Other)"
        if Judge0Status.SIGSEGV <= self <= Judge0Status.NZEC:
            return f"Runtime Error ({self.name})"
        return self.name.replace("_", " ").title()


@dataclass(frozen=True)
class Judge0Submission:
    language_id: int
    source_code: bytes
    stdin: bytes | None = None
    expected_output: bytes | None = None
    additional_files: bytes | None = None
    """A zip."""
    compiler_options: str | None = None
    command_line_arguments: str | None = None
    callback_url: str | None = None
    cpu_time_limit: float = 5.0
    cpu_extra_time: float = 1.0
    wall_time_limit: float = 10.0
    memory_limit: int = 128_000
    stack_limit: int = 64_000
    max_processes_and_or_threads: int = 60
    max_file_size: int = 1024
    number_of_runs: int = 1
    # A program is one process here, so these two ask for what it gets anyway.
    enable_per_process_and_thread_time_limit: bool = False
    enable_per_process_and_thread_memory_limit: bool = False
    redirect_stderr_to_stdout: bool = False
    enable_network: bool = False


class AllowedRange(NamedTuple):
    least: float
    most: float
    """An int, if only whole numbers are meant."""


RANGES = {
    "cpu_time_limit": AllowedRange(0, 15.0),
    "cpu_extra_time": AllowedRange(0, 5.0),
    "wall_time_limit": AllowedRange(1, 20.0),
    "memory_limit": AllowedRange(2048, 512_000),
    "stack_limit": AllowedRange(0, 128_000),
    "max_processes_and_or_threads": AllowedRange(1, 120),
    "max_file_size": AllowedRange(0, 4096),
    "number_of_runs": AllowedRange(1, 20),
}
SWITCHES = (
    "enable_per_process_and_thread_time_limit",
    "enable_per_process_and_thread_memory_limit",
    "redirect_stderr_to_stdout",
    "enable_network",
)


@dataclass(frozen=True)
class Judge0Result:
    status_id: int
    stdout: bytes | None = None
    stderr: bytes | None = None
    compile_output: bytes | None = None
    message: str | None = None
    exit_code: int | None = None
    exit_signal: int | None = None
    time: float | None = None
    wall_time: float | None = None
    memory: int | None = None


@dataclass(frozen=True)
class Judge0Record:
    """All that is known under one token. Times are seconds since 1970."""

    token: str
    submission: Judge0Submission
    created_at: float
    result: Judge0Result = Judge0Result(Judge0Status.IN_QUEUE)
    finished_at: float | None = None
