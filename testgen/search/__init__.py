"""Looks for a valid input on which a program fails, and shrinks it. `stress` and `mutate` share it."""

from testgen.search.failures import Failure, Found, ProgramUnderTest, Test, find, minimise
from testgen.search.inputs import Inputs, Tools
from testgen.search.warm import with_fork_servers

__all__ = [
    "Failure",
    "Found",
    "Inputs",
    "ProgramUnderTest",
    "Test",
    "Tools",
    "find",
    "minimise",
    "with_fork_servers",
]
