"""judge completion SHELL, and the answers that a shell then gets to Tab."""

import argparse
import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import argcomplete
from argcomplete.completers import BaseCompleter, DirectoriesCompleter, FilesCompleter

from judge.base.errors import ExitStatus, InputError
from judge.cli.repeats import StoreOnce

_NO_PATHS = ("N", "MB", "SECONDS", "FACTOR", "PERCENT", "S", "L", "URL", "TEXT", "GLOB", "MACRO", "FLAGS")
"""Metavars for which file names would be noise."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish"), help="the shell that will read the script")


def run(args: argparse.Namespace) -> int:
    print(argcomplete.shellcode(["judge", "testgen"], shell=args.shell))
    return ExitStatus.OK


def complete(parser_for: Callable[[Sequence[str]], argparse.ArgumentParser], commands: Iterable[str]) -> None:
    """Answer the shell, and end the process. Only the command on its line is imported."""
    named = [word for word in os.environ.get("COMP_LINE", "").split() if word in commands]
    argcomplete.safe_actions.add(StoreOnce)  # Else it loses count of the positional arguments.
    argcomplete.autocomplete(
        parser_for(named[:1]), always_complete_options=False, default_completer=_ValueCompleter()
    )


class _ValueCompleter(BaseCompleter):
    """Goes by what `--help` calls an argument, so that commands need not know of completion."""

    def __call__(
        self, *, prefix: str, action: argparse.Action, parser: argparse.ArgumentParser, **_: Any
    ) -> list[str]:
        completer = DirectoriesCompleter() if action.metavar == "DIR" else FilesCompleter()
        paths = [] if action.metavar in _NO_PATHS else sorted(completer(prefix))
        try:
            return [*_names(action, parser), *paths]
        except InputError:  # A broken languages.toml is for the command itself to report.
            return paths


def _names(action: argparse.Action, parser: argparse.ArgumentParser) -> Iterable[str]:
    if "PROBLEM" in str(action.metavar):
        from judge.formats.catalog import bundled_ids

        return bundled_ids()
    # A statement's language is a human one.
    if "--language" in action.option_strings and parser.prog != "testgen statement":
        from judge.languages.definitions import all_languages

        return [key for key, language in all_languages().items() if language.extensions]
    if "--checker" in action.option_strings:
        from judge.checkers import BUILT_IN

        return BUILT_IN
    return ()
