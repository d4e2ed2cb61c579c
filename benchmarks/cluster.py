"""Workers against local grading, and how many workers one grader can feed. Needs redis-server.

Run: python -m benchmarks.cluster [workers] [intake]
"""

import json
import multiprocessing
import sys
import tempfile
import time
from fractions import Fraction
from itertools import count
from pathlib import Path

import psutil
from redis import Redis

from benchmarks.cluster_rig import Rig, eventually
from benchmarks.grading import CPP, TESTS, C, write_contest
from benchmarks.timing import medians, show
from judge import __version__
from judge.contest.matching import Matcher
from judge.contest.schedule import Schedule
from judge.contest.students import find_students
from judge.formats.catalog import load_problem
from judge.jobs.cluster import open_cluster
from judge.jobs.cluster.board import HEARTBEAT_SECONDS, Board
from judge.jobs.cluster.connection import PREFIX
from judge.jobs.cluster.messages import Compiler, Offer, Reply, Run
from judge.jobs.cluster.queues import Receiver
from judge.jobs.store import open_store
from judge.model import CaseResult, Report, Verdict

STUDENTS = 40
RESULTS = 10_000
WORKERS = 500
JOB_SECONDS = 1.0
"""Assumed for a job. Compiling and twenty tests with a second's limit mostly take longer."""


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


def answer_at_once(url: str) -> None:
    """Makes the Redis traffic of WORKERS busy one-job workers, but runs nothing."""
    redis, five, key = Redis.from_url(url), Fraction(5), "0" * 64
    names = map(str, range(1, TESTS + 1))
    cases = tuple(CaseResult(name, Verdict.AC, five, five, 1.2, 1.9, 1400) for name in names)
    report = Report("sum", "c", "namespaces", Verdict.AC, five * TESTS, five * TESTS, cases)
    compilers = {"c": Compiler(key, "cc")}
    offers = [Offer(str(n), str(n), __version__, 1, compilers, frozenset(), 1.0) for n in range(WORKERS)]
    beats = redis.pipeline(transaction=False)  # one at a time, they would leave no time for the jobs
    boards, runs = [Board(beats, Offer) for _ in offers], Board(redis, Run)
    receivers: dict[str, Receiver] = {}
    next_beat = 0.0
    while True:
        if time.monotonic() >= next_beat:
            for board, offer in zip(boards, offers, strict=True):
                board.post(offer)
            beats.execute()
            next_beat = time.monotonic() + HEARTBEAT_SECONDS
        for run in runs.read():
            receiver = receivers[run.id] = receivers.get(run.id) or Receiver(redis, run.id)
            for delivery in filter(None, map(receiver.take, run.lanes)):
                ticket = delivery.ticket
                for digest in json.loads(ticket.program)["files"].values():
                    redis.hvals(f"{PREFIX}:content:{digest}")
                receiver.keep(delivery)
                receiver.answer(delivery, Reply(ticket.job, ticket.serial, "worker", key, report))


def intake(rig: Rig) -> None:
    """The grader and Redis have one thread each, so the busier one's CPU time sets the limit."""
    folder = write_contest(rig.folder, RESULTS, C, "c")
    students = find_students(folder / "class", Matcher(["sum"])).students
    server = psutil.Process(rig.children[0].process.pid)
    fleet = multiprocessing.Process(target=answer_at_once, args=(rig.url,))
    fleet.start()
    try:
        board = Board(Redis.from_url(rig.url), Offer)
        eventually(lambda: len(board.read()) == WORKERS)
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
        fleet.kill()
        fleet.join()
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


def main() -> None:
    parts = {"workers": workers, "intake": intake}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder, Rig(Path(folder)) as rig:
            rig.redis()
            parts[name](rig)


if __name__ == "__main__":
    main()
