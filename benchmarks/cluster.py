"""Workers against local grading, how many one grader can feed, and recovery from a kill. Needs redis-server.

Run: python -m benchmarks.cluster [workers] [intake] [recovery]
"""

import json
import multiprocessing
import sys
import tempfile
import time
from dataclasses import replace
from fractions import Fraction
from itertools import count
from pathlib import Path
from typing import Any

import psutil
from redis import Redis

from benchmarks.cluster_rig import Rig, eventually
from benchmarks.grading import CPP, TESTS, C, write_contest
from benchmarks.timing import medians, seconds, show
from judge import __version__
from judge.contest.matching import Matcher
from judge.contest.schedule import Schedule
from judge.contest.students import find_students
from judge.formats.catalog import load_problem
from judge.jobs import codec
from judge.jobs.cluster import open_cluster
from judge.jobs.cluster.connection import PREFIX
from judge.jobs.cluster.messages import Compiler, JobReply, JobRequest, WorkerInfo
from judge.jobs.cluster.queues import QUEUE, PoolBroker
from judge.jobs.cluster.registry import register, registered_workers
from judge.jobs.cluster.run_state import RunState
from judge.jobs.cluster.timing import HEARTBEAT_SECONDS
from judge.jobs.store import open_store
from judge.model import CaseResult, Report, Verdict

STUDENTS = 40
RESULTS = 10_000
WORKERS = 500
RECOVERY_JOB_SECONDS = 8
JOB_SECONDS = 1.0
"""Assumed for a job. Compiling and twenty tests with a second's limit mostly take longer."""
TOOLCHAIN = "0" * 64
SIMULATED = WorkerInfo("", "worker", __version__, 1, {"c": Compiler(TOOLCHAIN, "cc")}, frozenset(), 1.0, True)


def workers(rig: Rig) -> None:
    """Each round has new sources, so that both sides compile all of them, with the header precompiled."""
    caches = {side: {"XDG_CACHE_HOME": str(rig.folder / side)} for side in ("local", "a", "b")}
    for name in "ab":
        rig.worker(name, env=caches[name])
    rounds = count()

    def grade(*options: object, students: int = STUDENTS) -> None:
        number = next(rounds)
        folder = write_contest(rig.folder / f"round{number}", students, f"{CPP}// {number}\n", "cpp")
        places = (folder / "sum", "--submissions", folder / "class", "--out", folder / "out")
        grader = rig.judge("grade", *places, *options, env=caches["local"])
        if grader.wait() or grader.output.count("100 AC") != students:
            raise SystemExit(f"the benchmark's submissions were not all accepted:\n{grader.output}")

    local = ("--broker", "", "-j", 2)
    grade(*local, students=8)
    grade(students=8)
    times = medians(3, local=lambda: grade(*local), remote=grade)
    show(f"{STUDENTS} C++ submissions, {TESTS} tests, local -j 2: seconds", times["local"])
    show(
        "  two one-job workers, as a share of that throughput", times["local"] / times["remote"], at_least=0.9
    )


def send_heartbeats(url: str) -> None:
    """Makes the Redis traffic that WORKERS busy one-job workers make besides their jobs."""
    redis = Redis.from_url(url)
    brokers = [PoolBroker(redis, SIMULATED.pool) for _ in range(WORKERS)]
    retries = [broker.consume(f"{QUEUE}.DQ", timeout=0) for broker in brokers]
    while True:
        next_round = time.monotonic() + HEARTBEAT_SECONDS
        for number, consumer in enumerate(retries):
            redis.time()
            register(redis, replace(SIMULATED, id=str(number)))
            next(consumer)
        time.sleep(max(0, next_round - time.monotonic()))


def answer_at_once(url: str) -> None:
    """Makes the Redis traffic of a worker's jobs, but runs nothing."""
    redis, five = Redis.from_url(url), Fraction(5)
    names = map(str, range(1, TESTS + 1))
    cases = tuple(CaseResult(name, Verdict.AC, five, five, 1.2, 1.9, 1400) for name in names)
    report = Report("sum", "c", "namespaces", Verdict.AC, five * TESTS, five * TESTS, cases)
    consumer = PoolBroker(redis, SIMULATED.pool).consume(QUEUE, prefetch=1, timeout=20)
    for message in consumer:
        if message is not None:
            request = codec.loads(JobRequest, message.args[0])
            state = RunState(redis, request.run)
            state.count_attempt(request.serial)
            for digest in json.loads(request.program)["files"].values():
                redis.hvals(f"{PREFIX}:content:{digest}")
            state.add_reply(JobReply(request.job, request.serial, "worker", TOOLCHAIN, report))
            consumer.ack(message)


def intake(rig: Rig) -> None:
    """The grader and Redis have one thread each, so the busier one's CPU time sets the limit."""
    folder = write_contest(rig.folder, RESULTS, C, "c")
    students = find_students(folder / "class", Matcher(["sum"])).students
    server = psutil.Process(rig.children[0].process.pid)
    simulators = [
        multiprocessing.Process(target=each, args=(rig.url,)) for each in (send_heartbeats, answer_at_once)
    ]
    for simulator in simulators:
        simulator.start()
    try:
        eventually(lambda: len(registered_workers(Redis.from_url(rig.url))) == WORKERS)
        with open_store(folder / "out") as store, open_cluster(rig.url) as executor:
            schedule = Schedule([load_problem(folder / "sum")], students, store, executor)

            def clocks() -> tuple[float, ...]:
                return time.perf_counter(), time.process_time(), sum(server.cpu_times()[:2])

            start = clocks()
            accepted = sum(outcome.report.verdict is Verdict.AC for outcome in schedule.run())
            wall, grader, redis = (
                accepted / (end - begin) for begin, end in zip(start, clocks(), strict=True)
            )
    finally:
        for simulator in simulators:
            simulator.kill()
            simulator.join()
    if accepted != len(students):
        raise SystemExit("the benchmark lost results")
    show(f"results of {TESTS} tests a second, with {WORKERS} simulated workers on this machine", wall)
    show("  for each CPU second of the grader", grader)
    show("  for each CPU second of Redis", redis)
    show(
        f"one-job workers that one grader can feed, at {JOB_SECONDS:g} s a job",
        min(grader, redis) * JOB_SECONDS,
        at_least=WORKERS,
    )


def attempts(redis: Redis) -> list[float]:
    """How often workers have started on each open request."""
    keys: Any = redis.keys(f"{PREFIX}:run:*:wanted")
    requests: Any = redis.zrange(keys[0], 0, -1, withscores=True) if keys else []
    return [score for _, score in requests]


def recovery(rig: Rig) -> None:
    """One of two workers is killed while both are busy and more jobs are queued."""
    nap = f"usleep({RECOVERY_JOB_SECONDS * 10**6 // TESTS});"
    source = f"#include <unistd.h>\n__attribute__((constructor)) void nap() {{ {nap} }}\n{C}"
    folder, redis = write_contest(rig.folder, 8, source, "c"), Redis.from_url(rig.url)
    doomed, _ = rig.worker("doomed"), rig.worker("heir")
    rig.judge("grade", folder / "sum", "--submissions", folder / "class", "--out", folder / "out")
    eventually(lambda: attempts(redis).count(1) == 2)
    doomed.kill()
    waited = seconds(lambda: eventually(lambda: 2 in attempts(redis)))
    show(
        f"seconds until a killed worker's job runs again, at {RECOVERY_JOB_SECONDS} s a job",
        waited,
        at_most=15,
    )


def main() -> None:
    parts = {"workers": workers, "intake": intake, "recovery": recovery}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder, Rig(Path(folder)) as rig:
            rig.redis()
            parts[name](rig)


if __name__ == "__main__":
    main()
