"""Adds tests to the text of a plan. Every byte that was there stays."""

import codecs
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import yaml

from judge.base.blob import Blob
from judge.base.decoding import decode, is_utf8, without_end_mark
from judge.base.documents import parse_yaml
from judge.base.errors import InputError, PackageError

INLINE_BYTES = 1000

Keys = Mapping[str, object]

_LINE_END = re.compile(r"\r\n?|\n")
_BLANKS = " \t\r\n"


def inline_text(content: Blob) -> str | None:
    """The content, if it is text that is short enough to stand in a plan."""
    data = content.read(INLINE_BYTES + 1)
    return data.decode() if len(data) <= INLINE_BYTES and b"\0" not in data and is_utf8([data]) else None


def plan_line(name: str, content: Blob) -> str | None:
    """The entry of a test with this input, if the input can stand in a plan."""
    text = inline_text(content)
    if text is None:
        return None
    return entry_text(name, {"input": text} if text.endswith("\n") else {"input": text, "exact": True})


def entry_text(name: str, keys: Keys) -> str:
    """One line of ASCII, which therefore fits a plan in any code page."""
    key = name if re.fullmatch(r"[A-Za-z_][\w./-]*", name, re.ASCII) else _flow(name)
    return f"{key}: {_flow(keys)}"


def _flow(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(entry_text(key, item) for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    if not isinstance(value, str):
        return json.dumps(value)
    # YAML does not join the surrogate pairs of JSON, but has an escape of its own.
    letters = (f"\\U{ord(each):08x}" if ord(each) > 0xFFFF else json.dumps(each)[1:-1] for each in value)
    return f'"{"".join(letters)}"'


def with_test(plan: bytes, path: str, name: str, keys: Keys, encoding: str | None = None) -> bytes:
    """The plan with one more entry in `tests`, after the last one of the same folder."""
    document = parse_yaml(plan, path, None, encoding).value
    wanted = {**document, "tests": {**document.get("tests", {}), name: dict(keys)}}
    mark, codec = _codec(plan, path, encoding)
    text = without_end_mark(plan[len(mark) :].decode(codec, "surrogateescape"))
    readable = re.sub("[\udc80-\udcff]", "?", text)
    for position, addition in _insertions(readable, name, entry_text(name, keys)):
        offset = len(mark) + len(text[:position].encode(codec, "surrogateescape"))
        edited = plan[:offset] + addition.encode(codec) + plan[offset:]
        if _reads_as(edited, path, encoding, wanted):
            return edited
    raise InputError(f"{path}: no test can be added to it as it is written; give it a plain `tests:` map")


def _codec(plan: bytes, path: str, encoding: str | None) -> tuple[bytes, str]:
    """The byte order mark, and the codec of the rest."""
    for codec in ("utf-8", "utf-16-le", "utf-16-be"):
        if plan.startswith(mark := codecs.encode("\ufeff", codec)):
            return mark, codec
    if b"\0" in plan:
        return b"", "utf-16-be" if plan.startswith(b"\0") else "utf-16-le"
    if is_utf8([plan]):
        return b"", "utf-8"
    return b"", encoding or decode(plan, path).guess or "utf-8"


def _reads_as(plan: bytes, path: str, encoding: str | None, wanted: object) -> bool:
    try:
        return bool(parse_yaml(plan, path, None, encoding).value == wanted)
    except PackageError:
        return False


@dataclass
class _Span:
    """Where a value is written. PyYAML's nodes would not do: that of an alias lies at its anchor."""

    start: int
    end: int
    text: str = ""
    is_flow: bool = False
    parts: list["_Span"] = field(default_factory=list)

    @property
    def entries(self) -> list[tuple["_Span", "_Span"]]:
        return list(zip(self.parts[::2], self.parts[1::2], strict=True))


def _outline(text: str) -> _Span:
    opened = [_Span(0, 0)]
    for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        assert event.start_mark
        assert event.end_mark
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.CollectionEndEvent):
            span = opened.pop()
            # A block ends where the next value starts, after any comments on that one.
            span.end = end if span.is_flow else span.parts[-1].end
        elif isinstance(event, yaml.NodeEvent):
            span = _Span(start, end, getattr(event, "value", ""), bool(getattr(event, "flow_style", False)))
            opened[-1].parts.append(span)
            if isinstance(event, yaml.CollectionStartEvent):
                opened.append(span)
    return opened[0].parts[0]


def _insertions(text: str, name: str, entry: str) -> Iterator[tuple[int, str]]:
    """Positions with what to put there, the best first."""
    top = _outline(text)
    tests = next((value for key, value in top.entries if key.text == "tests"), None)
    if tests is None:
        lines = [f"tests: {{{entry}}}"] if top.is_flow else ["tests:", f"  {entry}"]
        return _insertions_after(text, *top.entries[-1], lines, is_flow=top.is_flow)
    if not tests.parts:
        return iter([(tests.end - 1, entry)])
    key, value = max(reversed(tests.entries), key=lambda each: _shared_folders(each[0].text, name))
    return _insertions_after(text, key, value, [entry], is_flow=tests.is_flow)


def _shared_folders(other: str, name: str) -> int:
    folders = name.split("/")[:-1]
    return sum(other.startswith("/".join(folders[: count + 1]) + "/") for count in range(len(folders)))


def _insertions_after(
    text: str, key: _Span, value: _Span, lines: list[str], *, is_flow: bool
) -> Iterator[tuple[int, str]]:
    newline = found[0] if (found := _LINE_END.search(text)) else "\n"
    line_start = max(text.rfind(each, 0, key.start) for each in "\r\n") + 1
    before = text[line_start : key.start]
    indent = before[: len(before) - len(before.lstrip(" "))]
    if is_flow:
        yield value.end, f",{newline + indent if before == indent else ' '}{lines[0]}"
        return
    block = newline.join(indent + line for line in lines)
    line_end = _LINE_END.search(text, len(text[: value.end].rstrip(_BLANKS)))
    yield (line_end.end(), block + newline) if line_end else (len(text), newline + block)
    # The blank lines after a `|+` belong to its text, and so does the lack of a last line end after a `|`.
    yield value.end, block + newline
    yield line_start, block + newline
