"""The workers as a grader sees them, and what it should know about their differences."""

from collections.abc import Iterable

from redis import Redis

from judge import __version__
from judge.base.console import tell
from judge.jobs.cluster.board import Board
from judge.jobs.cluster.messages import Needs, Offer

TOLERATED_SPEED_RATIO = 1.25


class Fleet:
    def __init__(self, redis: Redis) -> None:
        self._board = Board(redis, Offer)
        self.workers: list[Offer] = []
        """Those that run our version of judgebox, at the last `refresh`."""
        self._slots: dict[Needs, int] = {}
        self._warned: set[str] = set()
        self._slowness: dict[float, str] = {}
        self._compilers: dict[str, dict[str, str]] = {}

    def refresh(self) -> None:
        offers = self._board.read()
        self.workers = [offer for offer in offers if offer.version == __version__]
        self._slots.clear()
        for offer in offers:
            if offer.version != __version__:
                cause = f"runs judgebox {offer.version}, not {__version__}, and gets no work"
                self._warn(f"version {offer.version}", f"worker {offer.name} {cause}")

    def slots(self, needs: Needs) -> int:
        if needs not in self._slots:
            self._slots[needs] = sum(worker.slots for worker in self.workers if worker.meets(needs))
        return self._slots[needs]

    def warn_of_differences(self, wanted: Iterable[Needs]) -> None:
        """Among all the workers, past and present, that could take such jobs."""
        for needs in wanted:
            compilers = self._compilers.setdefault(needs.language, {})
            for worker in self.workers:
                if worker.meets(needs):
                    compilers.setdefault(worker.compilers[needs.language].description, worker.name)
                    if worker.slowness:
                        self._slowness[worker.slowness] = worker.name
            if len(compilers) > 1:
                names = "; ".join(f"{name} has {compiler}" for compiler, name in compilers.items())
                self._warn(names, f"workers differ in their toolchain for {needs.language}: {names}")
        least, most = min(self._slowness, default=1), max(self._slowness, default=1)
        if most > least * TOLERATED_SPEED_RATIO:
            slow, fast = self._slowness[most], self._slowness[least]
            self._warn(
                f"speed {slow}",
                f"workers differ in speed: a program takes {most / least:.2f} times as long on {slow} "
                f"as on {fast}, so a verdict near the time limit depends on who grades it",
            )

    def _warn(self, subject: str, message: str) -> None:
        if subject not in self._warned:
            self._warned.add(subject)
            tell(f"warning: {message}")
