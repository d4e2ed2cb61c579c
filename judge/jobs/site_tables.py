"""What a contest site keeps in the store, beside the sources and results. docs/store.md has the tables."""

import sqlite3
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple


class Account(NamedTuple):
    id: int
    login: str
    name: str
    password_hash: str
    roster_key: str = ""
    """Tells its row of the roster. Empty for one that was made on the site."""
    extra_minutes: int = 0
    has_signed_up: bool = False
    """Its holder made it, and chose its login."""
    has_left: bool = False
    """Its row was gone when the roster was last read."""
    successors: str = ""
    """The ids of the accounts that were made as it left, between spaces."""
    settled_on: int = 0
    """Outside the roster, the account that the jury said its holder's work belongs to. It may be itself."""


class SignIn(NamedTuple):
    id: int
    digest: str
    """Of the token in the browser's cookie."""
    account: int
    made_at: datetime


class Submitted(NamedTuple):
    id: int
    account: int
    problem: str
    program: str
    """Its key in the store."""
    language: str
    received_at: datetime
    notice: str = ""
    """What was guessed in reading it."""


class Message(NamedTuple):
    """A question, with any answer. An announcement is a public answer to no question."""

    id: int
    account: int
    problem: str
    question: str
    asked_at: datetime
    answer: str = ""
    answered_at: datetime | None = None
    is_public: bool = False


Record = Account | SignIn | Submitted | Message
_TABLES = {Account: "accounts", SignIn: "sessions", Submitted: "submissions", Message: "messages"}


class SiteTables:
    """A change is committed before its method returns."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def accounts(self) -> list[Account]:
        return [Account(*row) for row in self._rows(Account)]

    def sessions(self) -> list[SignIn]:
        return [SignIn(*row) for row in self._rows(SignIn)]

    def submissions(self) -> list[Submitted]:
        return [Submitted(*row) for row in self._rows(Submitted)]

    def messages(self) -> list[Message]:
        return [Message(*row) for row in self._rows(Message)]

    def next_id(self, kind: type[Record]) -> int:
        return int(self._db.execute(f"SELECT ifnull(max(id), 0) + 1 FROM {_TABLES[kind]}").fetchone()[0])

    def save(self, *records: Record) -> None:
        """In the place of any with the same id."""
        with self._db:
            for record in records:
                values = [each.isoformat() if isinstance(each, datetime) else each for each in record]
                changes = ", ".join(f"{name} = excluded.{name}" for name in record._fields[1:])
                self._db.execute(
                    f"INSERT INTO {_TABLES[type(record)]} VALUES ({', '.join('?' * len(values))})"
                    f" ON CONFLICT (id) DO UPDATE SET {changes}",
                    values,
                )

    def end_sessions(self, sessions: Iterable[SignIn]) -> None:
        with self._db:
            self._db.executemany("DELETE FROM sessions WHERE id = ?", ((each.id,) for each in sessions))

    def account_notices(self) -> list[str]:
        """Lasting notices, of changes that could have given one person another's work."""
        return [text for (text,) in self._db.execute("SELECT notice FROM account_notices ORDER BY rowid")]

    def add_account_notices(self, notices: Iterable[str]) -> None:
        """They are committed with the next `save`."""
        self._db.executemany("INSERT INTO account_notices VALUES (?)", ((each,) for each in notices))

    def setting(self, name: str) -> str:
        row = self._db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
        return str(row[0]) if row else ""

    def set_setting(self, name: str, value: str) -> None:
        with self._db:
            self._db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))

    def _rows(self, kind: type[Record]) -> Iterable[list[Any]]:
        for row in self._db.execute(f"SELECT {', '.join(kind._fields)} FROM {_TABLES[kind]} ORDER BY id"):
            pairs = zip(kind._fields, row, strict=True)
            yield [
                datetime.fromisoformat(each) if each and name.endswith("_at") else each
                for name, each in pairs
            ]
