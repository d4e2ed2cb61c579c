"""Judging one submission."""

from judge.grading.case import judge_case
from judge.grading.running import run_solution
from judge.grading.submission import grade

__all__ = ["grade", "judge_case", "run_solution"]
