"""The release's results.sqlite opens whole, and its results are reused."""

import csv
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from judge.jobs import codec
from judge.jobs.keys import key_program
from judge.jobs.store import open_store
from tests.support import judge, require

SOUND = ("contest/sum", "contest/checked", "stretch")
MISSCORED = ("contest/matches", "contest/count")
RESULTS = "SELECT id, program, problem, toolchain, worker, finished, verdict, report FROM results ORDER BY id"
TOOLCHAIN_KEYS = """
from judge import open_sandbox
from judge.jobs.execution import toolchain_key
with open_sandbox() as sandbox:
    print(toolchain_key("python3", sandbox), toolchain_key("c", sandbox))
"""


def query(folder, statement, *values):
    with closing(sqlite3.connect(folder / "results.sqlite")) as db, db:
        return db.execute(statement, values).fetchall()


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


@pytest.fixture
def out(released):
    (released / "out").mkdir()
    shutil.copy(released / "results.sqlite", released / "out")
    return released / "out"


@pytest.fixture
def grade(out, as_its_user):
    """Grades the release's class again, as if the release had run on this machine.

    A toolchain's key covers the paths and dates of its programs, so the stored keys of Python and C become
    this machine's. That of `shell` is the same everywhere, and stays as the release wrote it.
    """
    require("cc")
    environment = os.environ | as_its_user["env"]
    keys = subprocess.check_output([sys.executable, "-c", TOOLCHAIN_KEYS], env=environment, text=True).split()
    for row in zip(keys, ("python3", "c"), strict=True):
        query(out, "UPDATE results SET toolchain = ? WHERE json_extract(report, '$.language') = ?", *row)

    def run(*problems):
        options = ("--submissions", "contest/class", "--roster", "contest/roster.csv", "--out", out)
        done = judge("grade", *problems, *options, **as_its_user)
        assert done.returncode == 0, done.stderr
        return done

    return run


def test_every_row_is_read_and_would_be_written_alike(released, out):
    results, programs = query(released, RESULTS), query(released, "SELECT key, program FROM programs")
    assert (len(results), len(programs)) == (11, 9)
    with open_store(out) as store:
        assert [codec.dumps(store.report(row[0])) for row in results] == [row[-1] for row in results]
        for key, text in programs:
            assert (key_program(store.program(key)), codec.dumps(store.program(key))) == (key, text)
        assert store.scores()["bob", "sum"] == 50
    assert query(out, RESULTS) == results


def test_it_ends_up_with_the_tables_of_a_new_store(out, tmp_path):
    with open_store(out), open_store(tmp_path / "new"):
        pass
    for statement in ("PRAGMA user_version", "SELECT name, sql FROM sqlite_master ORDER BY name"):
        assert query(out, statement) == query(tmp_path / "new", statement)


def test_an_upgrade_grades_nothing_again(out, grade):
    before = query(out, RESULTS), query(out, "SELECT key, seconds FROM time_limits")
    assert "0 submissions to grade, 7 already graded" in grade(*SOUND).stderr
    assert (query(out, RESULTS), query(out, "SELECT key, seconds FROM time_limits")) == before


def test_only_the_misscored_cells_of_the_gradebook_change(released, out, grade):
    before = query(out, RESULTS)
    assert "2 scores changed" in grade(*SOUND, *MISSCORED).stdout
    assert query(out, RESULTS)[:-2] == before

    heading, ann, *others = table(released / "gradebook.csv")
    # Ann has one line of two right in `matches` and in `count`, which are worth 20 each.
    assert (heading[4:7], ann[4:7]) == (["matches", "count", "total"], ["20", "0", "230"])
    ann[4:6] = "10", "10"
    new = table(out / "gradebook.csv")
    assert [row[: len(heading)] for row in new] == [heading, ann, *others]
    assert table(out / "not-graded.csv") == table(released / "not-graded.csv")
