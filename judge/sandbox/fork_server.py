"""Runs one Python script many times, each time in a fork of an interpreter that is already warm.

This file runs inside the sandbox, on the interpreter of the script: it imports the standard library only,
and keeps to the syntax of Python 3.8. warm.py is the other end.
"""

from __future__ import annotations

import ast
import atexit
import contextlib
import gc
import marshal
import os
import resource
import signal
import struct
import sys
import types
from importlib.machinery import SourceFileLoader

REPLY = struct.Struct("=idqqq")
"""Wait status, CPU seconds, peak memory, and the lengths of stdout and stderr, which follow."""
STDERR_BYTES = 1 << 14


def serve(script: str) -> None:
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    for number in range(3):
        os.dup2(os.open(f".stream{number}", os.O_RDWR | os.O_CREAT), number)
    code = _prepare(script)
    while size := int.from_bytes(requests.read(8), "little"):
        data, args, env, cpu_seconds, wall_seconds, output_bytes = marshal.loads(requests.read(size))
        for number in range(3):
            os.ftruncate(number, 0)
            os.lseek(number, 0, os.SEEK_SET)
        os.pwrite(0, data, 0)
        child = os.fork()
        if child == 0:
            os.close(requests.fileno())
            os.close(replies.fileno())
            signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
            signal.setitimer(signal.ITIMER_REAL, wall_seconds)
            resource.setrlimit(resource.RLIMIT_FSIZE, (output_bytes, output_bytes))
            os.environ.update(env)
            sys.argv = [script, *args]
            _run_and_exit(code)
        _, status, usage = os.wait4(child, 0)
        output, errors = _tail(1, output_bytes), _tail(2, STDERR_BYTES)
        cpu = usage.ru_utime + usage.ru_stime
        replies.write(REPLY.pack(status, cpu, usage.ru_maxrss, len(output), len(errors)) + output + errors)
        replies.flush()


def _tail(descriptor: int, limit: int) -> bytes:
    size = os.fstat(descriptor).st_size
    return os.pread(descriptor, min(size, limit), max(0, size - limit))


def _prepare(script: str) -> types.CodeType:
    """Compile the program's own files, and import what they take from the standard library."""
    folder = os.path.dirname(script)
    own = {name.partition(".")[0] for name in os.listdir(folder)}
    compiled = {}
    for parent, _, names in os.walk(folder):
        for path in (os.path.join(parent, name) for name in names if name.endswith(".py")):
            with contextlib.suppress(Exception), open(path, "rb") as source:
                tree = ast.parse(source.read(), path)
                compiled[path] = compile(tree, path, "exec", dont_inherit=True)
                for module in _imports(tree):
                    if module.partition(".")[0] not in own:
                        __import__(module)
    load = SourceFileLoader.get_code
    SourceFileLoader.get_code = lambda self, name: compiled.get(self.path) or load(self, name)  # type: ignore
    sys.path.insert(0, folder)
    if hasattr(gc, "freeze"):  # or a collection in the child would copy every page
        gc.freeze()
    return compiled[script]


def _imports(tree: ast.Module) -> list[str]:
    names = [alias.name for node in tree.body if isinstance(node, ast.Import) for alias in node.names]
    absolute = [node for node in tree.body if isinstance(node, ast.ImportFrom) and not node.level]
    return names + [node.module for node in absolute if node.module]


def _run_and_exit(code: types.CodeType) -> None:
    """End as the interpreter would, but without its slow clean-up."""
    status = 1
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    main.__file__ = code.co_filename
    try:
        try:
            exec(code, vars(main))
            status = 0
        except SystemExit as end:
            status = end.code if isinstance(end.code, int) else int(end.code is not None)
        except BaseException:
            sys.excepthook(*sys.exc_info())
        if "threading" in sys.modules:
            sys.modules["threading"]._shutdown()
        atexit._run_exitfuncs()
        for stream in (sys.stdout, sys.stderr):
            stream.flush()
        vars(main).clear()  # closes, and so flushes, the files that the script opened
    finally:
        os._exit(status)


if __name__ == "__main__":
    _itself = sys.modules["__main__"]  # kept alive once the script takes its name
    serve(sys.argv[1])
