"""Where a command's submissions are graded: here, or on a broker's workers."""

import argparse
import importlib
import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from judge.base.errors import InputError
from judge.jobs.execution import LiveExecutor
from judge.jobs.local import open_local


def add_broker_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--broker",
        default=os.environ.get("JUDGE_BROKER"),
        metavar="URL",
        help="hand the work to `judge worker`s through this Redis (default: $JUDGE_BROKER)",
    )


def open_executor(args: argparse.Namespace, hidden: Sequence[Path]) -> AbstractContextManager[LiveExecutor]:
    if not args.broker:
        return open_local(args.jobs, no_sandbox=args.no_sandbox, hidden=hidden)
    if args.no_sandbox:
        raise InputError("--no-sandbox cannot be used with a broker: workers always use their sandbox")
    try:
        cluster = importlib.import_module("judge.jobs.cluster")
    except ModuleNotFoundError as error:
        raise InputError(f"--broker needs {error.name}: install judgebox with its extra `cluster`") from error
    executor: AbstractContextManager[LiveExecutor] = cluster.open_cluster(args.broker)
    return executor
