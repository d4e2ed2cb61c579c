"""The keys of config.yaml."""

from collections.abc import Mapping

from judge.base.documents import ANYTHING, SCORE, TEXT, WORD, Schema, either, list_of, map_of, record


def _settings(properties: Mapping[str, Schema]) -> Schema:
    """To Hydro, a key that is left empty is not there."""
    return record({key: {"if": {"type": "null"}, "else": value} for key, value in properties.items()})


_ID = {"type": ["integer", "string"]}
_LIMITS = {"time": WORD, "memory": WORD, "score": SCORE}
_CASES = list_of(_settings({**_LIMITS, "id": _ID, "input": TEXT, "output": TEXT}))
_SOURCE = either(TEXT, record({"file": TEXT, "lang": TEXT}, "file"))
_RATES = map_of({"type": "number"})

ABOUT = {"type": "object"}
"""An export's problem.yaml, of which only the title is read."""

CONFIG = _settings(
    {
        **_LIMITS,
        "type": TEXT,
        "filename": TEXT,
        "checker_type": TEXT,
        "checker": _SOURCE,
        "interactor": _SOURCE,
        "user_extra_files": list_of(TEXT),
        "judge_extra_files": list_of(TEXT),
        "langs": list_of(TEXT),
        "time_limit_rate": _RATES,
        "memory_limit_rate": _RATES,
        "multi_pass": {"type": "integer"},
        "cases": _CASES,
        "subtasks": list_of(
            _settings(
                {
                    **_LIMITS,
                    "id": _ID,
                    "type": {"enum": ["min", "max", "sum"]},
                    "if": list_of(_ID),
                    "cases": _CASES,
                }
            )
        ),
        **dict.fromkeys(("redirect", "template"), ANYTHING),
        # What the site shows, the validator of hacks, and the secret that lifts a judge's caps.
        **dict.fromkeys(("detail", "validator", "key"), ANYTHING),
        # For the types that are refused.
        **dict.fromkeys(("subType", "target", "answers", "outputs", "manager", "num_processes"), ANYTHING),
    }
)
