"""An option that is given twice. Left to itself, argparse keeps the last value and drops the rest unsaid."""

import argparse

_DESTINATIONS = ("out", "broker")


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
            cause = "given twice with different values, but it takes only one"
            if not (isinstance(values, int | float) or self.dest in _DESTINATIONS):
                raise argparse.ArgumentError(self, cause)
            from judge.base.console import print_notices

            print_notices([f"{option_string}: {cause}: the last is used, for every problem"])
        self._is_given = True
        setattr(namespace, self.dest, values)
