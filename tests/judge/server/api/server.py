"""A real `judge api` on a free port of loopback, and a short way to talk to it."""

import base64
import io
import os
import re
import subprocess
import sys
import time
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

C, CPP, PYTHON = 50, 54, 71
SUM = '#include <stdio.h>\nint main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }'
SLEEP = "import time; time.sleep(float(input())); print('awake')"
HELLO = {"source_code": "print('hello')", "language_id": PYTHON}
PATIENCE_SECONDS = 300


@dataclass
class Api:
    process: subprocess.Popen
    url: str
    http: httpx.Client
    log_path: Path

    @property
    def log(self):
        return self.log_path.read_text()

    def post(self, source, language=PYTHON, *, params=None, **fields):
        body = {"source_code": source, "language_id": language, **fields}
        return self.http.post("/submissions", json=body, params=params)

    def submit(self, *args, **fields):
        reply = self.post(*args, **fields)
        assert reply.status_code == 201, reply.text
        return reply.json()["token"]

    def run(self, *args, **fields):
        reply = self.post(*args, params={"wait": "true", "fields": "*"}, **fields)
        assert reply.status_code == 201, reply.text
        return reply.json()

    def fetch(self, token):
        return self.http.get(f"/submissions/{token}", params={"fields": "*"}).json()

    def finished(self, token):
        until(lambda: self.fetch(token)["status_id"] > 2)
        return self.fetch(token)

    def programs(self, argument):
        """The server's own descendants that were given this argument."""
        found = []
        for child in psutil.Process(self.process.pid).children(recursive=True):
            try:
                found += [child] * (argument in child.cmdline())
            except psutil.NoSuchProcess:
                continue
        return found


@contextmanager
def serving(folder, *args, env=None, out=True):
    log_path = folder / f"server-{time.monotonic_ns()}.log"
    argv = [sys.executable, "-m", "judge", "api", "--port=0", *map(str, args)]
    argv += ["--out", str(folder / "out")] if out else []
    env = {**os.environ, "JUDGE_API_TOKEN": "", **(env or {})}
    with log_path.open("w") as log, subprocess.Popen(argv, stderr=log, env=env) as process:
        try:
            until(lambda: "listening on" in log_path.read_text() or process.poll() is not None)
            said = re.search(r"listening on (http://127\.0\.0\.1:(\d+));", log_path.read_text())
            assert said, log_path.read_text()
            opened = [each.laddr for each in psutil.Process(process.pid).net_connections() if not each.raddr]
            assert opened == [("127.0.0.1", int(said[2]))]
            with httpx.Client(base_url=said[1], timeout=PATIENCE_SECONDS, trust_env=False) as http:
                yield Api(process, said[1], http, log_path)
        finally:
            process.kill()
    assert "Traceback" not in log_path.read_text(), log_path.read_text()


def until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


def encoded(content):
    return base64.b64encode(content.encode() if isinstance(content, str) else content).decode()


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # With no date of today.
    return encoded(stream.getvalue())
