"""Whatever dies in mid-run, every submission ends with one result, and it is the local one."""

import os
import signal
import time

import pytest

from benchmarks.cluster import attempts
from benchmarks.cluster_rig import eventually
from tests.judge.contest.contests import RIGHT, Contest
from tests.judge.jobs.cluster.contests import (
    assert_as_local,
    busy,
    customized,
    empty_cache,
    finish,
    napping,
    slow_class,
    start_grader,
    stored,
    workers,
    wrong_clock,
)
from tests.support import require, write_tree

SILENCE = 1.5


@pytest.fixture
def short_silence(rig, tmp_path):
    rig.env = customized(tmp_path / "short", SILENCE)


def test_a_killed_workers_job_runs_elsewhere_ahead_of_the_queue(rig, redis, tmp_path, short_silence):
    """The heir's own job outlasts the silence, so its next is the first choice that it has."""
    sources = {"a.py": napping(1), "b.py": napping(SILENCE + 2), "c.py": RIGHT, "d.py": RIGHT}
    contest = Contest(tmp_path, sources)
    doomed = rig.worker("doomed")
    grader = start_grader(rig, contest)
    eventually(lambda: busy(redis))
    doomed.kill()
    heir = rig.worker("heir")
    assert "a.py for sum again: its worker died" in finish(grader)
    assert heir.output.index("AC sum a.py") < heir.output.index("AC sum c.py")
    assert contest.totals() == dict.fromkeys("abcd", "100")
    assert workers(contest) == ["heir"] * 4


def test_a_frozen_worker_that_wakes_gives_no_second_result(rig, redis, tmp_path, short_silence):
    contest = slow_class(tmp_path, 1, seconds=1)
    both = {name: rig.worker(name) for name in "ab"}
    grader = start_grader(rig, contest)
    (frozen,) = eventually(lambda: busy(redis))
    both[frozen].process.send_signal(signal.SIGSTOP)
    eventually(lambda: busy(redis) - {frozen})
    both[frozen].process.send_signal(signal.SIGCONT)
    finish(grader)
    for worker in both.values():
        worker.says("AC sum s0.py")
    assert_as_local(contest)


def test_a_long_job_is_not_taken_for_lost_and_sigterm_finishes_it(rig, redis, tmp_path, short_silence):
    """The job outlasts a silence before the signal and one after it. The grader's clock is an hour ahead."""
    contest = Contest(tmp_path, {"ann.py": napping(2 * SILENCE + 1)})
    both = {name: rig.worker(name) for name in "ab"}
    rig.forks = False
    grader = start_grader(rig, contest, env=customized(tmp_path / "clock", SILENCE, wrong_clock(3600)))
    (leaving,) = eventually(lambda: busy(redis))
    time.sleep(SILENCE + 0.2)
    both[leaving].process.terminate()
    finish(both.pop(leaving))
    assert "again" not in finish(grader)
    assert workers(contest) == [leaving]
    assert not busy(redis) and not any("AC sum" in other.output for other in both.values())


def test_redis_restarts_empty_again_and_again(rig, server, redis, tmp_path):
    contest = slow_class(tmp_path, 7)
    worker = rig.worker("a", env=empty_cache(tmp_path / "worker"))
    grader = start_grader(rig, contest)
    eventually(lambda: stored(contest) >= 2)
    server.kill()
    grader.says("cannot use the broker"), worker.says("cannot use the broker")
    rig.redis()
    for _ in range(3):
        eventually(lambda: any(attempts(redis)))
        redis.flushall()
    assert "is back" in finish(grader)
    assert "again" not in grader.output
    assert_as_local(contest)


def test_without_redis_the_grader_stops_and_keeps_what_it_has(rig, server, tmp_path):
    contest = slow_class(tmp_path, 6)
    worker = rig.worker("a")
    grader = start_grader(rig, contest, env={"JUDGE_BROKER_WAIT": "1"})
    eventually(lambda: stored(contest))
    server.kill()
    assert "run the same command again" in finish(grader, status=3)
    assert stored(contest) >= 1
    worker.process.terminate()
    finish(worker)


def test_a_killed_grader_carries_on_from_its_store(rig, redis, tmp_path):
    contest = slow_class(tmp_path, 5)
    rig.worker("a")
    grader = start_grader(rig, contest)
    eventually(lambda: stored(contest) >= 2)
    grader.kill()
    done = stored(contest)
    assert f"{done} already graded" in finish(start_grader(rig, contest))
    assert_as_local(contest)
    eventually(
        lambda: len([key for key in redis.keys("*") if redis.ttl(key) == -1]) == 1
    )  # Dramatiq's heartbeats


@pytest.mark.parametrize(("signal_number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_workers_skip_the_jobs_of_a_grader_that_is_gone(rig, redis, tmp_path, signal_number, status):
    """The worker is frozen in its first job until the grader's keys have gone."""
    worker = rig.worker("a")
    grader = start_grader(
        rig, slow_class(tmp_path, 4, seconds=0.6), env=customized(tmp_path / "short", SILENCE)
    )
    eventually(lambda: attempts(redis) == [0, 1])
    worker.process.send_signal(signal.SIGSTOP)
    grader.process.send_signal(signal_number)
    finish(grader, status)
    if signal_number == signal.SIGINT:
        assert not attempts(redis)
    eventually(lambda: not attempts(redis))
    worker.process.send_signal(signal.SIGCONT)
    eventually(lambda: len(redis.keys("*:pool:*")) == 1)  # Dramatiq's heartbeats
    assert worker.output.count(" sum s") == 1
    assert all(redis.ttl(key) != -1 for key in redis.keys("*:run:*"))


def test_a_job_that_is_delivered_twice_has_one_result(rig, redis, tmp_path):
    contest = slow_class(tmp_path, 1, seconds=1)
    twice = """from judge.jobs.cluster.queues import PoolBroker
send = PoolBroker.send
PoolBroker.send = lambda *arguments: (send(*arguments), send(*arguments))"""
    worker = rig.worker("a", "-j", 2)
    finish(start_grader(rig, contest, env=customized(tmp_path / "twice", code=twice)))
    eventually(lambda: worker.output.count("AC sum s0") == 2)
    assert (contest.totals(), stored(contest)) == ({"s0": "100"}, 1)


def test_the_third_death_is_a_judge_error_that_the_next_run_mends(rig, redis, tmp_path, short_silence):
    """The first death leaves no worker, so the grader sends the job again. Later, Dramatiq does."""
    contest = slow_class(tmp_path, 1, seconds=0.8)
    grader = start_grader(rig, contest)
    for name in "abc":
        worker = rig.worker(name)
        eventually(lambda name=name: name in busy(redis))
        worker.kill()
        if name == "a":
            grader.says("trying s0.py for sum again: its worker died")
    last = rig.worker("d")
    assert "3 attempts failed; the last: its worker died" in finish(grader, status=3)
    assert contest.totals() == {"s0": ""} and "sum s0.py" not in last.output
    finish(start_grader(rig, contest))
    assert (contest.totals(), workers(contest)) == ({"s0": "100"}, ["d"])


def test_a_broken_package_is_tried_three_times_and_keeps_its_own_error(rig, redis, tmp_path):
    contest = Contest(tmp_path, {"ann.py": RIGHT})
    write_tree(contest.problems[0], {"2.ans": "{not json\n"})
    worker = rig.worker("a")
    finish(start_grader(rig, contest, "--checker", "json"), status=3)
    assert worker.output.count("JE sum") == 3
    assert_as_local(contest, "--checker", "json", status=3)


def broken_node(tmp_path):
    folder = write_tree(tmp_path / "broken", {"node": '#!/bin/sh\n[ "$1" = --version ] && echo v0\n'})
    (folder / "node").chmod(0o755)
    return {"PATH": f"{folder}:{os.environ['PATH']}"}


def test_a_worker_with_a_broken_compiler_stops_taking_its_jobs(rig, redis, tmp_path):
    require("node")
    source = "console.log(require('fs').readFileSync(0, 'utf8').split(' ').reduce((a, b) => +a + +b))\n"
    contest = Contest(tmp_path, {"ann.js": source})
    worker = rig.worker("broken", "--language", "javascript", env=broken_node(tmp_path))
    grader = start_grader(rig, contest)
    assert "taking no more javascript" in finish(worker, status=3)
    rig.worker("sound")
    assert "workers differ in their toolchain for javascript: broken has v0" in finish(grader)
    assert (contest.totals(), workers(contest)) == ({"ann": "100"}, ["sound"])


def test_a_worker_with_one_broken_language_goes_on_with_the_others(rig, redis, tmp_path):
    contest = Contest(tmp_path, {"ann.js": "console.log(3)\n", "bob.py": RIGHT})
    languages = ("--language", "javascript", "--language", "python3")
    worker = rig.worker("a", *languages, env=broken_node(tmp_path))
    start_grader(rig, contest).says("no worker takes javascript")
    eventually(lambda: stored(contest))
    assert "AC sum bob.py" in worker.output
    assert worker.output.count("JE sum") == 1 and worker.process.poll() is None


def test_a_fault_in_the_worker_itself_ends_it_and_the_job_runs_elsewhere(rig, redis, tmp_path, short_silence):
    contest = Contest(tmp_path, {"ann.py": RIGHT})
    code = """from judge.jobs.cluster import worker
def fail(*arguments):
    raise worker.JudgeError("a fault of its own")
worker.run_job = fail"""
    faulty = rig.worker("faulty", env=customized(tmp_path / "fault", SILENCE, code))
    grader = start_grader(rig, contest)
    assert "a fault of its own" in finish(faulty, status=3)
    rig.worker("sound")
    finish(grader)
    assert (contest.totals(), workers(contest)) == ({"ann": "100"}, ["sound"])


def test_after_sigterm_a_worker_takes_no_other_job(rig, redis, tmp_path):
    contest = Contest(tmp_path, {"ann.py": napping(1), "bob.py": RIGHT})
    worker = rig.worker("leaving")
    grader = start_grader(rig, contest)
    eventually(lambda: busy(redis))
    worker.process.terminate()
    assert "running jobs will be finished" in finish(worker)
    rig.worker("staying")
    assert "again" not in finish(grader)
    assert workers(contest) == ["leaving", "staying"]


def test_ctrl_c_stops_a_worker_at_once_and_its_job_gets_no_verdict_from_it(rig, redis, tmp_path):
    contest = slow_class(tmp_path, 1, seconds=30)
    worker = rig.worker("a")
    start_grader(rig, contest)
    eventually(lambda: busy(redis))
    worker.process.send_signal(signal.SIGINT)
    finish(worker, status=130)
    assert "sum s0.py" not in worker.output
    assert stored(contest) == 0
