"""The store's tables, as the steps that make them. A new store takes every step, an old one those it lacks.

To change the tables, add a step to the end of STEPS. Never edit one that has been released.
"""

import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path

from judge.base.errors import InputError, JudgeError

Step = Callable[[sqlite3.Connection], object]
"""Runs inside a transaction that it cannot end, so it must use `execute` rather than `executescript`."""

_APPLICATION_ID = int.from_bytes(b"jbox")
_FIRST_TABLES = """
CREATE TABLE contents (digest TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE programs (key TEXT PRIMARY KEY, program TEXT NOT NULL);
CREATE TABLE problems (key TEXT PRIMARY KEY, id TEXT NOT NULL, case_keys TEXT NOT NULL);
CREATE TABLE results (
    id INTEGER PRIMARY KEY,
    program TEXT NOT NULL REFERENCES programs,
    problem TEXT NOT NULL REFERENCES problems,
    toolchain TEXT NOT NULL,
    worker TEXT NOT NULL,
    finished TEXT NOT NULL,
    verdict TEXT NOT NULL,
    report TEXT NOT NULL,
    UNIQUE (program, problem, toolchain)
);
CREATE TABLE scores (
    student TEXT NOT NULL,
    problem TEXT NOT NULL,
    score TEXT,
    result INTEGER,
    PRIMARY KEY (student, problem)
);
CREATE TABLE time_limits (key TEXT PRIMARY KEY, problem TEXT NOT NULL, seconds REAL NOT NULL);
CREATE TABLE rejudging (problem TEXT PRIMARY KEY);
"""
_SITE_TABLES = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE accounts (
    id INTEGER PRIMARY KEY,
    login TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    password_hash TEXT NOT NULL,
    roster_key TEXT NOT NULL,
    extra_minutes INTEGER NOT NULL,
    has_signed_up INTEGER NOT NULL,
    has_left INTEGER NOT NULL,
    successors TEXT NOT NULL,
    settled_on INTEGER NOT NULL
);
CREATE TABLE account_notices (notice TEXT NOT NULL);
CREATE TABLE sessions (
    id INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    account INTEGER NOT NULL REFERENCES accounts,
    made_at TEXT NOT NULL
);
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    account INTEGER NOT NULL REFERENCES accounts,
    problem TEXT NOT NULL,
    program TEXT NOT NULL REFERENCES programs,
    language TEXT NOT NULL,
    received_at TEXT NOT NULL,
    notice TEXT NOT NULL
);
CREATE TABLE messages (
    id INTEGER PRIMARY KEY,
    account INTEGER NOT NULL REFERENCES accounts,
    problem TEXT NOT NULL,
    question TEXT NOT NULL,
    asked_at TEXT NOT NULL,
    answer TEXT NOT NULL,
    answered_at TEXT,
    is_public INTEGER NOT NULL
);
"""


def _create_first_tables(db: sqlite3.Connection) -> None:
    for statement in _FIRST_TABLES.split(";"):
        db.execute(statement)


def _add_appeals(db: sqlite3.Connection) -> None:
    db.execute(
        "CREATE TABLE snapshot (snapshot TEXT NOT NULL, places TEXT NOT NULL, outdated INTEGER NOT NULL)"
    )
    db.execute(
        "CREATE TABLE adjustments (id INTEGER PRIMARY KEY, student TEXT NOT NULL, problem TEXT NOT NULL,"
        " score TEXT, reason TEXT NOT NULL, made_at TEXT NOT NULL, basis TEXT NOT NULL,"
        " ended_by INTEGER REFERENCES adjustments)"
    )


def _add_site(db: sqlite3.Connection) -> None:
    for statement in _SITE_TABLES.split(";"):
        db.execute(statement)


STEPS: Sequence[Step] = (_create_first_tables, _add_appeals, _add_site)
"""A store's version is the number of steps that it has taken."""


def prepare(db: sqlite3.Connection, path: Path) -> None:
    """Make the file a store of the present version. Whatever is refused is left as it is."""
    version = _version_of(db, path)
    # A commit then outlives the process without waiting for the disk. A power cut may lose the last few
    # results, which are graded again, but leaves the file whole.
    db.execute("PRAGMA journal_mode = WAL")
    db.execute("PRAGMA synchronous = NORMAL")
    if version == len(STEPS):
        return
    try:
        _migrate(db, version)
    except sqlite3.Error as error:
        if version == 0:
            raise
        raise JudgeError(
            f"{path}: cannot upgrade the store from version {version} to {len(STEPS)} ({error}); "
            "it is left as it was"
        ) from error


def is_current(db: sqlite3.Connection, path: Path) -> bool:
    return _version_of(db, path) == len(STEPS)


def _version_of(db: sqlite3.Connection, path: Path) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    is_new = version == 0 and not db.execute("SELECT 1 FROM sqlite_master").fetchone()
    if not is_new and (version == 0 or db.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,)):
        raise sqlite3.DatabaseError("not a judgebox store")
    if not 0 <= version <= len(STEPS):
        raise InputError(
            f"{path}: a store of version {version}, and this judgebox reads up to version {len(STEPS)}; "
            "upgrade judgebox, or choose another --out"
        )
    return version


def _migrate(db: sqlite3.Connection, version: int) -> None:
    """All steps share one transaction, so that after a failure the earlier judgebox still reads the store."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        results = _result_ids(db) if version else set()
        db.set_authorizer(_all_but_transactions)
        try:
            for step in STEPS[version:]:
                step(db)
        finally:
            db.set_authorizer(None)
        if not results <= _result_ids(db):
            raise sqlite3.IntegrityError("results would be lost")
        db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {len(STEPS)}")


def _result_ids(db: sqlite3.Connection) -> set[int]:
    return {id for (id,) in db.execute("SELECT id FROM results")}


def _all_but_transactions(action: int, *_: str | None) -> int:
    return sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_TRANSACTION else sqlite3.SQLITE_OK
