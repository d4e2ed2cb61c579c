"""Sequential `wait=true` runs through `judge api`, against the same runs in the sandbox with no server."""

import http.client
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from benchmarks.running import ECHO
from benchmarks.timing import medians, show
from judge.base.blob import Blob
from judge.languages import Executable, build, make_program
from judge.model import Limits
from judge.sandbox import Sandbox, open_sandbox

ECHO_IN_CPP = "#include <bits/stdc++.h>\nint main() { int n; std::cin >> n; std::cout << n << '\\n'; }"
PROGRAMS = {"C": (50, "c", ECHO), "C++": (54, "cpp", ECHO_IN_CPP)}
RUNS, ROUNDS = 200, 7


@contextmanager
def connection_to_server() -> Iterator[http.client.HTTPConnection]:
    with tempfile.TemporaryDirectory(dir=".") as folder:  # Not in /tmp, which may be no disk.
        argv = [sys.executable, "-m", "judge", "api", "--port", "0", "--out", folder]
        with subprocess.Popen(argv, stderr=subprocess.PIPE, text=True) as server:
            try:
                assert server.stderr
                port = re.match(r"listening on http://127\.0\.0\.1:(\d+);", said := server.stderr.readline())
                assert port, said
                yield http.client.HTTPConnection("127.0.0.1", int(port[1]))
            finally:
                server.terminate()


def through_api(connection: http.client.HTTPConnection, language_id: int, source: str, runs: int) -> None:
    for number in map(str, range(runs)):
        fields = {
            "language_id": language_id,
            "source_code": source,
            "stdin": number,
            "expected_output": number,
        }
        body = json.dumps(fields).encode()
        connection.request("POST", "/submissions?wait=true", body, {"Content-Type": "application/json"})
        reply = json.load(connection.getresponse())
        assert reply["status"]["description"] == "Accepted", reply


def in_sandbox(sandbox: Sandbox, executable: Executable) -> None:
    for number in range(RUNS):
        text = b"%d\n" % number
        assert sandbox.run(executable.command(Limits(), stdin=Blob(text))).stdout.read() == text


def main() -> None:
    with connection_to_server() as connection, open_sandbox() as sandbox:
        for name, (language_id, language, source) in PROGRAMS.items():
            executable = build(make_program("echo", source.encode(), language), sandbox)
            connection.close()  # The server may have done so, while we compiled.
            post = partial(through_api, connection, language_id, source)
            post(1)
            took = medians(ROUNDS, api=partial(post, RUNS), bare=partial(in_sandbox, sandbox, executable))
            show(f"{name}: sequential wait=true runs a second", RUNS / took["api"], at_least=150)
            show("  their time against the same runs in the sandbox alone", took["api"] / took["bare"])


if __name__ == "__main__":
    main()
