"""The grader's side of one run: keeps the queues fed, and sees every job through to one outcome."""

import os
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice

from redis import Redis, RedisError

from judge import __version__
from judge.base.blob import Blob
from judge.base.console import tell
from judge.base.errors import JudgeError
from judge.base.text import one_line
from judge.jobs import codec
from judge.jobs.cluster import contents
from judge.jobs.cluster.board import HEARTBEAT_SECONDS, SILENCE_SECONDS, Board
from judge.jobs.cluster.connection import Broker
from judge.jobs.cluster.fleet import Fleet
from judge.jobs.cluster.messages import Lane, Needs, Reply, Run, Ticket, check_report, tools_of
from judge.jobs.cluster.patience import Wait
from judge.jobs.cluster.queues import Sender
from judge.jobs.execution import Job, Outcome, failure
from judge.model import Problem, Verdict

MAX_FAILURES = 3
NO_WORKER = "no worker is connected to {}: start `judge worker` with the same broker"

_TICKETS_PER_SLOT = 3
"""One running, and enough queued that no slot waits for the grader."""
_BATCH = 200
"""Jobs read in one step, so that heartbeats stay on time."""
_STEP_SECONDS = 0.25


class _Parcel:
    """A problem, ready to travel."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        text, self.contents = contents.pack(problem)
        description = Blob(text.encode())
        self.digest = description.digest()
        self.contents[self.digest] = description
        self.tools = tools_of(problem)
        self.renew_at = 0.0

    def renew(self, redis: Redis) -> None:
        if (now := time.monotonic()) >= self.renew_at:
            contents.upload(redis, self.contents)
            self.renew_at = now + contents.KEEP_SECONDS / 4


@dataclass
class _Open:
    """A job that has no outcome yet."""

    job: Job
    parcel: _Parcel
    needs: Needs
    failures: int = 0
    serial: int | None = None
    """Of the ticket that is out."""
    delivery: str = ""


class Dispatch:
    def __init__(self, broker: Broker, fleet: Fleet, patience: float) -> None:
        self._broker, self._fleet = broker, fleet
        self._id = os.urandom(8).hex()
        self._board = Board(broker.redis, Run)
        self._sender = Sender(broker.redis, self._id)
        self._serials = count()
        self._parcels: dict[int, _Parcel] = {}
        self._lanes: set[Lane] = set()
        self._open: dict[str, _Open] = {}
        # Each open job is in one of these three.
        self._waiting: defaultdict[Needs, dict[str, _Open]] = defaultdict(dict)
        self._sent: defaultdict[Needs, dict[str, _Open]] = defaultdict(dict)
        self._again: dict[str, _Open] = {}
        self._next_inspection = self._forgiving_until = 0.0
        self._for_broker, self._for_anyone = Wait(patience), Wait(patience)
        self._for_worker: defaultdict[Needs, Wait] = defaultdict(lambda: Wait(patience))

    def run(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        remaining, has_more = iter(jobs), True
        while has_more or self._open:
            wanted = self._wanted()
            admitted = [self._admit(job) for job in islice(remaining, wanted)]
            has_more = has_more and len(admitted) == wanted
            try:
                self._send()
                is_hungry = has_more and self._wanted() > 0
                if time.monotonic() >= self._next_inspection:
                    yield from self._inspect()
                elif self._open:
                    yield from self._collect(0 if is_hungry else _STEP_SECONDS)
            except RedisError as error:
                self._endure(error)
        with suppress(RedisError):  # A worker may have joined, and graded, since the last inspection.
            self._fleet.refresh()
            self._fleet.warn_of_differences(self._waiting)

    def close(self) -> None:
        """Jobs that are running go on to their end; no others start."""
        with suppress(RedisError):
            self._board.withdraw()
            self._sender.purge(self._lanes)

    def _wanted(self) -> int:
        """Jobs that wait for a scarce language do not count, so they hold up no others."""
        room = _TICKETS_PER_SLOT * sum(worker.slots for worker in self._fleet.workers)
        sendable = (
            min(len(self._sent[needs]) + len(waiting), self._room(needs))
            for needs, waiting in self._waiting.items()
        )
        return min(_BATCH, max(room - sum(sendable), not self._open))

    def _room(self, needs: Needs) -> int:
        return _TICKETS_PER_SLOT * self._fleet.slots(needs)

    def _admit(self, job: Job) -> _Open:
        if id(job.problem) not in self._parcels:
            self._parcels[id(job.problem)] = _Parcel(job.problem)
        parcel = self._parcels[id(job.problem)]
        entry = _Open(job, parcel, Needs(job.program.language, parcel.tools))
        self._open[job.id] = self._waiting[entry.needs][job.id] = entry
        return entry

    def _send(self) -> None:
        batch = [(entry, Lane(entry.needs, urgent=True)) for entry in islice(self._again.values(), _BATCH)]
        for needs, waiting in self._waiting.items():
            room = min(_BATCH, max(0, self._room(needs) - len(self._sent[needs])))
            batch += [(entry, Lane(needs)) for entry in islice(waiting.values(), room)]
        if not batch:
            return
        if new_lanes := {lane for _, lane in batch} - self._lanes:
            self._lanes |= new_lanes
            self._post()
        tickets, sources = [], {}
        for entry, lane in batch:
            job, (program, files) = entry.job, contents.pack(entry.job.program)
            tickets.append(
                (lane, Ticket(job.id, next(self._serials), entry.parcel.digest, program, job.known))
            )
            sources.update(files)
        for parcel in {entry.parcel for entry, _ in batch}:
            parcel.renew(self._broker.redis)
        contents.upload(self._broker.redis, sources)
        for (lane, ticket), delivery in zip(tickets, self._sender.send(tickets), strict=True):
            entry = (self._again if lane.urgent else self._waiting[lane.needs]).pop(ticket.job)
            entry.serial, entry.delivery = ticket.serial, delivery
            self._sent[lane.needs][ticket.job] = entry

    def _post(self) -> None:
        if not self._board.post(Run(self._id, __version__, tuple(self._lanes))):
            self._distrust_broker()

    def _inspect(self) -> Iterator[Outcome]:
        self._fleet.refresh()
        # In this order: a reply is in before its ticket is gone, and if Redis was emptied, so is our notice.
        underway = self._sender.underway(self._lanes)
        yield from self._collect(0)
        self._post()
        self._for_broker.end(f"the broker {self._broker.address} is back")
        self._next_inspection = time.monotonic() + HEARTBEAT_SECONDS / 2
        for entry in [entry for sent in self._sent.values() for entry in sent.values()]:
            if entry.delivery in underway:
                continue
            if time.monotonic() < self._forgiving_until:
                self._send_again(entry)
            else:
                yield from self._fail(entry, "its worker died or stopped answering")
        self._fleet.warn_of_differences(self._waiting)
        yield from self._give_up_on_unserved()

    def _collect(self, wait_seconds: float) -> Iterator[Outcome]:
        for text in self._sender.replies(wait_seconds):
            try:
                reply = codec.loads(Reply, text)
            except codec.DecodeError as error:
                tell(f"warning: ignored a reply that is {error}")
                continue
            if entry := self._open.get(reply.job):
                yield from self._receive(entry, reply)

    def _receive(self, entry: _Open, reply: Reply) -> Iterator[Outcome]:
        """A result counts whichever ticket it answers; a failure, only for the latest."""
        worker, report, trouble = one_line(reply.worker), reply.report, reply.trouble
        outcome = None
        if report:
            try:
                check_report(report, reply.toolchain, entry.job)
            except ValueError as error:
                trouble = f"the report was refused: {error}"
            else:
                outcome = Outcome(reply.job, report, worker, reply.toolchain)
                messages = (case.message for case in report.cases if case.verdict is Verdict.JE)
                trouble = report.message or next(messages, "")
        if outcome and outcome.report.verdict is not Verdict.JE:
            yield self._finish(entry, outcome)
        elif reply.serial == entry.serial:
            yield from self._fail(entry, f"{worker}: {trouble}", worker, outcome)

    def _fail(
        self, entry: _Open, cause: str, worker: str = "", outcome: Outcome | None = None
    ) -> Iterator[Outcome]:
        entry.failures += 1
        job = entry.job
        if entry.failures >= MAX_FAILURES:
            cause = f"{MAX_FAILURES} attempts failed; the last: {cause}"
            yield self._finish(entry, outcome or failure(job, cause, worker))
            return
        if not outcome:  # a broken package would say the same for every student
            tell(f"trying {job.program.name} for {job.problem.id} again: {cause:.300}")
        entry.parcel.renew_at = 0
        self._send_again(entry)

    def _send_again(self, entry: _Open) -> None:
        entry.serial = None
        self._again[entry.job.id] = self._sent[entry.needs].pop(entry.job.id)

    def _finish(self, entry: _Open, outcome: Outcome) -> Outcome:
        for jobs in (self._open, self._waiting[entry.needs], self._sent[entry.needs], self._again):
            jobs.pop(entry.job.id, None)
        return outcome

    def _give_up_on_unserved(self) -> Iterator[Outcome]:
        if not self._open or time.monotonic() < self._forgiving_until:
            return
        if not self._fleet.workers:
            if self._for_anyone.is_in_vain(cause := NO_WORKER.format(self._broker.address)):
                raise JudgeError(cause)
            return
        self._for_anyone.end("a worker has connected")
        for needs, waiting in self._waiting.items():
            wait, cause = self._for_worker[needs], f"no worker takes {needs}"
            if self._fleet.slots(needs):
                wait.end(f"a worker now takes {needs}")
            elif (waiting or self._sent[needs]) and wait.is_in_vain(cause):
                for entry in [entry for entry in self._open.values() if entry.needs == needs]:
                    yield self._finish(entry, failure(entry.job, cause, ""))

    def _endure(self, error: RedisError) -> None:
        if self._for_broker.is_in_vain(cause := self._broker.explain(error)):
            raise JudgeError(f"{cause}. The results so far are stored: run the same command again") from None
        time.sleep(_STEP_SECONDS)
        self._distrust_broker()

    def _distrust_broker(self) -> None:
        """It may have lost anything, and workers need a moment to come back. That is no job's failure."""
        self._forgiving_until = time.monotonic() + SILENCE_SECONDS + HEARTBEAT_SECONDS
        for parcel in self._parcels.values():
            parcel.renew_at = 0
