"""The judging options of a command that takes a whole contest."""

import argparse
from dataclasses import replace

from judge.cli.options import overrides_from
from judge.contest.definition import Contest
from judge.contest.file_io import assign_file_io
from judge.contest.names import ProblemNames


def with_judging_options(contest: Contest, args: argparse.Namespace) -> Contest:
    """An option goes before what a contest file says."""
    served = [id for id in contest.ids if contest.overrides_of(id).file_io]
    names = ProblemNames(contest.ids, contest.aliases)
    problems, file_io = assign_file_io(args.file_ios or (), contest.problems, names, served)
    overrides = {id: overrides_from(args, contest.overrides_of(id)) for id in contest.ids}
    overrides |= {id: replace(overrides[id], file_io=files) for id, files in file_io.items()}
    return replace(contest, problems=problems, overrides=overrides)
