"""`judge serve` in a contest's last minute, and how soon a verdict comes when it is idle.

Run: python -m benchmarks.serving
"""

import asyncio
import csv
import random
import resource
import statistics
import tempfile
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psutil

from benchmarks.cluster_rig import Rig
from benchmarks.site_rig import RunningSite, found, verdict_on
from benchmarks.timing import JUDGE, medians, run, show

CONTESTANTS, TESTS, SECONDS = 1000, 20, 60
PROBLEMS = ("a", "b", "c")
# It is right on the tests below the bound. The comment makes each source another, so that none is reused.
SOURCE = """#include <stdio.h>
int main(void) {{ long a, b; scanf("%ld %ld", &a, &b);
    printf("%ld\\n", a < {bound} ? a + b : -1); }} // {mark}
"""


class Tab:
    """A browser's tab, with one connection. A whole HTTP library would take the cores from the server."""

    def __init__(self, url: str, page_seconds: list[float]) -> None:
        self._address, self._page_seconds = urlsplit(url), page_seconds
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self.cookie = ""

    async def fetch(self, path: str, form: dict[str, str] | None = None) -> tuple[str, str]:
        """The body, and where it leads on to."""
        began, body = time.perf_counter(), urlencode(form or {})
        self._streams = self._streams or await asyncio.open_connection(
            self._address.hostname, self._address.port
        )
        reader, writer = self._streams
        head = f"{'POST' if form else 'GET'} {path} HTTP/1.1\r\nHost: localhost\r\nCookie: {self.cookie}\r\n"
        head += f"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(body)}\r\n\r\n"
        writer.write((head + body).encode())
        status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = dict(line.split(": ", 1) for line in lines)
        text = (await reader.readexactly(int(headers["content-length"]))).decode()
        if status.split()[1] not in ("200", "303"):
            raise ConnectionError(f"{path}: {status}")
        if not path.startswith("/changes"):
            self._page_seconds.append(time.perf_counter() - began)
        self.cookie = headers.get("set-cookie", self.cookie).partition(";")[0]
        return text, headers.get("location", "")

    async def next_version(self, path: str, page: str) -> str:
        """As site.js does."""
        stamp, every = (found(f'data-{name}="(.*?)"', page) for name in ("stamp", "every"))
        await asyncio.sleep(0.2 + float(every or 0))
        while not every and (await self.fetch(f"/changes?since={stamp}"))[0] == stamp:
            pass
        return (await self.fetch(path))[0]

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()
            self._streams = None


def token_on(page: str) -> dict[str, str]:
    return {"csrf_token": found(r'name="csrf_token" value="(.*?)"', page)}


async def signed_in(url: str, login: str, password: str) -> str:
    tab = Tab(url, [])
    page, _ = await tab.fetch("/sign-in")
    await tab.fetch("/sign-in", {**token_on(page), "login": login, "password": password})
    await tab.fetch("/")
    tab.close()
    return tab.cookie


async def follow_scoreboard(tab: Tab, delay: float) -> None:
    await asyncio.sleep(delay)
    page, _ = await tab.fetch("/scoreboard")
    while True:
        page = await tab.next_version("/scoreboard", page)


async def submit_and_watch(tab: Tab, number: int, delay: float) -> None:
    await asyncio.sleep(delay)
    path, source = f"/problems/{PROBLEMS[number % 3]}", SOURCE.format(bound=number % (TESTS + 1), mark=number)
    page, _ = await tab.fetch(path)
    _, path = await tab.fetch(path, {**token_on(page), "source": source, "language": "c"})
    page, _ = await tab.fetch(path)
    while verdict_on(page) in ("waiting", "running"):
        page = await tab.next_version(path, page)
    tab.close()


async def fetch_a_constant(tab: Tab) -> None:
    while True:
        await tab.fetch("/static/0/icon.svg")
        await asyncio.sleep(0.05)


async def last_minute(site: RunningSite, pages: list[float], constants: list[float]) -> None:
    """Each contestant has the scoreboard open throughout, and submits once from a second window."""
    passwords, chance = site.passwords(), random.Random(1)
    began = time.perf_counter()
    logins = (f"s{number}" for number in range(CONTESTANTS))
    cookies = await asyncio.gather(*(signed_in(site.url, login, passwords[login]) for login in logins))
    show(f"seconds for {CONTESTANTS} to sign in at once", time.perf_counter() - began)

    def tabs() -> list[Tab]:
        opened = [Tab(site.url, pages) for _ in cookies]
        for tab, cookie in zip(opened, cookies, strict=True):
            tab.cookie = cookie
        return opened

    began = time.perf_counter()
    async with asyncio.TaskGroup() as tasks:
        endless = [tasks.create_task(follow_scoreboard(tab, chance.uniform(0, 10))) for tab in tabs()]
        endless.append(tasks.create_task(fetch_a_constant(Tab(site.url, constants))))
        await asyncio.gather(
            *(
                submit_and_watch(tab, number, 10 + chance.uniform(0, SECONDS))
                for number, tab in enumerate(tabs())
            )
        )
        for task in endless:
            task.cancel()
    show("seconds from the first submission to the last verdict", time.perf_counter() - began - 10)


def load(rig: Rig, folder: Path) -> None:
    for problem, test in ((problem, test) for problem in PROBLEMS for test in range(TESTS)):
        (folder / problem).mkdir(exist_ok=True)
        (folder / problem / f"{test}.in").write_text(f"{test} 7\n")
        (folder / problem / f"{test}.ans").write_text(f"{test + 7}\n")
    rows = (f"s{number},Contestant {number}\n" for number in range(CONTESTANTS))
    (folder / "class.csv").write_text("id,name\n" + "".join(rows))
    end = (datetime.now(UTC) + timedelta(hours=1)).isoformat()
    (folder / "exam.yaml").write_text(
        f"version: 1\nroster: class.csv\nend: {end}\nproblems: {list(PROBLEMS)}\n"
    )
    site = RunningSite(rig, folder / "out", folder / "exam.yaml", "-j", 2)
    pages: list[float] = []
    constants: list[float] = []
    asyncio.run(last_minute(site, pages, constants))

    slow, slow_constant = (1000 * statistics.quantiles(each, n=20)[-1] for each in (pages, constants))
    show("pages and submissions served", len(pages))
    show("... milliseconds, median", 1000 * statistics.median(pages))
    show("... milliseconds, 95th percentile", slow, at_most=200)
    show("... against a constant file from the same server meanwhile", slow / slow_constant)
    site.visitor("jury").post("/jury", action="reports").raise_for_status()
    status = Path(f"/proc/{site.child.process.pid}/status").read_text()
    show(
        "the server's peak memory, with the reports written, MB",
        int(found(r"VmHWM:\s*(\d+)", status)) / 1000,
        at_most=300,
    )
    helpers = psutil.Process(site.child.process.pid).children(recursive=True)
    show("... and that of its sandbox's processes, MB", sum(each.memory_info().rss for each in helpers) / 1e6)
    site.stop()
    with (site.out / "gradebook.csv").open(encoding="utf-8-sig", newline="") as stream:
        totals = {row["student"]: row["total"] for row in csv.DictReader(stream)}
    is_right = Counter(
        totals[f"s{number}"] == str(5 * (number % (TESTS + 1))) for number in range(CONTESTANTS)
    )
    show("submissions that are lost or have a wrong score", is_right[False], at_most=0)


def idle(rig: Rig, folder: Path) -> None:
    bundled = Path(__file__).parent.parent / "problems/csp202406c/submissions/accepted"
    site = RunningSite(rig, folder / "idle", "csp202406c", folder / "a")
    (folder / "sum.c").write_text(SOURCE.format(bound=TESTS, mark=""))
    compare_verdicts(site, "csp202406c", bundled / "tuned.cpp", "cpp")
    compare_verdicts(site, "csp202406c", bundled / "fast.py", "python3")
    compare_verdicts(site, folder / "a", folder / "sum.c", "c")


def compare_verdicts(site: RunningSite, problem: str | Path, solution: Path, language: str) -> None:
    """The caches are warm, but each source is new, so both must build it."""
    visitor, copy = site.visitor(), site.out.with_name(f"copy{solution.suffix}")
    visitor.post("/sign-up", login=language, password="long enough").raise_for_status()

    def new_source() -> str:
        return f"{solution.read_text()}{'#' if language == 'python3' else '//'} {time.time_ns()}\n"

    def on_the_site() -> None:
        assert verdict_on(visitor.judged(visitor.submit(Path(problem).name, new_source(), language))) == "AC"

    def alone() -> None:
        copy.write_text(new_source())
        run(JUDGE, "run", problem, copy)

    alone()
    seconds = medians(5, on_the_site=on_the_site, alone=alone)
    ratio = seconds["on_the_site"] / seconds["alone"]
    show(
        f"a verdict for {solution.name} against a warm `judge run` ({seconds['alone']:.2f} s)",
        ratio,
        at_most=1.3,
    )


def main() -> None:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with tempfile.TemporaryDirectory() as folder, Rig(Path(folder, "logs")) as rig:
        load(rig, Path(folder))
        idle(rig, Path(folder))


if __name__ == "__main__":
    main()
