"""One run's tickets, in Dramatiq's queues, and the replies to them.

Slots fetch from Dramatiq's broker directly. Its Worker prefetches from every queue, so with a queue for each
language it would sit on jobs that others could be running.
"""

from collections.abc import Iterable
from importlib.resources import files
from typing import Any, NamedTuple

from dramatiq import DecodeError, Message
from dramatiq.brokers.redis import MAINTENANCE_SCALE, RedisBroker
from redis import Redis

from judge.jobs import codec
from judge.jobs.cluster.board import SILENCE_SECONDS
from judge.jobs.cluster.connection import PREFIX
from judge.jobs.cluster.messages import Lane, Reply, Ticket

KEEP_SECONDS = 600
"""How long the queues of a killed grader stay."""

_WRAPPER = files("judge.jobs.cluster").joinpath("queues.lua").read_bytes()


class Delivery(NamedTuple):
    lane: Lane
    id: str
    ticket: Ticket


class Sender:
    """The grader's end."""

    def __init__(self, redis: Redis, run: str) -> None:
        self._redis, self._run = redis, run
        self._outbox = redis.pipeline(transaction=False)
        self._producer = _dramatiq(redis, run, outbox=self._outbox)
        self._maintainer = _dramatiq(redis, run, maintenance_chance=MAINTENANCE_SCALE)

    def send(self, tickets: Iterable[tuple[Lane, Ticket]]) -> list[str]:
        """In one round trip. Returns the ids of the deliveries."""
        sent = [
            self._producer.enqueue(Message(lane.queue, "grade", (codec.encode(ticket),), {}, {}))
            for lane, ticket in tickets
        ]
        self._outbox.execute()
        return [message.options["redis_message_id"] for message in sent]

    def underway(self, lanes: Iterable[Lane]) -> set[str]:
        """The ids of the deliveries that are queued, or that a live worker holds."""
        ids: set[str] = set()
        for lane in lanes:
            self._maintainer.do_qsize(lane.queue)
            keys: Any = self._redis.hkeys(_key(self._run, f"{lane.queue}.msgs"))
            ids.update(key.decode("latin-1") for key in keys)
        return ids

    def replies(self, wait_seconds: float) -> list[bytes]:
        """All that have come."""
        key = _key(self._run, "replies")
        pipeline = self._redis.pipeline(transaction=False)
        if wait_seconds:
            pipeline.blpop([key], wait_seconds)
        pipeline.lrange(key, 0, -1)
        *awaited, others = pipeline.execute()
        if others:
            self._redis.ltrim(key, len(others), -1)
        return [*(popped[1] for popped in awaited if popped), *others]

    def purge(self, lanes: Iterable[Lane]) -> None:
        for lane in lanes:
            self._maintainer.do_purge(lane.queue)
        self._redis.delete(_key(self._run, "replies"), _key(self._run, "__heartbeats__"))


class Receiver:
    """One slot's end. To Dramatiq, each is a worker."""

    def __init__(self, redis: Redis, run: str) -> None:
        self._redis, self._run = redis, run
        self._dramatiq = _dramatiq(redis, run)

    def take(self, lane: Lane) -> Delivery | None:
        """One ticket, if there is one. After a DecodeError, the next call drops the message."""
        for data in filter(None, self._dramatiq.do_fetch(lane.queue, 1)):
            try:
                message: Message[None] = Message.decode(data)
                (ticket,), delivery = message.args, message.options["redis_message_id"]
            except (DecodeError, ValueError, TypeError, KeyError):
                raise codec.DecodeError("not a message with one ticket") from None
            return Delivery(lane, codec.decode(str, delivery), codec.decode(Ticket, ticket))
        return None

    def keep(self, delivery: Delivery) -> None:
        """Any command is a heartbeat."""
        self._dramatiq.do_qsize(delivery.lane.queue)

    def answer(self, delivery: Delivery, reply: Reply) -> None:
        key = _key(self._run, "replies")
        pipeline = self._redis.pipeline()
        pipeline.rpush(key, codec.dumps(reply))
        pipeline.expire(key, KEEP_SECONDS)
        pipeline.execute()
        self._dramatiq.do_ack(delivery.lane.queue, delivery.id)


def _key(run: str, name: str) -> str:
    return f"{_namespace(run)}:{name}"


def _namespace(run: str) -> str:
    return f"{PREFIX}:run:{run}"


def _dramatiq(redis: Redis, run: str, *, maintenance_chance: int = 0, outbox: Redis | None = None) -> Any:
    """With an outbox, which is a pipeline, commands wait there until it is executed."""
    broker: Any = RedisBroker(  # type: ignore[no-untyped-call]
        client=redis,
        middleware=[],
        namespace=_namespace(run),
        heartbeat_timeout=SILENCE_SECONDS * 1000,
        maintenance_chance=maintenance_chance,
    )
    broker.scripts["dispatch"] = (outbox or redis).register_script(
        b"local KEEP_SECONDS = %d\nlocal function dispatch()\n%s\nend\n%s"
        % (KEEP_SECONDS, broker.scripts["dispatch"].script, _WRAPPER)
    )
    return broker
