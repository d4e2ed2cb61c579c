"""The SQLite file that holds a contest's sources and results. docs/store.md describes its tables."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from judge.base.blob import Blob
from judge.jobs import codec, database
from judge.jobs.adjustments import Adjustment as Adjustment
from judge.jobs.adjustments import AdjustmentLog
from judge.jobs.database import FILE_NAME as FILE_NAME
from judge.jobs.execution import Outcome
from judge.jobs.keys import KeyedProblem, key_program
from judge.model import CaseResult, Program, Report, Verdict

_PROVISIONAL = '"provisional":true'  # Within a string of the JSON, the quotes would be escaped.


class Score(NamedTuple):
    student: str
    problem: str
    score: Fraction | None
    result: int | None


class SavedSnapshot(NamedTuple):
    """What `judge.contest.saving` keeps of the last finished run."""

    snapshot: str
    places: str
    outdated: bool = False
    """Results have been deleted since, so its ids may stand for others, or for none."""


@contextmanager
def open_store(folder: Path) -> Iterator["Store"]:
    """The store in `folder`, made if need be, and closed to other graders until the block ends."""
    with database.connect_to_write(folder) as connection:
        yield Store(connection)


@contextmanager
def read_store(folder: Path) -> Iterator["Store"]:
    """The store that `folder` already has. Nothing is made, upgraded or locked."""
    with database.connect_to_read(folder) as connection:
        yield Store(connection)


class Store:
    """For one thread. Problems and programs are committed with the next result, or by `commit`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self.adjustments = AdjustmentLog(connection)
        self._case_keys: dict[str, Mapping[str, str]] = {}

    def commit(self) -> None:
        self._db.commit()

    def belongs_to_a_site(self) -> bool:
        return bool(self._db.execute("SELECT 1 FROM accounts").fetchone())

    def add_problem(self, keyed: KeyedProblem) -> None:
        row = (keyed.key, keyed.problem.id, json.dumps(keyed.case_keys))
        self._db.execute("INSERT OR IGNORE INTO problems VALUES (?, ?, ?)", row)

    def add_program(self, program: Program) -> str:
        """Keep the source, and return its key."""
        key = key_program(program)
        row = (key, codec.dumps(program, self.add_content))
        self._db.execute("INSERT OR IGNORE INTO programs VALUES (?, ?)", row)
        return key

    def program(self, key: str) -> Program:
        (text,) = self._db.execute("SELECT program FROM programs WHERE key = ?", (key,)).fetchone()
        return codec.loads(Program, text, self.content)

    def add_result(self, keyed: KeyedProblem, program: str, outcome: Outcome) -> int:
        """Commit a result in place of a JE, or of any with the same key, and return its id."""
        finished = datetime.now(UTC).isoformat(timespec="seconds")
        row = (program, keyed.key, outcome.toolchain, outcome.worker, finished)
        with self._db:
            replaced = self._db.execute(
                "DELETE FROM results WHERE program = ? AND problem = ? AND (toolchain = ? OR verdict = ?)",
                (*row[:3], Verdict.JE),
            )
            if replaced.rowcount:
                self._outdate_snapshot()
            cursor = self._db.execute(
                "INSERT INTO results VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                (*row, outcome.report.verdict, codec.dumps(outcome.report)),
            )
        assert cursor.lastrowid is not None
        return cursor.lastrowid

    def find_result(self, keyed: KeyedProblem, program: str, toolchains: Collection[str]) -> int | None:
        """The newest final result, from one of `toolchains` or, if there are none, from any."""
        rows = self._db.execute(
            "SELECT id, toolchain FROM results WHERE program = ? AND problem = ? AND verdict != ?"
            " AND NOT instr(report, ?)",
            (program, keyed.key, Verdict.JE, _PROVISIONAL),
        )
        return max((id for id, toolchain in rows if toolchain in toolchains or not toolchains), default=None)

    def report(self, result: int) -> Report:
        (text,) = self._db.execute("SELECT report FROM results WHERE id = ?", (result,)).fetchone()
        return codec.loads(Report, text)

    def known_cases(self, keyed: KeyedProblem, program: str) -> dict[str, dict[str, CaseResult]]:
        """By toolchain and name, the newest result of each case that is as it was when the program ran it."""
        rows = self._db.execute(
            "SELECT results.id, toolchain, problem FROM results JOIN problems ON problems.key = problem"
            " WHERE program = ? AND problems.id = ? ORDER BY results.id",
            (program, keyed.problem.id),
        )
        known: dict[str, dict[str, CaseResult]] = {}
        for result, toolchain, problem in rows.fetchall():
            if valid := keyed.still_valid(self.report(result), self._keys_of_cases(problem)):
                known.setdefault(toolchain, {}).update(valid)
        return known

    def begin_rejudge(self, problems: Iterable[str]) -> bool:
        """Forget the problems' results, unless a rejudge of them was left unfinished. False if all were."""
        unfinished = {problem for (problem,) in self._db.execute("SELECT problem FROM rejudging")}
        rows = [(problem,) for problem in problems if problem not in unfinished]
        with self._db:
            for statement in (
                "INSERT INTO rejudging VALUES (?)",
                "DELETE FROM results WHERE problem IN (SELECT key FROM problems WHERE id = ?)",
                "DELETE FROM time_limits WHERE problem = ?",
                "UPDATE scores SET result = NULL WHERE problem = ?",
            ):
                self._db.executemany(statement, rows)
            self._outdate_snapshot()
        return bool(rows)

    def forget_results(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Each is a problem's id and a program's key. Results for the problem's older versions go too."""
        statement = (
            "DELETE FROM results WHERE program = ? AND problem IN (SELECT key FROM problems WHERE id = ?)"
        )
        with self._db:
            self._db.executemany(statement, ((program, problem) for problem, program in pairs))
            self._outdate_snapshot()

    def time_limit(self, key: str) -> float | None:
        row = self._db.execute("SELECT seconds FROM time_limits WHERE key = ?", (key,)).fetchone()
        return float(row[0]) if row else None

    def add_time_limit(self, key: str, problem: str, seconds: float) -> None:
        with self._db:
            self._db.execute("INSERT INTO time_limits VALUES (?, ?, ?)", (key, problem, seconds))

    def scores(self) -> dict[tuple[str, str], Fraction | None]:
        """By student and problem, as the last finished run left them."""
        rows = self._db.execute("SELECT student, problem, score FROM scores")
        return {(student, problem): score and Fraction(score) for student, problem, score in rows}

    def finish(self, problems: Iterable[str], scores: Iterable[Score]) -> None:
        """Record that the reports now show `scores` for `problems`."""
        with self._db:
            for problem in problems:
                self._db.execute("DELETE FROM scores WHERE problem = ?", (problem,))
                self._db.execute("DELETE FROM rejudging WHERE problem = ?", (problem,))
            self._db.executemany(
                "INSERT INTO scores VALUES (?, ?, ?, ?)",
                ((*names, None if score is None else str(score), result) for *names, score, result in scores),
            )

    def snapshot(self) -> SavedSnapshot | None:
        row = self._db.execute("SELECT snapshot, places, outdated FROM snapshot").fetchone()
        return SavedSnapshot(*row) if row else None

    def set_snapshot(self, saved: SavedSnapshot) -> None:
        with self._db:
            self._db.execute("DELETE FROM snapshot")
            self._db.execute("INSERT INTO snapshot VALUES (?, ?, ?)", saved)

    def _outdate_snapshot(self) -> None:
        self._db.execute("UPDATE snapshot SET outdated = TRUE WHERE NOT outdated")

    def add_content(self, content: Blob) -> str:
        digest = content.digest()
        self._db.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", (digest, content.read()))
        return digest

    def has_content(self, digest: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM contents WHERE digest = ?", (digest,)).fetchone())

    def content(self, digest: str) -> Blob:
        (content,) = self._db.execute("SELECT content FROM contents WHERE digest = ?", (digest,)).fetchone()
        return Blob(content)

    def _keys_of_cases(self, problem: str) -> Mapping[str, str]:
        if problem not in self._case_keys:
            (text,) = self._db.execute("SELECT case_keys FROM problems WHERE key = ?", (problem,)).fetchone()
            self._case_keys[problem] = json.loads(text)
        return self._case_keys[problem]
