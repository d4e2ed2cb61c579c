"""Upgrading a store, with steps of these tests' own after the real ones."""

import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from fractions import Fraction

import pytest

from judge.base.errors import InputError, JudgeError
from judge.jobs import migrations
from judge.jobs.execution import Outcome
from judge.jobs.keys import key_problem
from judge.jobs.store import FILE_NAME, open_store
from judge.model import Group, Problem, Program, Report, Verdict

STEPS = tuple(migrations.STEPS)
REPORT = Report("sum", "c", "none", Verdict.AC, Fraction(5, 3), None)


def add_table(db):
    db.execute("CREATE TABLE remarks (result INTEGER)")
    db.execute("INSERT INTO remarks SELECT id FROM results")


def add_column(db):
    db.execute("ALTER TABLE remarks ADD COLUMN remark TEXT DEFAULT 'none'")


def query(folder, statement):
    with closing(sqlite3.connect(folder / FILE_NAME)) as db:
        return db.execute(statement).fetchall()


def layout(folder):
    statements = ("PRAGMA user_version", "PRAGMA application_id", "SELECT name, sql FROM sqlite_master")
    return [sorted(query(folder, statement)) for statement in statements]


def everything(folder):
    with closing(sqlite3.connect(folder / FILE_NAME)) as db:
        return layout(folder), list(db.iterdump())


@pytest.fixture
def old(tmp_path):
    """The folder of a store with one result."""
    keyed = key_problem(Problem("sum", "", Group("secret", (), None)))
    with open_store(tmp_path / "old") as store:
        store.add_problem(keyed)
        store.add_result(keyed, store.add_program(Program("a.c", "c", {})), Outcome("", REPORT, "grader"))
    return tmp_path / "old"


@pytest.fixture
def upgrade(monkeypatch):
    def opened_with(folder, *steps):
        with monkeypatch.context() as patch:
            patch.setattr(migrations, "STEPS", (*STEPS, *steps))
            with open_store(folder):
                pass

    return opened_with


@pytest.mark.parametrize("stops", [[2], [1, 2], [2, 2]], ids=["at once", "one by one", "twice"])
def test_an_old_store_ends_up_like_a_new_one_with_its_results(old, tmp_path, upgrade, stops):
    steps, results = (add_table, add_column), query(old, "SELECT * FROM results")
    for stop in stops:
        upgrade(old, *steps[:stop])
    upgrade(tmp_path / "new", *steps)
    assert layout(old) == layout(tmp_path / "new")
    assert query(old, "PRAGMA user_version") == [(len(STEPS) + 2,)]
    assert query(old, "SELECT * FROM results") == results
    assert query(old, "SELECT * FROM remarks") == [(1, "none")]


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (lambda db: db.execute("DROP TABLE absent"), "no such table"),
        (lambda db: db.execute("DELETE FROM results"), "results would be lost"),
        (lambda db: db.commit(), "not authorized"),
        (lambda db: db.executescript("DROP TABLE scores"), "not authorized"),
    ],
)
def test_a_bad_step_undoes_the_whole_upgrade(old, upgrade, step, cause):
    before = everything(old)
    with pytest.raises(JudgeError, match=f"cannot upgrade the store.*{cause}"):
        upgrade(old, add_table, step)
    assert everything(old) == before


def test_so_does_ctrl_c(old, upgrade):
    before = everything(old)
    with pytest.raises(KeyboardInterrupt):
        upgrade(old, add_table, lambda _: signal.raise_signal(signal.SIGINT))
    assert everything(old) == before


KILLED = """
import pathlib, signal, sys
from judge.jobs import migrations, store

def step(db):
    db.execute("UPDATE results SET report = ''")
    db.execute("CREATE TABLE filler AS SELECT zeroblob(8000000)")  # more than SQLite keeps in memory
    signal.raise_signal(signal.SIGKILL)

migrations.STEPS = (*migrations.STEPS, step)
with store.open_store(pathlib.Path(sys.argv[1])):
    pass
"""


def killed_in_mid_step(folder):
    assert subprocess.run([sys.executable, "-c", KILLED, folder]).returncode == -signal.SIGKILL
    assert (folder / f"{FILE_NAME}-wal").stat().st_size > 1_000_000


def test_a_killed_upgrade_leaves_the_old_store(old):
    before = everything(old)
    killed_in_mid_step(old)
    with open_store(old) as store:
        assert store.report(1) == REPORT
    assert everything(old) == before


def test_a_store_that_was_killed_while_being_made_is_made_again(old, tmp_path, upgrade):
    killed_in_mid_step(tmp_path / "new")
    upgrade(tmp_path / "new")
    assert layout(tmp_path / "new") == layout(old)


def test_a_newer_store_is_refused_and_untouched(old, upgrade):
    upgrade(old, add_table)
    before = {path: path.read_bytes() for path in old.iterdir()}
    with pytest.raises(InputError, match=f"a store of version {len(STEPS) + 1}.*upgrade judgebox"):
        upgrade(old)
    assert {path: path.read_bytes() for path in old.iterdir()} == before
