"""The ICPC problem package format: versions 2025-09, 2023-07 and legacy.

`reader` makes the Problem. What is here is for those who check a package, and works on a folder that has
no test data yet too.
"""

from judge.formats.icpc.examples import read_examples, unreadable_examples, unused_patterns
from judge.formats.icpc.package import Package
from judge.formats.icpc.validation import (
    InputValidator,
    ValidationCases,
    read_input_validators,
    read_validation_cases,
)
from judge.model.expectations import Example, Expectation, unmet_expectations

__all__ = [
    "Example",
    "Expectation",
    "InputValidator",
    "Package",
    "ValidationCases",
    "read_examples",
    "read_input_validators",
    "read_validation_cases",
    "unmet_expectations",
    "unreadable_examples",
    "unused_patterns",
]
