"""Whatever dies in mid-run, every submission ends with one result, and it is the local one."""

import os
import signal
import time

from benchmarks.cluster_rig import eventually
from tests.judge.contest.contests import RIGHT, Contest
from tests.judge.jobs.cluster.contests import (
    assert_as_local,
    finish,
    held,
    napping,
    slow_class,
    start_grader,
    stored,
    workers,
)
from tests.support import require, write_tree


def test_a_killed_workers_job_runs_elsewhere_ahead_of_the_queue(rig, redis, tmp_path):
    contest = slow_class(tmp_path, 8, seconds=2)
    doomed, heir = rig.worker("doomed"), rig.worker("heir")
    grader = start_grader(rig, contest)
    eventually(lambda: len(held(redis)) == 2)
    doomed.kill()
    killed_at = time.monotonic()
    eventually(lambda: any(b".again:" in key for key in held(redis)))
    assert time.monotonic() - killed_at < 15
    assert stored(contest) < 7
    assert "again: its worker died" in finish(grader)
    assert heir.process.poll() is None
    assert_as_local(contest)


def test_a_frozen_worker_that_wakes_gives_no_second_result(rig, redis, tmp_path):
    contest = slow_class(tmp_path, 1, seconds=2)
    frozen = rig.worker("frozen")
    grader = start_grader(rig, contest)
    before = eventually(lambda: held(redis))
    frozen.process.send_signal(signal.SIGSTOP)
    other = rig.worker("other")
    eventually(lambda: held(redis) - before)
    frozen.process.send_signal(signal.SIGCONT)
    finish(grader)
    for worker in (frozen, other):
        worker.says("AC sum s0.py")
    assert_as_local(contest)


def test_a_long_job_is_not_taken_for_lost_even_if_the_workers_clock_is_wrong(rig, redis, tmp_path):
    contest = slow_class(tmp_path, 1, seconds=7)
    behind = write_tree(tmp_path / "clock", {"sitecustomize.py": "import time\ntime.time = lambda: 1e9\n"})
    worker = rig.worker("a", "-j", 2, env={"PYTHONPATH": str(behind)})
    assert "again" not in finish(start_grader(rig, contest))
    assert worker.output.count("AC sum") == 1


def test_redis_restarts_empty_again_and_again(rig, server, redis, tmp_path):
    contest = slow_class(tmp_path, 10)
    worker = rig.worker("a", env={"XDG_CACHE_HOME": str(tmp_path / "worker")})
    grader = start_grader(rig, contest)
    eventually(lambda: stored(contest) >= 2)
    server.kill()
    grader.says("cannot use the broker"), worker.says("cannot use the broker")
    rig.redis()
    for _ in range(3):
        eventually(lambda: held(redis))
        redis.flushall()
    assert "is back" in finish(grader)
    assert_as_local(contest)


def test_without_redis_the_grader_stops_and_keeps_what_it_has(rig, server, tmp_path):
    contest = slow_class(tmp_path, 6)
    rig.worker("a")
    grader = start_grader(rig, contest, env={"JUDGE_BROKER_WAIT": "1"})
    eventually(lambda: stored(contest))
    server.kill()
    assert "run the same command again" in finish(grader, status=3)
    assert stored(contest) >= 1


def test_a_killed_grader_carries_on_from_its_store(rig, redis, tmp_path):
    contest = slow_class(tmp_path)
    rig.worker("a")
    grader = start_grader(rig, contest)
    eventually(lambda: stored(contest) >= 2)
    grader.kill()
    done = stored(contest)
    assert f"{done} already graded" in finish(start_grader(rig, contest))
    assert_as_local(contest)
    assert all(redis.ttl(key) != -1 for key in redis.keys("*"))


def test_an_interrupted_grader_takes_its_jobs_back(rig, redis, tmp_path):
    rig.worker("a")
    grader = start_grader(rig, slow_class(tmp_path, seconds=2))
    eventually(lambda: held(redis))
    grader.process.send_signal(signal.SIGINT)
    finish(grader, status=130)
    assert not redis.keys("*.msgs")


def test_a_job_that_is_delivered_twice_has_one_result(rig, redis, tmp_path):
    contest = slow_class(tmp_path, 4, seconds=1)
    worker = rig.worker("a")
    grader = start_grader(rig, contest)
    (key,) = eventually(lambda: redis.keys("*.msgs"))
    message = redis.hvals(key)[0]
    redis.hset(key, "twin", message)
    redis.lpush(key.removesuffix(b".msgs"), "twin")
    finish(grader)
    eventually(lambda: worker.output.count(" sum s") == 5)
    assert_as_local(contest)


def test_the_third_death_is_a_judge_error_that_the_next_run_mends(rig, redis, tmp_path):
    contest = slow_class(tmp_path, 1, seconds=3)
    grader, seen = start_grader(rig, contest), set()
    for name in "abc":
        worker = rig.worker(name)
        seen |= eventually(lambda seen=seen: held(redis) - seen)
        worker.kill()
    assert "3 attempts failed; the last: its worker died" in finish(grader, status=3)
    assert contest.totals() == {"s0": ""}
    rig.worker("d")
    finish(start_grader(rig, contest))
    assert (contest.totals(), workers(contest)) == ({"s0": "100"}, ["d"])


def test_a_broken_package_is_tried_three_times_and_keeps_its_own_error(rig, redis, tmp_path):
    contest = Contest(tmp_path, {"ann.py": RIGHT})
    write_tree(contest.problems[0], {"2.ans": "{not json\n"})
    worker = rig.worker("a")
    finish(start_grader(rig, contest, "--checker", "json"), status=3)
    assert worker.output.count("JE sum") == 3
    assert_as_local(contest, "--checker", "json", status=3)


def test_a_worker_with_a_broken_compiler_stops_taking_its_jobs(rig, redis, tmp_path):
    require("node")
    source = "console.log(require('fs').readFileSync(0, 'utf8').split(' ').reduce((a, b) => +a + +b))\n"
    contest = Contest(tmp_path, {"ann.js": source})
    broken = write_tree(tmp_path / "broken", {"node": '#!/bin/sh\n[ "$1" = --version ] && echo v0\n'})
    (broken / "node").chmod(0o755)
    worker = rig.worker("broken", "--language", "javascript", env={"PATH": f"{broken}:{os.environ['PATH']}"})
    grader = start_grader(rig, contest)
    assert "taking no more javascript" in finish(worker, status=3)
    rig.worker("sound")
    assert "workers differ in their toolchain for javascript: broken has v0" in finish(grader)
    assert (contest.totals(), workers(contest)) == ({"ann": "100"}, ["sound"])


def test_sigterm_finishes_the_job_and_takes_no_other(rig, redis, tmp_path):
    contest = Contest(tmp_path, {"ann.py": napping(7), "bob.py": RIGHT})
    worker = rig.worker("leaving")
    grader = start_grader(rig, contest)
    eventually(lambda: held(redis))
    worker.process.terminate()
    assert "running jobs will be finished" in finish(worker)
    rig.worker("staying")
    assert "again" not in finish(grader)
    assert workers(contest) == ["leaving", "staying"]


def test_ctrl_c_stops_a_worker_at_once_and_its_job_gets_no_verdict_from_it(rig, redis, tmp_path):
    contest = slow_class(tmp_path, 1, seconds=30)
    worker = rig.worker("a")
    start_grader(rig, contest)
    eventually(lambda: held(redis))
    worker.process.send_signal(signal.SIGINT)
    finish(worker, status=130)
    assert "sum s0.py" not in worker.output
    assert stored(contest) == 0
