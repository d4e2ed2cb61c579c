"""A private Redis and real workers on this machine, for the cluster's benchmark and its tests."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Self, TypeVar

T = TypeVar("T")


def eventually(condition: Callable[[], T], seconds: float = 120) -> T:
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still not so after {seconds} s")
        time.sleep(0.03)
    return value


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Child:
    """A process whose output goes to a file."""

    def __init__(self, argv: list[str], log: Path, env: Mapping[str, str]) -> None:
        self._log = log
        with log.open("wb") as stream:
            self.process = subprocess.Popen(
                argv,
                env={**os.environ, **env},
                stdin=subprocess.DEVNULL,
                stdout=stream,
                stderr=stream,
                # A shell's background jobs inherit an ignored Ctrl-C.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )

    @property
    def output(self) -> str:
        return self._log.read_text("utf-8", "replace")

    def says(self, text: str) -> Self:
        """Wait until it has."""
        eventually(lambda: self.process.poll() is not None or text in self.output)
        if text not in self.output:
            raise ChildProcessError(f"it ended without saying {text!r}:\n{self.output}")
        return self

    def wait(self) -> int:
        return self.process.wait(300)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


class Rig:
    """Leaving it ends every process that it started."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.children: list[Child] = []
        self.env: dict[str, str] = {}
        """For every `judge` that it starts."""
        folder.mkdir(parents=True, exist_ok=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for child in reversed(self.children):
            child.kill()

    def start(self, *argv: object, env: Mapping[str, str] | None = None) -> Child:
        child = Child(list(map(str, argv)), self.folder / f"{len(self.children)}.log", env or {})
        self.children.append(child)
        return child

    def redis(self, *options: object) -> Child:
        """Always empty, and always on the same port."""
        settings = ("--bind", "127.0.0.1", "--port", self.port, "--save", "", "--dir", self.folder)
        return self.start("redis-server", *settings, *options).says("Ready to accept connections")

    def judge(self, *args: object, env: Mapping[str, str] | None = None) -> Child:
        env = {"JUDGE_BROKER": self.url, **self.env, **(env or {})}
        return self.start(sys.executable, "-m", "judge", *args, env=env)

    def worker(self, name: str, *options: object, env: Mapping[str, str] | None = None) -> Child:
        return self.judge("worker", "-j", 1, "--name", name, *options, env=env).says("is ready")
