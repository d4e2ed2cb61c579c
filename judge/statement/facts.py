"""What is printed about a problem beside its statement: its limits, files, points and kind."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from fractions import Fraction

from judge.base.text import format_score
from judge.model import Problem

Phrases = Mapping[str, str]
Facts = dict[str, str]
"""By the key of their label among the phrases."""

FILES = ("input_file", "output_file")
LIMITS = ("time_limit", "memory_limit")


def facts_of(problem: Problem, points: Fraction | None, phrases: Phrases) -> Facts:
    """The limits are those of its tests: `Problem.limits` may be only the default."""
    facts = {"file_name": problem.id}
    if not problem.task.takes_outputs:
        limits = [case.limits for case in problem.cases] or [problem.limits]
        files = problem.file_io
        inputs, outputs = (files.inputs, [*filter(None, [files.output])]) if files else ((), [])
        has_streams = bool(files and files.optional)
        facts |= {
            "input_file": _choice(inputs, "stdin", has_streams, phrases),
            "output_file": _choice(outputs, "stdout", has_streams, phrases),
            "time_limit": _range((each.cpu_seconds for each in limits), "seconds", phrases),
            "memory_limit": _range((each.memory_mib for each in limits), "mebibytes", phrases),
        }
    if points is not None:
        facts["points"] = format_score(points).replace(".", phrases["decimal_point"])
    return facts | {"kind": phrases[f"kind_{problem.task.module}"]}


def _choice(names: Sequence[str], stream: str, has_stream: bool, phrases: Phrases) -> str:
    text, *others = [*([phrases[stream]] if has_stream or not names else []), *names]
    for other in others:
        text = phrases["either"].format(one=text, other=other)
    return text


def _range(amounts: Iterable[float], unit: str, phrases: Phrases) -> str:
    def written(amount: float) -> str:
        return f"{amount:f}".rstrip("0").rstrip(".").replace(".", phrases["decimal_point"])

    least, *more = sorted(set(amounts))
    text = phrases[unit].format(amount="–".join(map(written, [least, *more[-1:]])))
    text = text.replace(" ", "\N{NO-BREAK SPACE}")
    return phrases["by_test"].format(range=text) if more else text


def period(start: datetime | None, end: datetime | None) -> str:
    """Such as `2027-03-01 08:00 – 11:00 (UTC+07:00)`."""

    def written(moment: datetime | None, *, with_date: bool = True, with_zone: bool = True) -> str:
        if moment is None:
            return "…"
        clock = f"{moment:%H:%M:%S}".removesuffix(":00")
        zone = f" ({moment.tzname()})" if with_zone and moment.tzinfo else ""
        return f"{moment.date()} {clock}{zone}" if with_date else clock + zone

    if end is None:
        return written(start) if start else ""
    if start is None or start.utcoffset() != end.utcoffset():
        return f"{written(start)} – {written(end)}"
    return f"{written(start, with_zone=False)} – {written(end, with_date=start.date() != end.date())}"
