"""The process that parses. It takes pickled calls on stdin, and dies of one that takes too much."""

import os
import pickle
import resource
import signal
import sys
from contextlib import suppress

MAX_CPU_SECONDS = 2
MAX_MEMORY_MIB = 300


def main() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # The user's own limit is lower.
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_MIB << 20,) * 2)
    try:
        while True:
            call = pickle.load(sys.stdin.buffer)
            signal.setitimer(signal.ITIMER_PROF, MAX_CPU_SECONDS)
            sys.stdout.buffer.write(pickle.dumps(call()))
            sys.stdout.buffer.flush()
    except EOFError:
        pass
    except MemoryError:
        os.abort()  # as tree-sitter does


if __name__ == "__main__":
    main()
