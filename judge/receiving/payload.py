"""The JSON that the extension sends for one problem."""

import json
import re
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import quote

from judge.base.documents import FLAG, SECONDS, SIZE, TEXT, Schema, list_of
from judge.base.errors import InputError
from judge.base.strict_yaml import validate
from judge.formats.common import PLAIN_FILE_NAME
from judge.model import FileIo, Limits

MAX_SAMPLES = 1000
_LITTLE_MEMORY_MIB = 16


def _having(properties: dict[str, Schema], *required: str) -> Schema:
    """Other keys are allowed: the extension gains new ones."""
    return {"type": "object", "properties": properties, "required": list(required)}


_LINE: Schema = {"type": "string", "maxLength": 4000}
_LIMIT: Schema = {"type": ["number", "null"]}  # JavaScript writes NaN as null.
_SCHEMA = _having(
    {
        "name": _LINE,
        "url": _LINE,
        "interactive": FLAG,
        "timeLimit": _LIMIT,
        "memoryLimit": _LIMIT,
        "tests": list_of(_having({"input": TEXT, "output": TEXT}, "input", "output")),
        "input": _having({"type": {"enum": ["stdin", "file", "regex"]}, "fileName": _LINE}, "type"),
        "output": _having({"type": {"enum": ["stdout", "file"]}, "fileName": _LINE}, "type"),
        "languages": _having({"java": _having({"mainClass": _LINE})}),
    },
    "name",
    "tests",
)


class SentSample(NamedTuple):
    input: bytes
    answer: bytes


@dataclass(frozen=True)
class SentProblem:
    name: str
    url: str
    """Percent-encoded, so that it can end no comment or string in a source."""
    samples: tuple[SentSample, ...]
    limits: Limits
    file_io: FileIo | None
    is_interactive: bool
    java_class: str
    notices: tuple[str, ...]


def read_payload(body: bytes) -> SentProblem:
    try:
        data = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the request is not JSON: {error}") from None
    if not isinstance(data, dict) or not isinstance(data.get("name"), str):
        raise InputError("the request is not a problem: it has no `name`")
    name = " ".join("".join(each if each.isprintable() else " " for each in data["name"][:200]).split())
    label = name or "a problem without a name"
    if isinstance(data.get("tests"), list) and len(data["tests"]) > MAX_SAMPLES:
        raise InputError(f"{label}: more than {MAX_SAMPLES} samples")
    validate(data, label, _SCHEMA)
    notices: list[str] = []
    try:
        samples = tuple(SentSample(_clean(test["input"]), _clean(test["output"])) for test in data["tests"])
        url = quote(data.get("url", ""), safe="/:?#=&%+,;")
    except UnicodeError:
        raise InputError(f"{label}: a sample or the address is not valid Unicode") from None
    limits, file_io = _limits(data, notices), _file_io(data, label, notices)
    java_class = data.get("languages", {}).get("java", {}).get("mainClass", "")
    java_class = java_class if re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,59}", java_class) else "Main"
    is_interactive = data.get("interactive", False)
    return SentProblem(name, url, samples, limits, file_io, is_interactive, java_class, tuple(notices))


def _clean(text: str) -> bytes:
    """As it would be judged in any case, but then with a notice on every run."""
    text = re.sub(r"\r\r?\n|\r", "\n", text.removeprefix("\ufeff"))
    return (text if not text or text.endswith("\n") else text + "\n").encode()


def _limits(data: dict[str, Any], notices: list[str]) -> Limits:
    milliseconds, megabytes = data.get("timeLimit") or 0, data.get("memoryLimit") or 0
    seconds, memory = Limits.cpu_seconds, Limits.memory_mib
    if SECONDS["minimum"] * 1000 <= milliseconds <= SECONDS["maximum"] * 1000:
        seconds = milliseconds / 1000
    else:
        notices.append(f"no usable time limit was sent, so it is {seconds:g} s")
    if SIZE["minimum"] <= megabytes <= SIZE["maximum"]:
        memory = int(megabytes)
    else:
        notices.append(f"no usable memory limit was sent, so it is {memory} MiB")
    if memory < _LITTLE_MEMORY_MIB:
        notices.append(f"few programs fit in {memory} MiB; check the limit against the statement")
    return Limits(seconds, memory)


def _file_io(data: dict[str, Any], label: str, notices: list[str]) -> FileIo | None:
    source, output = (_file_name(data.get(key, {}), label) for key in ("input", "output"))
    if data.get("input", {}).get("type") == "regex":
        # Such a site lets contestants download an input, and run their program however they like.
        notices.append("the site's input file has no fixed name, so solutions read stdin, and may use stdout")
        return FileIo((), output, optional=True) if output else None
    return FileIo((source,) if source else (), output) if source or output else None


def _file_name(stream: dict[str, Any], label: str) -> str | None:
    if stream.get("type") != "file":
        return None
    name: str = stream.get("fileName", "").strip()
    if not re.fullmatch(PLAIN_FILE_NAME, name):
        raise InputError(f"{label}: `{name[:80]}` is not a plain file name")
    return name
