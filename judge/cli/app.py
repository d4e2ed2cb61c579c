"""Runs one subcommand of `judge` or `testgen`, and turns errors into a message and an exit status."""

import argparse
import gc
import importlib
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext

from judge.base.errors import ExitStatus, JudgeboxError
from judge.base.streams import flush_stdout, guard_streams
from judge.cli.repeats import StoreOnce


def dispatch(name: str, summary: str, commands: Mapping[str, str], argv: Sequence[str] | None) -> int:
    """Command `x` is the module `<name>.cli.x`, with `add_arguments(parser)` and `run(args) -> int`."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    guard_streams()
    if "_ARGCOMPLETE" in os.environ:  # A shell asks what may follow.
        from judge.cli.completion import complete

        complete(lambda words: _parser(name, summary, commands, words), commands)
    try:
        with _importing_for_good() if argv is None else nullcontext():  # Else the process is a caller's.
            parser = _parser(name, summary, commands, arguments)
        args = parser.parse_args(_with_flags_attached(arguments))
        status = int(args.run(args))
        flush_stdout()
    except KeyboardInterrupt:
        return _fail(name, "interrupted", ExitStatus.INTERRUPTED)
    except (JudgeboxError, OSError) as error:
        return report_error(name, error)
    except Exception as error:
        if os.environ.get("JUDGE_TRACEBACK"):
            raise
        # Python's own exit status for a crash is 1, which here would blame the solution.
        cause = f"internal error: {error!r} (JUDGE_TRACEBACK=1 shows where)"
        return _fail(name, cause, ExitStatus.JUDGE_ERROR)
    return status


def report_error(name: str, error: JudgeboxError | OSError) -> int:
    """Print it, and return its exit status."""
    if isinstance(error, JudgeboxError):
        return _fail(name, str(error), error.exit_status)
    about_a_path = FileNotFoundError | FileExistsError | PermissionError
    is_users = isinstance(error, about_a_path | IsADirectoryError | NotADirectoryError)
    cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    return _fail(name, cause, ExitStatus.BAD_INPUT if is_users else ExitStatus.JUDGE_ERROR)


def _with_flags_attached(arguments: Sequence[str]) -> list[str]:
    """In `--flags -Wall`, argparse would take the value for another option."""
    words = iter(arguments)
    return [f"--flags={next(words, '')}" if word == "--flags" else word for word in words]


@contextmanager
def _importing_for_good() -> Iterator[None]:
    """Searching the modules for garbage, as they load and again at exit, takes a tenth of a short run."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _parser(
    name: str, summary: str, commands: Mapping[str, str], arguments: Sequence[str]
) -> argparse.ArgumentParser:
    from judge import __version__

    parser = argparse.ArgumentParser(prog=name, description=summary)
    parser.add_argument("--version", action="version", version=f"judgebox {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    chosen = arguments[0] if arguments and arguments[0] in commands else None
    for command in [chosen] if chosen else commands:
        purpose = commands[command]
        # Abbreviated flags would stop working whenever a later release adds a similar one.
        subparser = subparsers.add_parser(command, help=purpose, description=purpose, allow_abbrev=False)
        if chosen:  # importing every command would triple the start-up time
            module = importlib.import_module(f"{name}.cli.{command}")
            subparser.register("action", None, StoreOnce)
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
    return parser


def _fail(name: str, cause: str, status: int) -> int:
    from judge.base.text import printable

    print(f"{name}: {printable(cause)}", file=sys.stderr)
    return status
