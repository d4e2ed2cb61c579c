"""Lets a browser wait until there is news for it."""

import asyncio
import secrets
from collections import Counter
from contextlib import suppress

_EVERYONE = 0


class ChangeFeed:
    """Any thread may announce one. Nobody hears of another's, which would tell of a frozen verdict."""

    def __init__(self) -> None:
        self._run = secrets.token_hex(4)
        self._counts = Counter[int]()
        self._events: dict[int, asyncio.Event] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._is_closed = False

    def stamp(self, account: int) -> str:
        """Differs after each change for the account, and after a restart."""
        return f"{self._run}.{self._counts[_EVERYONE]}.{self._counts[account]}"

    def announce(self, account: int = _EVERYONE) -> None:
        self._counts[account] += 1
        if self._loop and (account == _EVERYONE or account in self._events):
            with suppress(RuntimeError):  # The loop has ended.
                self._loop.call_soon_threadsafe(self._wake, account)

    async def wait(self, account: int, stamp: str, seconds: float) -> None:
        """Until the account's stamp is another, or the time is up."""
        self._loop = asyncio.get_running_loop()
        event = self._events.setdefault(account, asyncio.Event())
        if stamp == self.stamp(account) and not self._is_closed:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await event.wait()

    def close(self) -> None:
        """So that the server need not wait for them to stop."""
        self._is_closed = True
        self.announce()

    def _wake(self, account: int) -> None:
        for each in list(self._events) if account == _EVERYONE else [account]:
            if event := self._events.pop(each, None):
                event.set()
