"""A slot's last commands race with the grader's end. Here they always come second."""

import pytest

from judge.jobs.cluster.messages import Lane, Needs, Reply, Ticket
from judge.jobs.cluster.queues import KEEP_SECONDS, Receiver, Sender

LANE = Lane(Needs("python3"))
TICKET = Ticket("job", 0, "0" * 64, "")
REPLY = Reply("job", 0, "a")
REPLIES = b"judgebox:1:run:over:replies"


@pytest.fixture
def late(redis):
    """A slot, and the delivery that it held when its run ended."""
    sender, receiver = Sender(redis, "over"), Receiver(redis, "over")
    sender.send([(LANE, TICKET)] * 2)
    delivery = receiver.take(LANE)
    assert delivery.ticket == TICKET
    sender.purge([LANE])
    return receiver, delivery


def test_asking_an_ended_run_for_work_leaves_no_key(redis, late):
    receiver, _ = late
    assert receiver.take(LANE) is None
    assert redis.keys() == []


def test_a_heartbeat_for_an_ended_run_leaves_no_key(redis, late):
    receiver, delivery = late
    receiver.keep(delivery)
    assert redis.keys() == []


def test_answering_an_ended_run_leaves_only_the_reply_and_that_expires(redis, late):
    receiver, delivery = late
    receiver.answer(delivery, REPLY)
    assert redis.keys() == [REPLIES]
    assert 0 < redis.ttl(REPLIES) <= KEEP_SECONDS
