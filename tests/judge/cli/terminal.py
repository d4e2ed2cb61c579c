"""A command at a real terminal."""

import os
import pty
import select
import signal
import subprocess
import sys
import time

_TAKE_TERMINAL = "import os, sys; os.login_tty(0); os.execv(sys.executable, [sys.executable, *sys.argv[1:]])"


class Terminal:
    def __init__(self, *args, cwd):
        self._ours, theirs = pty.openpty()
        argv = [sys.executable, "-c", _TAKE_TERMINAL, "-m", "judge", *map(str, args)]
        self._process = subprocess.Popen(argv, cwd=cwd, stdin=theirs, env={**os.environ, "NO_COLOR": "1"})
        os.close(theirs)
        self._unread = b""

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._process.send_signal(signal.SIGINT)
        os.close(self._ours)
        self._process.wait()

    def type(self, keys):
        os.write(self._ours, keys.encode())

    def until(self, text, seconds=120):
        """What is shown up to the text."""
        deadline = time.monotonic() + seconds
        while text.encode() not in self._unread:
            assert select.select([self._ours], [], [], max(0, deadline - time.monotonic()))[0], self._unread
            try:
                self._unread += os.read(self._ours, 1 << 16).replace(b"\r", b"")
            except OSError:
                raise AssertionError(f"it ended without {text!r}: {self._unread}") from None
        before, _, self._unread = self._unread.partition(text.encode())
        return before.decode()

    def status(self):
        return self._process.wait(120)
