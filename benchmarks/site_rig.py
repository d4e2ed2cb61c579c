"""A real `judge serve` on loopback, and people who use it: for the site's benchmark and its tests."""

import html
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import httpx

from benchmarks.cluster_rig import Rig

_PENDING = ("waiting", "running")


def found(pattern: str, text: str) -> str:
    match = re.search(pattern, text, re.DOTALL)
    if match is None:
        raise LookupError(f"no {pattern} in:\n{text}")
    return html.unescape(match[1])


def verdict_on(page: str) -> str:
    return found(r'id="verdict".*?class="badge (\w+)"', page)


class RunningSite:
    def __init__(self, rig: Rig, out: Path, *args: object, broker: str = "") -> None:
        self.out = out
        self._rig, self._args, self._broker = rig, args, broker
        self.start(port=0)

    def start(self, *more: object, port: int | None = None) -> None:
        """By default on the port that it had."""
        port = int(self.url.rpartition(":")[2]) if port is None else port
        arguments = (*self._args, *more, "--out", self.out, "--port", port)
        self.child = self._rig.judge("serve", *arguments, env={"JUDGE_BROKER": self._broker})
        self.url: str = found(
            r"listening on (http://127\.0\.0\.1:[1-9]\d*)", self.child.says("Ctrl-C").output
        )

    def stop(self) -> int:
        self.child.process.terminate()
        return self.child.wait()

    def passwords(self) -> dict[str, str]:
        """By login, from the sheets."""
        sheets = "".join(path.read_text("utf-8") for path in sorted(self.out.glob("passwords*.html")))
        slips = re.findall(r'class="login">(.*?)<.*?class="password">(.*?)<', sheets, re.DOTALL)
        return {"jury": (self.out / "jury-password.txt").read_text().strip(), **dict(slips)}

    def visitor(self, login: str | None = None) -> "Visitor":
        visitor = Visitor(self.url)
        return visitor.signed_in(login, self.passwords()[login]) if login else visitor


class Visitor:
    """It keeps its cookies and its forms' token, and follows redirects."""

    def __init__(self, url: str) -> None:
        self.client = httpx.Client(
            base_url=url, follow_redirects=True, timeout=120, trust_env=False, verify=False
        )
        self.token = ""

    def get(self, path: str, **options: Any) -> httpx.Response:
        return self._noting_token(self.client.get(path, **options))

    def post(self, path: str, files: Mapping[str, Any] | None = None, **fields: object) -> httpx.Response:
        if not self.token:
            self.get("/sign-in")
        data = {"csrf_token": self.token, **{name: str(value) for name, value in fields.items()}}
        return self._noting_token(self.client.post(path, data=data, files=files))

    def signed_in(self, login: str, password: str) -> Self:
        self.post("/sign-in", login=login, password=password).raise_for_status()
        return self

    def submit(self, problem: str, source: str, language: str = "python3") -> str:
        """Returns the submission's path."""
        response = self.post(f"/problems/{problem}", action="submit", source=source, language=language)
        return response.raise_for_status().url.path

    def judged(self, path: str) -> str:
        """The submission's page, once it has its result."""
        return self.once(path, lambda page: verdict_on(page) not in _PENDING)

    def once(self, path: str, holds: Callable[[str], object]) -> str:
        """The page, as soon as that holds of it. It waits for news as the site's script does."""
        deadline = time.monotonic() + 240
        while not holds(page := self.get(path).raise_for_status().text):
            if time.monotonic() > deadline:
                raise TimeoutError(page)
            with suppress(httpx.ReadTimeout):  # Not every change is news for everyone.
                self.get("/changes", params={"since": found(r'data-stamp="(.*?)"', page)}, timeout=0.5)
        return page

    def _noting_token(self, response: httpx.Response) -> httpx.Response:
        if "text/html" in response.headers.get("content-type", "") and 'name="csrf_token"' in response.text:
            self.token = found(r'name="csrf_token" value="(.*?)"', response.text)
        return response
