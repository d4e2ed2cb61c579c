"""A small exam on a real site."""

import csv
import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

from benchmarks.site_rig import RunningSite, found
from tests.judge.formats.packages import write

SECRET_INPUT, SECRET_ANSWER, SAMPLE, STORY = "31337000 4242", "31341242", "20 22", "Add the two numbers"
SUM = {
    "judgebox.yaml": {
        "version": 1,
        "title": "Plain addition",
        "limits": {"cpu_seconds": 10},
        "groups": [{"name": "small", "points": 30}, {"name": "large", "points": 70}],
    },
    "statement.en.md": f"{STORY} $a_1$ and $\\frac{{b}}{{1}}$.\n",
    "statement.zh.md": "求两数之和。\n",
    "samples/1.in": f"{SAMPLE}\n",
    "samples/1.ans": "42\n",
    "small/1.in": "1 2\n",
    "small/1.ans": "3\n",
    "large/1.in": f"{SECRET_INPUT}\n",
    "large/1.ans": f"{SECRET_ANSWER}\n",
}
READ = "a, b = map(int, input().split())\n"
RIGHT = f"{READ}print(a + b)\n"
SMALL = f"{READ}print(a + b if a < 100 else 0)\n"
LARGE = f"{READ}print(a + b if a > 10 else 0)\n"
WRONG = "print(-1)\n"
BROKEN = "print(\n"
ROSTER = "id,name\nann,Ann\nbob,Bob\ncid,Cid\n"


def napping(seconds, source=RIGHT):
    return f"import time\n{READ}time.sleep({seconds} * (a == 1))\n{source.removeprefix(READ)}"


def minutes(count):
    """From now."""
    return (datetime.now(UTC) + timedelta(minutes=count)).isoformat()


class Exam(RunningSite):
    def __init__(self, rig, folder, *options, files=None, broker="", **settings):
        self.folder, self.settings = folder, {"version": 1, "roster": "class.csv", "problems": ["sum"]}
        write(folder / "sum", SUM)
        write(folder, {"class.csv": ROSTER, **(files or {})})
        self.rewrite(**settings)
        super().__init__(rig, folder / "out", folder / "exam.yaml", *options, broker=broker)
        self.jury = self.visitor("jury")

    def rewrite(self, **settings):
        self.settings = {key: value for key, value in (self.settings | settings).items() if value is not None}
        write(self.folder, {"exam.yaml": self.settings})

    def reload(self, **settings):
        self.rewrite(**settings)
        return self.jury.post("/jury", action="reload").raise_for_status().text

    def settle(self):
        self.jury.once("/jury", lambda page: "Queue: 0<" in page)

    def page_of(self, login):
        """The jury's page on a contestant."""
        return found(rf'href="(/jury/contestants/\d+)">{login}<', self.jury.get("/jury/contestants").text)

    def gradebook(self):
        self.jury.post("/jury", action="reports").raise_for_status()
        text = self.jury.get("/jury/files/gradebook.csv").raise_for_status().content.decode("utf-8-sig")
        return {row["student"]: row for row in csv.DictReader(text.splitlines())}

    def totals(self):
        """By name. The scoreboard and the gradebook must agree on them."""
        self.settle()
        totals = {name: cells[1] for name, cells in board(self.jury).items()}
        assert {row["name"]: row["total"] for row in self.gradebook().values()} == totals
        return totals


def query(exam, statement):
    with closing(sqlite3.connect(exam.out / "results.sqlite")) as store, store:
        return store.execute(statement).fetchall()


def board(visitor):
    """By name: the rank, the total, any penalty, and each problem's mark."""
    page = re.sub("<small><bdi>.*?</small>", "", visitor.get("/scoreboard").raise_for_status().text)
    rows = re.findall(r'<tr id="row-.*?</tr>', page, re.DOTALL)
    cells = ([words(cell) for cell in re.findall(r"<t[dh]\b.*?</t[dh]>", row, re.DOTALL)] for row in rows)
    return {name: [rank, *rest] for rank, name, *rest in cells}


def words(markup):
    return " ".join(re.sub("<.*?>", " ", markup, flags=re.DOTALL).split())


def error_on(response):
    return words(found(r'role="alert">(.*?)</p>', response.text))
