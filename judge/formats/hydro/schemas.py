"""The keys of config.yaml."""

from judge.base.documents import ANYTHING, SCORE, TEXT, WORD, either, list_of, map_of, record

_ID = {"type": ["integer", "string"]}
_LIMITS = {"time": WORD, "memory": WORD, "score": SCORE}
_CASES = list_of(record({**_LIMITS, "id": _ID, "input": TEXT, "output": TEXT}))
_SOURCE = either({"type": ["string", "null"]}, record({"file": TEXT, "lang": TEXT}, "file"))
_RATES = map_of({"type": "number"})

ABOUT = {"type": "object"}
"""An export's problem.yaml, of which only the title is read."""

CONFIG = record(
    {
        **_LIMITS,
        "type": TEXT,
        "filename": {"type": ["string", "null"]},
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
            record(
                {
                    **_LIMITS,
                    "id": _ID,
                    "type": {"enum": ["min", "max", "sum"]},
                    "if": list_of(_ID),
                    "cases": _CASES,
                }
            )
        ),
        "redirect": ANYTHING,
        # What the site shows, the validator of hacks, and keys of the types that are refused.
        **dict.fromkeys(
            ("detail", "validator", "subType", "target", "answers", "manager", "num_processes"), ANYTHING
        ),
    }
)
