"""judge list"""

import argparse

from judge.base.errors import ExitStatus
from judge.formats.catalog import bundled_ids, load_problem
from judge.report.problems import list_problems


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none."""


def run(args: argparse.Namespace) -> int:
    print(list_problems(map(load_problem, bundled_ids())))
    return ExitStatus.OK
