"""The way of a submission: onto the disk, through a slot, and with its result onto the disk again."""

import time
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from judge.base.console import tell
from judge.base.errors import JudgeboxError, JudgeError
from judge.base.text import printable
from judge.sandbox import Sandbox
from judge.server.api.builds import RecentBuilds
from judge.server.api.callbacks import CallbackSender
from judge.server.api.running import run_submission
from judge.server.api.slots import ApiSlots, Result
from judge.server.api.store import ApiStore
from judge.server.api.submission import Judge0Record, Judge0Result, Judge0Status, Judge0Submission

_SECONDS_BETWEEN_TRIES = 1
_EARLIER_CLIENTS = ""
"""The file holds no tokens or addresses, so all that the last server left takes one turn together."""


class Judge0Receipt(NamedTuple):
    token: str
    finished: Future[Judge0Record]


@dataclass
class Judge0Queue:
    store: ApiStore
    slots: ApiSlots
    callbacks: CallbackSender
    sandbox: Sandbox
    builds: RecentBuilds
    _running: set[str] = field(default_factory=set)

    def accept(self, submissions: Sequence[Judge0Submission], client: str) -> list[Judge0Receipt]:
        """All of them, or none."""
        records = [Judge0Record(str(uuid.uuid4()), submission, time.time()) for submission in submissions]
        with self.slots.room_for(len(records), client):
            self.store.add(records)
            return [self._enqueue(record.token, client) for record in records]

    def resume(self) -> int:
        """Takes up what the last server left, and returns how many that is."""
        return len([self._enqueue(token, _EARLIER_CLIENTS) for token in self.store.unfinished()])

    def find(self, token: str) -> Judge0Record | None:
        is_running = token in self._running  # Asked first, so that no status seems to go backwards.
        record = self.store.find(token)
        if record and record.finished_at is None and is_running:
            return replace(record, result=Judge0Result(Judge0Status.PROCESSING))
        return record

    def _enqueue(self, token: str, client: str) -> Judge0Receipt:
        """Only the token waits in memory."""
        return Judge0Receipt(token, self.slots.submit(partial(self._process, token), client))

    def _process(self, token: str) -> Judge0Record:
        self._running.add(token)
        try:
            record = self._patiently(partial(self.store.find, token))
            assert record is not None
            record = replace(record, result=self._result_of(record), finished_at=time.time())
            self._patiently(partial(self.store.finish, record))
        finally:
            self._running.remove(token)
        if record.submission.callback_url:
            self.callbacks.send(token)
        return record

    def _result_of(self, record: Judge0Record) -> Judge0Result:
        try:
            return run_submission(record.submission, self.builds, self.sandbox)
        except Exception as error:
            if self.sandbox.closed:  # We are stopping. It stays unfinished, for the next start.
                raise
            cause = printable(str(error) if isinstance(error, JudgeboxError | OSError) else repr(error))
            tell(f"submission {record.token}: {cause}")
            return Judge0Result(Judge0Status.INTERNAL_ERROR, message=cause)

    def _patiently(self, use_store: Callable[[], Result]) -> Result:
        """While the disk fails the slot waits, or its client would poll for ever."""
        is_first_try = True
        while True:
            try:
                return use_store()
            except JudgeError as error:
                if self.sandbox.closed:
                    raise
                if is_first_try:
                    tell(f"{error}; trying again until it works")
            is_first_try = False
            time.sleep(_SECONDS_BETWEEN_TRIES)
