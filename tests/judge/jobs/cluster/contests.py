"""Contests that last long enough to be disturbed, and what they should end in."""

import os
import sqlite3
from dataclasses import replace

from judge.base.cache import cache_folder
from judge.jobs import codec
from judge.jobs.cluster.registry import registered_workers
from judge.model import Report
from tests.judge.contest.contests import HALF, RIGHT, Contest
from tests.support import ROOT, write_tree


def customized(folder, silence=None, code=""):
    """The environment of a `judge` with quick heartbeats, that runs `code` first."""
    lines = [code, "from judge.jobs.cluster import timing", "timing.HEARTBEAT_SECONDS = 0.1"]
    if silence:
        lines.append(f"timing.SILENCE_SECONDS = {silence}")
    write_tree(folder, {"sitecustomize.py": "\n".join(lines)})
    return {"PYTHONPATH": os.pathsep.join(map(str, (folder, ROOT)))}


def wrong_clock(offset):
    """Code for `customized`. It must run before Dramatiq is imported, so not in a forked process."""
    return f"import time\nreal = time.time\ntime.time = lambda: real() + {offset}"


def empty_cache(folder):
    """The environment of a worker that has fetched nothing yet. It shares only its measured speed."""
    (folder / "judgebox").mkdir(parents=True)
    (folder / "judgebox/values-speeds").symlink_to(cache_folder("values-speeds"))
    return {"XDG_CACHE_HOME": str(folder)}


def napping(seconds, source=RIGHT):
    """Takes this long over the two tests of `sum`, and no CPU."""
    return f"import time\ntime.sleep({seconds / 2})\n{source}"


def slow_class(root, students, seconds=0.2):
    sources = {f"s{n}.py": napping(seconds, HALF if n % 2 else RIGHT) + f"# {n}\n" for n in range(students)}
    return Contest(root, sources)


def start_grader(rig, contest, *more, **options):
    return rig.judge(*contest.arguments("--time-limit", 20, *more), **options)


def finish(grader, status=0):
    assert grader.wait() == status, grader.output
    return grader.output


def busy(redis):
    """The names of the workers that hold a job."""
    return {worker.name for worker in registered_workers(redis) if worker.is_busy}


def stored(contest):
    try:
        return contest.query("SELECT count(*) FROM results")[0][0]
    except sqlite3.OperationalError:
        return 0


def workers(contest):
    return [name for (name,) in contest.query("SELECT worker FROM results ORDER BY id")]


def results(contest):
    """Every row, without what is measured."""
    rows = contest.query("SELECT program, problem, toolchain, report FROM results ORDER BY program, problem")
    return [(*keys, _unmeasured(codec.loads(Report, report))) for *keys, report in rows]


def assert_as_local(contest, *options, status=0):
    remote = results(contest), contest.rows()
    contest.out = contest.out.with_name("local")
    contest.grade("--time-limit", 20, "-j", 8, *options, status=status)
    local = results(contest), contest.rows()
    assert remote == local, (remote, local)


def _unmeasured(report):
    cases = tuple(replace(case, cpu_ms=0, wall_ms=0, memory_kib=0) for case in report.cases)
    return replace(report, cases=cases)
