"""The ICPC problem package format, which is judgebox's own: versions 2025-09, 2023-07 and legacy."""

from typing import TYPE_CHECKING

from judge.base.lazy import lazy_names
from judge.formats.format import Format, holds

if TYPE_CHECKING:
    from judge.formats.icpc.examples import read_examples, unreadable_examples, unused_patterns
    from judge.formats.icpc.package import Package
    from judge.formats.icpc.validation import read_input_validators, read_validation_cases
    from judge.model import InputValidator, ValidationCases
    from judge.model.expectations import Example, Expectation, unmet_expectations
else:
    __getattr__ = lazy_names(
        __name__,
        {
            ".examples": "read_examples unreadable_examples unused_patterns",
            ".package": "Package",
            ".validation": "read_input_validators read_validation_cases",
            "judge.model.expectations": "Example Expectation unmet_expectations",
            "judge.model": "InputValidator ValidationCases",
        },
    )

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

CONFIG, DOMJUDGE_CONFIG = "problem.yaml", "domjudge-problem.ini"
FORMAT = Format(
    config_files=(CONFIG, DOMJUDGE_CONFIG),
    recognises=lambda folder: holds(folder, CONFIG, DOMJUDGE_CONFIG),
    reader=f"{__name__}.reader:read_icpc",
    writers={"icpc": f"{__name__}.writer:as_icpc", "icpc-legacy": f"{__name__}.legacy_writer:as_legacy"},
)
