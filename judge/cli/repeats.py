"""An option that is given twice. Left to itself, argparse keeps the last value and drops the rest unsaid."""

import argparse

from judge.base.errors import InputError

_OVERRIDDEN = "overridden"
_DESTINATIONS = ("out", "broker")
_PER_PROBLEM = ("--time-limit", "--time-scale", "--memory-limit")


class StoreOnce(argparse.Action):
    """Scripts rely on overriding a number, or where things go. A second value of anything else is refused."""

    _is_given = False

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        if self._is_given and values != getattr(namespace, self.dest):
            if not (isinstance(values, int | float) or self.dest in _DESTINATIONS):
                raise argparse.ArgumentError(self, "given twice with different values, but it takes only one")
            vars(namespace).setdefault(_OVERRIDDEN, []).append(self.option_strings[-1])
        self._is_given = True
        setattr(namespace, self.dest, values)


def tell_overridden(args: argparse.Namespace) -> None:
    """With several problems, two limits look like one for each, which would be graded wrongly."""
    for flag in getattr(args, _OVERRIDDEN, ()):
        from judge.base.console import print_notices

        if flag in _PER_PROBLEM and len(getattr(args, "problems", ())) > 1:
            raise InputError(f"{flag}: given twice with different values, but one serves all the problems")
        print_notices([f"{flag}: given twice with different values; only the last is used"])
