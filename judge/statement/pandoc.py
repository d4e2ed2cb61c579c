"""Running pandoc on untrusted text: it opens no file, and its time, memory and output are limited."""

import json
import re
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from judge.base.errors import InputError
from judge.base.text import one_line
from judge.statement.document import Element

MAX_CPU_SECONDS = 20
_MAX_WALL_SECONDS = 120
MAX_MEMORY_MIB = 512
MAX_OUTPUT_MIB = 32
_API_VERSION = [1, 23, 1]
_HEAP_EXHAUSTED = 251
_SHOWN_CHARACTERS = 300


class PandocError(InputError):
    """Pandoc refused a text, or passed a limit. The caller knows which file to name."""


class Converted(NamedTuple):
    output: bytes
    warnings: list[str]
    """Each may have several lines, such as `Could not convert TeX math ...` and the place of the fault."""


def run_pandoc(data: bytes, *arguments: str, cpu_seconds: int = MAX_CPU_SECONDS) -> Converted:
    with tempfile.TemporaryDirectory(prefix="judgebox-pandoc-") as empty, tempfile.TemporaryFile() as output:
        memory = ["+RTS", f"-M{MAX_MEMORY_MIB}m", "-H8m", "-RTS"]
        limited = ["/bin/sh", "-c", f'ulimit -t {cpu_seconds} && exec "$0" "$@"']
        command = [*limited, str(_program()), *memory, "--sandbox", f"--data-dir={empty}", *arguments]
        try:
            run = subprocess.run(
                command,
                input=data,
                stdout=output,
                stderr=subprocess.PIPE,
                cwd=empty,
                env={"LC_ALL": "C.UTF-8"},
                timeout=_MAX_WALL_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise PandocError(f"pandoc needs more than {_MAX_WALL_SECONDS} s for it") from None
        said = run.stderr.decode(errors="replace")
        if -run.returncode in (signal.SIGKILL, signal.SIGXCPU):
            raise PandocError(f"pandoc needs more than {cpu_seconds} s of CPU for it")
        if run.returncode == _HEAP_EXHAUSTED:
            raise PandocError(f"pandoc needs more than {MAX_MEMORY_MIB} MiB of memory for it")
        if run.returncode:
            cause = " ".join(said.split())[:_SHOWN_CHARACTERS] or f"exit status {run.returncode}"
            raise PandocError(f"pandoc cannot read it: {one_line(cause)}")
        if output.tell() > MAX_OUTPUT_MIB << 20:
            raise PandocError(f"pandoc makes more than {MAX_OUTPUT_MIB} MiB of it")
        output.seek(0)
        return Converted(output.read(), [each.strip() for each in re.split(r"(?m)^\[[A-Z]+\] ", said)[1:]])


def as_pandoc_json(blocks: Sequence[Element]) -> bytes:
    """A whole document, for `--from=json`."""
    return json.dumps({"pandoc-api-version": _API_VERSION, "meta": {}, "blocks": list(blocks)}).encode()


def _program() -> Path:
    """pypandoc's own search would prefer any newer pandoc on the PATH, whose tree may differ."""
    package = find_spec("pypandoc")
    if package and package.origin and (path := Path(package.origin).with_name("files") / "pandoc").is_file():
        return path
    raise InputError("statements need pypandoc_binary: install judgebox with its extra `pdf`")
