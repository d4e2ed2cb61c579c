"""The values that every part of judgebox shares, and the rules of scoring. Nothing here runs a program."""

from judge.model.problem import (
    Aggregation,
    Case,
    Checker,
    FileIo,
    Group,
    LegacyGrader,
    Problem,
    map_cases,
    map_limits,
)
from judge.model.program import COMPILE_LIMITS, TOOL_LIMITS, Limits, Program
from judge.model.report import CaseResult, GroupResult, Judgement, Report, Verdict

__all__ = [
    "COMPILE_LIMITS",
    "TOOL_LIMITS",
    "Aggregation",
    "Case",
    "CaseResult",
    "Checker",
    "FileIo",
    "Group",
    "GroupResult",
    "Judgement",
    "LegacyGrader",
    "Limits",
    "Problem",
    "Program",
    "Report",
    "Verdict",
    "map_cases",
    "map_limits",
]
