"""The store, for a server's threads."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from judge.base.errors import InputError
from judge.jobs import database
from judge.jobs.site_tables import SiteTables
from judge.jobs.store import Store


class SiteStore(Store):
    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__(connection)
        self.site = SiteTables(connection)


class SharedStore:
    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self._connection, self._store = connection, SiteStore(connection)
        self._lock = threading.Lock()
        self.results_lock = threading.Lock()
        """Take it first to add or delete results, whose ids are reused, or to keep them as they are."""

    @contextmanager
    def held(self) -> Iterator[SiteStore]:
        """Briefly: submissions wait meanwhile. What the block leaves uncommitted is undone."""
        with self._lock:
            try:
                yield self._store
            finally:
                self._connection.rollback()

    @contextmanager
    def beside(self) -> Iterator[Store]:
        """For long work, which then holds up nobody."""
        with database.connect_durably(self.folder) as connection:
            yield Store(connection)

    def close(self) -> None:
        with self._lock:
            self._connection.close()


@contextmanager
def open_shared_store(folder: Path) -> Iterator[SharedStore]:
    folder.mkdir(0o700, parents=True, exist_ok=True)
    with database.connect_to_write(folder), database.connect_durably(folder) as connection:
        shared = SharedStore(folder, connection)
        with shared.held() as store:
            if store.snapshot() and not store.belongs_to_a_site():
                raise InputError(f"{folder}: it holds the results of `judge grade`; choose another --out")
        for path in folder.glob(f"{database.FILE_NAME}*"):  # It holds the key that signs the cookies.
            path.chmod(0o600)
        try:
            yield shared
        finally:
            shared.close()
