"""Submissions and their results, in one SQLite file that outlives the server."""

import json
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from judge.base.errors import InputError, JudgeError
from judge.base.files import locked
from judge.server.api.submission import Judge0Record, Judge0Result, Judge0Submission

FILE_NAME = "api.sqlite"

_APPLICATION_ID, _VERSION = int.from_bytes(b"jbx0"), 1
_DAY_SECONDS = 24 * 60 * 60
# Bytes have a column each. The other fields are one JSON object, so a new one needs no new version.
_SUBMISSION_BYTES = ("source_code", "stdin", "expected_output", "additional_files")
_RESULT_BYTES = ("stdout", "stderr", "compile_output")
_TABLES = f"""
BEGIN;
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    token TEXT NOT NULL UNIQUE,
    created_at REAL NOT NULL,
    options TEXT NOT NULL,
    source_code BLOB NOT NULL,
    stdin BLOB,
    expected_output BLOB,
    additional_files BLOB
);
CREATE TABLE results (
    submission INTEGER PRIMARY KEY REFERENCES submissions ON DELETE CASCADE,
    finished_at REAL NOT NULL,
    callback_is_due INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    stdout BLOB,
    stderr BLOB,
    compile_output BLOB
);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {_VERSION};
COMMIT;
"""
_JOINED = "submissions LEFT JOIN results ON submission = id"


class ApiStore:
    """For any thread. A failure of the disk is a JudgeError."""

    def __init__(self, connection: sqlite3.Connection, keep_days: float, keep_mib: int) -> None:
        self._db = connection
        self._keep_seconds, self._keep_bytes = keep_days * _DAY_SECONDS, keep_mib << 20
        self._lock = threading.Lock()
        sizes = " + ".join(f"TOTAL(LENGTH({column}))" for column in _SUBMISSION_BYTES)
        with self._transaction() as db:
            db.execute("CREATE INDEX IF NOT EXISTS by_age ON results (finished_at)")
            query = f"SELECT {sizes} FROM {_JOINED} WHERE finished_at IS NULL"
            self._unfinished_bytes = int(db.execute(query).fetchone()[0])

    def add(self, records: Sequence[Judge0Record]) -> None:
        """All or none. They have reached the disk when this returns."""
        rows = [(each.token, each.created_at, *_row(each.submission, _SUBMISSION_BYTES)) for each in records]
        with self._transaction(synced=True) as db:
            self._forget_oldest()
            db.executemany("INSERT INTO submissions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", rows)
            db.commit()
            self._unfinished_bytes += sum(_bytes_in(each.submission) for each in records)

    def finish(self, record: Judge0Record) -> None:
        """This does not wait for the disk: if a power cut loses the result, the submission runs again."""
        has_callback = record.submission.callback_url is not None
        row = (record.finished_at, has_callback, *_row(record.result, _RESULT_BYTES), record.token)
        with self._transaction() as db:
            db.execute(
                "INSERT INTO results SELECT id, ?, ?, ?, ?, ?, ? FROM submissions WHERE token = ?", row
            )
            db.commit()
            self._unfinished_bytes -= _bytes_in(record.submission)

    def find(self, token: str) -> Judge0Record | None:
        with self._transaction() as db:
            row = db.execute(f"SELECT * FROM {_JOINED} WHERE token = ?", [token]).fetchone()
        if row is None:
            return None
        submission = Judge0Submission(**_fields(row, "options", _SUBMISSION_BYTES))
        if row["finished_at"] is None:
            return Judge0Record(token, submission, row["created_at"])
        result = Judge0Result(**_fields(row, "outcome", _RESULT_BYTES))
        return Judge0Record(token, submission, row["created_at"], result, row["finished_at"])

    def unfinished(self) -> list[str]:
        return self._tokens("finished_at IS NULL")

    def due_callbacks(self) -> list[str]:
        return self._tokens("callback_is_due")

    def settle_callback(self, token: str) -> None:
        number = "SELECT id FROM submissions WHERE token = ?"
        with self._transaction() as db:
            db.execute(f"UPDATE results SET callback_is_due = 0 WHERE submission = ({number})", [token])

    def forget_old(self) -> None:
        with self._transaction():
            self._forget_oldest()

    def _forget_oldest(self) -> None:
        """What has not run yet, or not been called back, always stays."""
        oldest = "SELECT submission, finished_at FROM results WHERE NOT callback_is_due ORDER BY 2 LIMIT 1"
        while row := self._db.execute(oldest).fetchone():
            if row["finished_at"] > time.time() - self._keep_seconds and self._size() <= self._keep_bytes:
                return
            self._db.execute("DELETE FROM submissions WHERE id = ?", [row["submission"]])

    def _size(self) -> int:
        """Without the queue: a long one would push out results before their clients have seen them."""
        pages, free, page_bytes = _pragmas(self._db, "page_count", "freelist_count", "page_size")
        return (pages - free) * page_bytes - self._unfinished_bytes

    def _tokens(self, condition: str) -> list[str]:
        with self._transaction() as db:
            return [
                row[0] for row in db.execute(f"SELECT token FROM {_JOINED} WHERE {condition} ORDER BY id")
            ]

    @contextmanager
    def _transaction(self, *, synced: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._db:
                self._db.execute(f"PRAGMA synchronous = {'FULL' if synced else 'NORMAL'}")
                yield self._db
        except sqlite3.Error as error:
            raise JudgeError(f"the server cannot use its {FILE_NAME}: {error}") from error


@contextmanager
def open_api_store(folder: Path, keep_days: float, keep_mib: int) -> Iterator[ApiStore]:
    """Finished submissions go when they are too old or fill too much, the oldest first."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / FILE_NAME
    with locked(folder / ".api.lock", wait=False) as is_ours:
        if not is_ours:
            raise InputError(
                f"{folder}: another `judge api` keeps its submissions here; choose another --out"
            )
        path.touch(mode=0o600)
        with closing(_connect(path)) as connection:
            store = ApiStore(connection, keep_days, keep_mib)
            store.forget_old()
            yield store


def _connect(path: Path) -> sqlite3.Connection:
    advice = "move it away, or choose another --out"
    try:
        db = sqlite3.connect(path, check_same_thread=False)
        application, version, changes = _pragmas(db, "application_id", "user_version", "schema_version")
        if changes == 0:
            db.executescript(_TABLES)
        elif (application, version) != (_APPLICATION_ID, _VERSION):
            db.close()
            writer = "a later judgebox" if application == _APPLICATION_ID else "another program"
            raise InputError(f"{path}: {writer} wrote this; {advice}")
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON")
    except sqlite3.Error as error:
        raise InputError(f"{path}: {error}; {advice}") from error
    db.row_factory = sqlite3.Row
    return db


def _pragmas(db: sqlite3.Connection, *names: str) -> list[int]:
    return [db.execute(f"PRAGMA {name}").fetchone()[0] for name in names]


def _bytes_in(submission: Judge0Submission) -> int:
    return sum(len(getattr(submission, name) or b"") for name in _SUBMISSION_BYTES)


def _row(value: Judge0Submission | Judge0Result, byte_fields: tuple[str, ...]) -> list[str | bytes | None]:
    others = {name: field for name, field in vars(value).items() if name not in byte_fields}
    return [json.dumps(others), *(getattr(value, name) for name in byte_fields)]


def _fields(row: sqlite3.Row, json_column: str, byte_fields: tuple[str, ...]) -> dict[str, Any]:
    return {**json.loads(row[json_column]), **{name: row[name] for name in byte_fields}}
