"""Opening the store's file: for one writer at a time, or for any number of readers."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from judge.base.errors import InputError, JudgeError
from judge.jobs import migrations

FILE_NAME = "results.sqlite"
_SECONDS_TO_WAIT = 60


@contextmanager
def connect_to_write(folder: Path) -> Iterator[sqlite3.Connection]:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / FILE_NAME
    with (folder / ".lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(
                f"{folder}: another `judge grade` is writing to this folder, "
                "or a `judge adjust` or `judge serve` is"
            ) from None
        try:
            with closing(sqlite3.connect(path)) as connection:
                migrations.prepare(connection, path)
                yield connection
        except sqlite3.OperationalError as error:
            raise JudgeError(
                f"{path}: cannot store the results ({error}). Those stored so far are safe: "
                "make room on the disk or mend the fault, and run the same command again"
            ) from error
        except sqlite3.DatabaseError as error:
            raise InputError(f"{path}: {error}; move it away, or choose another --out") from error


@contextmanager
def connect_durably(folder: Path) -> Iterator[sqlite3.Connection]:
    """A further connection for the writer, for one thread at a time. A commit waits for the disk."""
    path = folder / FILE_NAME
    with closing(sqlite3.connect(path, timeout=_SECONDS_TO_WAIT, check_same_thread=False)) as connection:
        connection.execute("PRAGMA synchronous = FULL")
        yield connection


@contextmanager
def connect_to_read(folder: Path) -> Iterator[sqlite3.Connection]:
    """It sees the store as it is now, whatever a grader writes meanwhile. The folder may be read-only."""
    path = folder / FILE_NAME
    if not path.is_file():
        raise InputError(f"{folder}: it has no {FILE_NAME}; give the folder that was `judge grade`'s --out")
    # SQLite keeps its log beside the file. Where it cannot make one, it must be told that none is needed.
    is_frozen = not os.access(folder, os.W_OK) and not path.with_name(f"{FILE_NAME}-wal").exists()
    address = f"{path.absolute().as_uri()}?{'immutable=1' if is_frozen else 'mode=rw'}"
    try:
        with closing(sqlite3.connect(address, uri=True)) as connection:
            connection.execute("PRAGMA query_only = ON")
            connection.execute("BEGIN")
            if not migrations.is_current(connection, path):
                raise InputError(
                    f"{folder}: an earlier judgebox graded this. Run the same `judge grade` command again; "
                    "it reuses the stored results"
                )
            yield connection
    except sqlite3.Error as error:
        raise InputError(f"{path}: cannot read the store ({error})") from error
