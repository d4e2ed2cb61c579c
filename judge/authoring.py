"""All that testgen may take from judge, beside the public API, `judge.base` and the shared options.

It is the joint between the two packages, and no part of the public API.
"""

from typing import TYPE_CHECKING

from judge.base.lazy import lazy_names
from judge.checkers.overview import LoggedBound, Overview
from judge.checkers.testlib import calls
from judge.checkers.validators import ValidatorRunner, group_given, groups_never_given, validator_arguments
from judge.formats import read_problem
from judge.formats.catalog import BUNDLED, locate_problem
from judge.formats.icpc.materials import check_settings
from judge.formats.textfiles import clean_file
from judge.formats.tree import MAX_DEPTH, Tree
from judge.grading import judge_case, run_solution
from judge.grading.examiners import with_room_for_sanitizers
from judge.grading.examples import grade_example
from judge.grading.failures import explain_compile_log, judge_run
from judge.grading.opening import load_with_time_limit
from judge.grading.overrides import apply_overrides
from judge.grading.tasks.batch import check_output
from judge.languages import Executable, build, detect_language, find_toolchain
from judge.languages.building import syntax_errors
from judge.languages.cache import TemporaryBuilds
from judge.languages.definitions import counts_as, get_language
from judge.languages.loading import load_trusted_program
from judge.languages.preparing import prepare_program, with_build_settings
from judge.model import (
    OUTPUTS,
    TOOL_LIMITS,
    Aggregation,
    Case,
    Group,
    InputValidator,
    Judgement,
    OutputOnly,
    Recipe,
    Unmade,
    map_cases,
)
from judge.model.expectations import Example, short_verdict, unmet_expectations
from judge.model.problem import empty_answer_notices
from judge.model.scoring import prerequisites, summarise
from judge.report.terminal import explain, paint
from judge.sandbox import Limit, Profile, RunResult, Sandbox
from judge.sandbox.retrying import undisturbed_run
from judge.sandbox.warm import with_fork_servers

if TYPE_CHECKING:
    from judge.contest.contest_file import list_problems
    from judge.contest.definition import contest_file_in, open_contest
    from judge.contest.sent_programs import programs_sent
    from judge.formats.exporting import WRITERS, export_problem
    from judge.formats.icpc.native import NativeBundle, as_native
    from judge.formats.plain.kit import write_kit
    from judge.formats.writing.bundle import Bundle, check_destination, safe_name
    from judge.formats.writing.refusal import NotExportableError
    from judge.statement.booklet import PageStyle, make_booklet
    from judge.statement.pdf import as_pdf
    from judge.statement.web_page import as_web_page
else:
    # Only a few commands need the writers, which are slow to import.
    __getattr__ = lazy_names(
        __name__,
        {
            "judge.contest.contest_file": "list_problems",
            "judge.contest.definition": "contest_file_in open_contest",
            "judge.contest.sent_programs": "programs_sent",
            "judge.formats.exporting": "WRITERS export_problem",
            "judge.formats.icpc.native": "NativeBundle as_native",
            "judge.formats.plain.kit": "write_kit",
            "judge.formats.writing.bundle": "Bundle check_destination safe_name",
            "judge.formats.writing.refusal": "NotExportableError",
            "judge.statement.booklet": "PageStyle make_booklet",
            "judge.statement.pdf": "as_pdf",
            "judge.statement.web_page": "as_web_page",
        },
    )

__all__ = [
    "BUNDLED",
    "MAX_DEPTH",
    "OUTPUTS",
    "TOOL_LIMITS",
    "WRITERS",
    "Aggregation",
    "Bundle",
    "Case",
    "Example",
    "Executable",
    "Group",
    "InputValidator",
    "Judgement",
    "Limit",
    "LoggedBound",
    "NativeBundle",
    "NotExportableError",
    "OutputOnly",
    "Overview",
    "PageStyle",
    "Profile",
    "Recipe",
    "RunResult",
    "Sandbox",
    "TemporaryBuilds",
    "Tree",
    "Unmade",
    "ValidatorRunner",
    "apply_overrides",
    "as_native",
    "as_pdf",
    "as_web_page",
    "build",
    "calls",
    "check_destination",
    "check_output",
    "check_settings",
    "clean_file",
    "contest_file_in",
    "counts_as",
    "detect_language",
    "empty_answer_notices",
    "explain",
    "explain_compile_log",
    "export_problem",
    "find_toolchain",
    "get_language",
    "grade_example",
    "group_given",
    "groups_never_given",
    "judge_case",
    "judge_run",
    "list_problems",
    "load_trusted_program",
    "load_with_time_limit",
    "locate_problem",
    "make_booklet",
    "map_cases",
    "open_contest",
    "paint",
    "prepare_program",
    "prerequisites",
    "programs_sent",
    "read_problem",
    "run_solution",
    "safe_name",
    "short_verdict",
    "summarise",
    "syntax_errors",
    "undisturbed_run",
    "unmet_expectations",
    "validator_arguments",
    "with_build_settings",
    "with_fork_servers",
    "with_room_for_sanitizers",
    "write_kit",
]
