"""Slows the guessing of tokens."""

from limits import parse

from judge.base.blob import digest_of
from judge.server.rate_counter import RateCounter

_GUESSES = parse("10 per minute")
_SAME_GUESS = parse("1 per minute")


class TokenGuesses:
    def __init__(self) -> None:
        self._rates = RateCounter()

    def seconds_to_wait(self, sender: str) -> int:
        """0 if it may try a token now."""
        return (
            0 if self._rates.has_room(_GUESSES, sender) else self._rates.seconds_until_reset(_GUESSES, sender)
        )

    def count(self, sender: str, wrong_token: str) -> None:
        """A client that repeats an old token learns nothing, and must not lock out its neighbours."""
        if self._rates.count(_SAME_GUESS, digest_of(sender, wrong_token)):
            self._rates.count(_GUESSES, sender)
