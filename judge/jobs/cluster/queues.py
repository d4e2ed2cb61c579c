"""A pool's Dramatiq queue: how graders send to it, and how a worker consumes it."""

import logging
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress

import dramatiq
from dramatiq import Consumer, Message, MessageProxy
from dramatiq.brokers.redis import RedisBroker
from dramatiq.middleware import CurrentMessage, Retries
from redis import Redis, RedisError

from judge.base.console import tell
from judge.jobs import codec
from judge.jobs.cluster import timing
from judge.jobs.cluster.connection import PREFIX
from judge.jobs.cluster.messages import MAX_ATTEMPTS, JobRequest

QUEUE, _ACTOR = "jobs", "grade"
_IDLE_POLL_MS = 150

# Its log repeats, with tracebacks and Redis's unfiltered errors, what the worker says in one line.
logging.getLogger("dramatiq").addHandler(logging.NullHandler())


class PoolBroker(RedisBroker):
    def __init__(self, redis: Redis, pool: str, clock_error: float = 0) -> None:
        super().__init__(  # type: ignore[no-untyped-call]
            client=redis,
            namespace=f"{PREFIX}:pool:{pool}",
            middleware=[CurrentMessage(), Retries(max_retries=MAX_ATTEMPTS)],
            heartbeat_timeout=round((timing.SILENCE_SECONDS + clock_error) * 1000),
            maintenance_chance=1_000_000,  # out of a million: every command looks for dead workers
        )

    def send(self, request: JobRequest) -> None:
        self.enqueue(Message(QUEUE, _ACTOR, (codec.dumps(request),), {}, {}))


class PoolMember(PoolBroker):
    """Calls `handle(request, retries)` in a Dramatiq worker's threads. It may raise `dramatiq.Retry`."""

    def __init__(
        self, redis: Redis, pool: str, slots: int, handle: Callable[[JobRequest, int], None]
    ) -> None:
        super().__init__(redis, pool)
        self.slots = slots
        self.held: set[str] = set()
        """The ids of the messages that are in a slot."""
        self.is_draining = False
        self.fault: Exception | None = None
        """A bug, or a broken machine. Dramatiq would carry on, and fail job after job."""
        self._handle = handle
        dramatiq.actor(broker=self, queue_name=QUEUE, actor_name=_ACTOR)(self._receive)
        self._worker = dramatiq.Worker(self, worker_threads=slots, worker_timeout=_IDLE_POLL_MS)

    def consume(self, queue_name: str, prefetch: int = 1, timeout: int = 5000) -> Consumer:
        if queue_name == QUEUE:
            return _FreeSlotConsumer(super().consume(queue_name, self.slots, timeout), self)
        # The queue of retries is polled even when every slot is busy, and each poll is Dramatiq's heartbeat.
        return super().consume(queue_name, prefetch, round(timing.HEARTBEAT_SECONDS * 1000))

    def start(self) -> None:
        self._worker.start()

    def stop(self) -> None:
        """Take no more jobs, and return when the running ones are done."""
        self.is_draining = True
        with suppress(RedisError):
            self._worker.stop(timeout=10**12)

    def _receive(self, text: str) -> None:
        try:
            request = codec.loads(JobRequest, text)
        except codec.DecodeError as error:
            tell(f"dropped a message that is {error}")
            return
        message = CurrentMessage.get_current_message()
        retries = message and message.options.get("retries")
        try:
            self._handle(request, retries if isinstance(retries, int) else 0)
        except Exception as error:
            if not isinstance(error, dramatiq.Retry | RedisError):
                self.fault, self.is_draining = error, True
            raise


class _FreeSlotConsumer(Consumer):
    """Fetches as soon as a slot is free, and only then.

    Dramatiq's own consumer either holds jobs that an idle worker could run, or sleeps while a slot is free.
    """

    def __init__(self, consumer: Consumer, member: PoolMember) -> None:
        self._consumer, self._member = consumer, member
        self._slot_freed = threading.Event()

    def __next__(self) -> MessageProxy | None:
        member = self._member
        self._slot_freed.clear()
        if member.is_draining or len(member.held) >= member.slots:
            self._slot_freed.wait(_IDLE_POLL_MS / 1000)
            return None
        with suppress(dramatiq.DecodeError):
            if (message := next(self._consumer)) is None:
                return None
            # Any other message would end the thread that ran it, or never give its slot back.
            if message.queue_name == QUEUE and isinstance(message.options, dict):
                member.held.add(message.message_id)
                return message
            with suppress(KeyError, TypeError):
                self._consumer.ack(message)
        tell("dropped a message that is not a job")
        return None

    def ack(self, message: MessageProxy) -> None:
        self._release(message, self._consumer.ack)

    def nack(self, message: MessageProxy) -> None:
        self._release(message, self._consumer.nack)

    def requeue(self, messages: Iterable[MessageProxy]) -> None:
        self._consumer.requeue(messages)

    def _release(self, message: MessageProxy, settle: Callable[[MessageProxy], None]) -> None:
        try:
            settle(message)
        finally:
            self._member.held.discard(message.message_id)
            self._slot_freed.set()
