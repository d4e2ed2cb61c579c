"""The bounds that no test reaches, by the logs of a testlib validator."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from judge.authoring import Case, LoggedBound, Overview
from testgen.verify.counting import CountingTests

_GROUPS_SHOWN = 5


def unreached_in_logs(
    logs: Mapping[str, Overview], groups: Mapping[str, str], tests: CountingTests
) -> list[str]:
    """A line for each. `logs` and `groups`, the group that the validator was told, are by test."""
    members: dict[str, list[Case]] = defaultdict(list)
    for case in tests.scored:
        members[groups[case.name]].append(case)
    needed = {
        group: {groups[case.name] for case in tests.needed_for(cases)} for group, cases in members.items()
    }
    readings: dict[tuple[str, bool], dict[str, list[LoggedBound]]] = defaultdict(lambda: defaultdict(list))
    for test, log in logs.items():
        for bound in log.bounds:
            readings[bound.name, bound.is_upper][groups[test]].append(bound)

    lines = []
    for (name, is_upper), by_group in sorted(readings.items()):
        values = _values(by_group)
        reached = {group for group, bounds in by_group.items() if any(each.is_reached for each in bounds)}
        judged = {group: values[group] for group in members if group in by_group}
        missing = {
            group: value
            for group, value in judged.items()
            if group not in reached
            # A subtask needs large tests of its own, or of a prerequisite that is known to be as large.
            # The smallest case may stand in any subtask.
            and not any(
                values[other] == value and (not is_upper or (value and other in needed[group]))
                for other in reached
            )
        }
        if missing:
            side = "maximum" if is_upper else "minimum"
            lines.append(f"{name}: {side}{_where(missing, is_everywhere=missing == judged)}")
    features = {name for log in logs.values() for name in log.features}
    found = {name for log in logs.values() for name, is_hit in log.features.items() if is_hit}
    return [*lines, *(f"the feature `{name}`" for name in sorted(features - found))]


def _values(by_group: Mapping[str, Sequence[LoggedBound]]) -> dict[str, str | None]:
    """The bound in each group. One that differs within any group depends on the input, as `u <= n` does."""
    found = {group: {bound.value for bound in bounds} for group, bounds in by_group.items()}
    is_constant = all(len(values) == 1 and None not in values for values in found.values())
    return {group: values.pop() if is_constant else None for group, values in found.items()}


def _where(missing: Mapping[str, str | None], *, is_everywhere: bool) -> str:
    # The log rounds a real number, so 1e-9 would be shown as 0.
    values = {group: "" if not value or "." in value else value for group, value in missing.items()}
    common = next(iter(values.values())) if len(set(values.values())) == 1 else ""
    start = f" {common}" if common else ""
    if is_everywhere and len(set(values.values())) == 1:
        return start
    names = [(group or '""') + (f" ({value})" if value != common else "") for group, value in values.items()]
    more = f" and {len(names) - _GROUPS_SHOWN} more" if len(names) > _GROUPS_SHOWN else ""
    return f"{start} in group{'s' * (len(names) > 1)} {', '.join(names[:_GROUPS_SHOWN])}{more}"
