"""`judge worker`: lend this machine's cores to `judge grade --broker`."""

import argparse
import os
from pathlib import Path

from judge.base.errors import ExitStatus, InputError
from judge.cli.options import add_jobs_option
from judge.languages.python_env import open_python_env


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--broker",
        default=os.environ.get("JUDGE_BROKER"),
        metavar="URL",
        help="the Redis to take work from, as redis://HOST or rediss://HOST (default: $JUDGE_BROKER)",
    )
    add_jobs_option(parser)
    add(
        "--language",
        dest="languages",
        action="append",
        default=[],
        metavar="L",
        help="take submissions in L only (repeatable; default: every language that is installed)",
    )
    add(
        "--python-env",
        dest="python_envs",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help="a venv with the same Python and packages as a grader's --python-env (repeatable)",
    )
    add("--name", help="what results and warnings call this worker (default: HOST:PID)")


def run(args: argparse.Namespace) -> int:
    if not args.broker:
        raise InputError("give --broker URL, or set JUDGE_BROKER")
    try:
        from judge.jobs.cluster.worker import serve
    except ModuleNotFoundError as error:
        raise InputError(f"a worker needs {error.name}: install judgebox with its extra `cluster`") from error
    for path in args.python_envs:
        open_python_env(path)
    serve(args.broker, args.jobs, args.languages, args.name)
    return ExitStatus.OK
