"""Looks for a valid input on which a program fails, and shrinks it. `stress` and `mutate` share it."""

from judge.authoring import with_fork_servers
from testgen.search.failures import Failure, Found, ProgramUnderTest, Test, find, minimise
from testgen.search.inputs import Inputs, Tools

Suspect, warmed = ProgramUnderTest, with_fork_servers  # as they were released

__all__ = [
    "Failure",
    "Found",
    "Inputs",
    "ProgramUnderTest",
    "Suspect",
    "Test",
    "Tools",
    "find",
    "minimise",
    "warmed",
    "with_fork_servers",
]
