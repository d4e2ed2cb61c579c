"""The grader's side of one run: keeps the pools' queues fed, and sees every job through to one outcome."""

import math
import os
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import chain, count, islice

from redis import Redis, RedisError

from judge.base.blob import Blob
from judge.base.console import tell
from judge.base.errors import JudgeError
from judge.base.text import one_line
from judge.jobs import codec
from judge.jobs.cluster import contents, timing
from judge.jobs.cluster.connection import Connection
from judge.jobs.cluster.messages import (
    MAX_ATTEMPTS,
    WORKER_DIED,
    JobReply,
    JobRequest,
    Requirements,
    check_report,
)
from judge.jobs.cluster.pools import WorkerPools
from judge.jobs.cluster.queues import PoolBroker
from judge.jobs.cluster.run_state import RunState
from judge.jobs.cluster.waiting import Wait
from judge.jobs.execution import Job, Outcome, failure
from judge.model import Problem, Verdict

NO_WORKER = "no worker is connected to {}: start `judge worker` with the same broker"

_REQUESTS_PER_SLOT = 2
"""One running, and one queued so that no slot waits for the grader."""
_BATCH = 200
"""Jobs sent in one step, so that the run's keys are renewed on time."""
_MOST_PROBLEMS = 256
"""On a contest site, each trial on a contestant's own input is a problem of its own."""


class _PackedProblem:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem  # keeps its id() from being reused
        text, self._contents = contents.pack(problem)
        self._digest = Blob(text.encode()).digest()
        self._contents[self._digest] = Blob(text.encode())
        self.upload_at = 0.0

    def upload(self, redis: Redis) -> str:
        """Unless that was done lately. Returns the problem's digest."""
        if (now := time.monotonic()) >= self.upload_at:
            contents.upload(redis, self._contents)
            self.upload_at = now + contents.KEEP_SECONDS / 4
        return self._digest


@dataclass
class _OpenJob:
    job: Job
    problem: _PackedProblem
    requirements: Requirements
    failures: int = 0
    pool: str = ""
    """Where its latest request went. Empty while it waits to be sent."""
    serial: int = 0
    sent_at: float = 0


class Dispatcher:
    def __init__(self, connection: Connection, pools: WorkerPools, wait_limit: float) -> None:
        self._connection, self._pools = connection, pools
        self._id, self._serials = os.urandom(8).hex(), count(1)
        self._state = RunState(connection.redis, self._id)
        self._broker = cache(lambda pool: PoolBroker(connection.redis, pool, connection.clock_error()))
        self._problems: dict[int, _PackedProblem] = {}
        self._open: dict[str, _OpenJob] = {}
        self._next_inspection, self._redis_failed_at = 0.0, -math.inf
        self._broker_wait, self._worker_wait = Wait(wait_limit), Wait(wait_limit)
        self._language_waits: dict[Requirements, Wait] = {}
        self._wait_limit = wait_limit

    def run(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        new = map(self._add, jobs)
        while self._open or next(new, None) is not None:
            try:
                open_before = len(self._open)
                if batch := self._assign(new):
                    self._send(batch)
                if time.monotonic() >= self._next_inspection:
                    yield from self._inspect()
                else:
                    may_have_more = _BATCH in (len(batch), len(self._open) - open_before)
                    yield from self._collect(0 if may_have_more else timing.HEARTBEAT_SECONDS / 2)
            except RedisError as error:
                if self._broker_wait.has_timed_out(cause := self._connection.explain(error)):
                    advice = "The results so far are stored: run the same command again"
                    raise JudgeError(f"{cause}. {advice}") from None
                time.sleep(timing.HEARTBEAT_SECONDS / 2)
                self._expect_losses()
        with suppress(RedisError):  # A worker may have joined, and graded, since the last inspection.
            self._pools.refresh()
            self._pools.warn_of_differences(self._language_waits)

    def close(self) -> None:
        """Jobs that are running go on to their end; no others start."""
        with suppress(RedisError):
            self._state.delete()

    def _add(self, job: Job) -> _OpenJob:
        if id(job.problem) not in self._problems:
            if len(self._problems) >= _MOST_PROBLEMS:
                self._problems = {id(each.job.problem): each.problem for each in self._open.values()}
            self._problems[id(job.problem)] = _PackedProblem(job.problem)
        entry = self._open[job.id] = _OpenJob(job, self._problems[id(job.problem)], Requirements.of(job))
        self._language_waits.setdefault(entry.requirements, Wait(self._wait_limit))
        return entry

    def _assign(self, new: Iterator[_OpenJob]) -> list[tuple[_OpenJob, str]]:
        """Jobs, oldest first, each with the least loaded pool that takes it, until no pool has room."""
        slots, meeting = self._pools.slots, cache(self._pools.meeting)
        sent = Counter(entry.pool for entry in self._open.values())
        room = {pool for pool in slots if sent[pool] < _REQUESTS_PER_SLOT * slots[pool]}
        candidates = chain([entry for entry in self._open.values() if not entry.pool], islice(new, _BATCH))
        batch: list[tuple[_OpenJob, str]] = []
        while room and len(batch) < _BATCH and (entry := next(candidates, None)):
            if pools := room.intersection(meeting(entry.requirements)):
                pool = min(pools, key=lambda pool: sent[pool] / slots[pool])
                batch.append((entry, pool))
                sent[pool] += 1
                if sent[pool] >= _REQUESTS_PER_SLOT * slots[pool]:
                    room.remove(pool)
        return batch

    def _send(self, batch: list[tuple[_OpenJob, str]]) -> None:
        requests, sources = [], {}
        for entry, _ in batch:
            job, (program, files) = entry.job, contents.pack(entry.job.program)
            serial, problem = next(self._serials), entry.problem.upload(self._connection.redis)
            requests.append(JobRequest(self._id, serial, job.id, problem, program, job.known, entry.failures))
            sources.update(files)
        contents.upload(self._connection.redis, sources)
        self._state.add([request.serial for request in requests])
        for (entry, pool), request in zip(batch, requests, strict=True):
            self._broker(pool).send(request)
            entry.pool, entry.serial, entry.sent_at = pool, request.serial, time.monotonic()

    def _inspect(self) -> Iterator[Outcome]:
        """Take back the requests that Dramatiq will not deliver."""
        shrunk = self._pools.refresh()
        yield from self._collect(0)
        attempts, now = self._state.renew(), time.monotonic()
        self._broker_wait.end(f"the broker {self._connection.address} is back")
        self._next_inspection = now + timing.HEARTBEAT_SECONDS
        for entry in [entry for entry in self._open.values() if entry.pool]:
            started = attempts.get(entry.serial)
            idle_seconds = now - max(entry.sent_at, self._pools.last_busy.get(entry.pool, 0))
            if started is None:
                self._expect_losses()
                entry.pool = ""
            elif not started and entry.pool in shrunk:
                entry.pool = ""  # Sent again, it comes after the dead worker's jobs.
            elif not self._pools.slots[entry.pool]:
                yield from self._fail(entry, started, WORKER_DIED)
            elif idle_seconds > 2 * timing.SILENCE_SECONDS:
                # Dramatiq waits for ever on a message that a live worker lost with its connection.
                failures = 0 if entry.sent_at < self._redis_failed_at else started or 1
                yield from self._fail(entry, failures, "its request or its reply was lost")
        self._state.cancel(attempts.keys() - {entry.serial for entry in self._open.values() if entry.pool})
        self._pools.warn_of_differences(self._language_waits)
        if self._open and now >= self._redis_failed_at + timing.SILENCE_SECONDS:
            yield from self._wait_for_workers()

    def _collect(self, wait_seconds: float) -> Iterator[Outcome]:
        for text in self._state.take_replies(wait_seconds):
            try:
                reply = codec.loads(JobReply, text)
            except codec.DecodeError as error:
                tell(f"warning: ignored a reply that is {error}")
                continue
            if entry := self._open.get(reply.job):
                yield from self._receive(entry, reply)

    def _receive(self, entry: _OpenJob, reply: JobReply) -> Iterator[Outcome]:
        """A result counts whichever request it answers; a failure, only for the latest."""
        worker, report, error = one_line(reply.worker), reply.report, reply.error
        is_latest = entry.pool and reply.serial == entry.serial
        try:
            if report:
                check_report(report, reply.toolchain, entry.job)
        except ValueError as cause:
            report, error = None, f"the report was refused: {cause}"
        if report and (is_latest or report.verdict is not Verdict.JE):
            if reply.was_redelivered:
                tell(f"tried {entry.job.program.name} for {report.problem} again: {WORKER_DIED}")
            del self._open[reply.job]
            yield Outcome(reply.job, report, worker, reply.toolchain)
        elif is_latest:
            error = error if error == WORKER_DIED else f"{worker}: {error}"
            yield from self._fail(entry, reply.attempts, error, worker)

    def _fail(self, entry: _OpenJob, attempts: int, cause: str, worker: str = "") -> Iterator[Outcome]:
        entry.failures += attempts
        entry.pool, entry.problem.upload_at = "", 0
        if entry.failures < MAX_ATTEMPTS:
            tell(f"trying {entry.job.program.name} for {entry.job.problem.id} again: {cause:.300}")
        else:
            del self._open[entry.job.id]
            yield failure(entry.job, f"{MAX_ATTEMPTS} attempts failed; the last: {cause}", worker)

    def _wait_for_workers(self) -> Iterator[Outcome]:
        if not self._pools.workers:
            if self._worker_wait.has_timed_out(cause := NO_WORKER.format(self._connection.address)):
                raise JudgeError(cause)
            return
        self._worker_wait.end("a worker has connected")
        for requirements, wait in self._language_waits.items():
            if self._pools.meeting(requirements):
                wait.end(f"a worker now takes {requirements}")
                continue
            jobs = [entry.job for entry in self._open.values() if entry.requirements == requirements]
            if jobs and wait.has_timed_out(cause := f"no worker takes {requirements}"):
                yield from (failure(self._open.pop(job.id).job, cause, "") for job in jobs)

    def _expect_losses(self) -> None:
        """Redis may have lost anything, and workers need a moment to register again."""
        self._redis_failed_at = time.monotonic()
        for problem in self._problems.values():
            problem.upload_at = 0
