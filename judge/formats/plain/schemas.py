"""The keys of judgebox.yaml, and the folders beside it."""

from judge.base.documents import FLAG, SCORE, SECONDS, SIZE, TEXT, either, list_of, map_of, record
from judge.languages.flags import FLAGS_SCHEMA
from judge.model.task import MAX_PROCESSES

VERSION = 1
SAMPLES = "samples"
CHECKER_FOLDER = "checker"
HEADERS_FOLDER = "headers"

_PROGRAM = {"name": TEXT, "args": list_of(TEXT), "language": TEXT, "entry": TEXT}
_STEM = {"type": "string", "pattern": r"^\w[\w-]*\Z"}
_COUNT = {"type": "integer", "minimum": 1}

SETTINGS = record(
    {
        "version": {"const": VERSION},
        "id": TEXT,
        "title": TEXT,
        "kit": FLAG,
        "cannot_judge": TEXT,
        "limits": record({"cpu_seconds": SECONDS, "memory_mib": SIZE, "output_mib": SIZE}),
        "checker": record(_PROGRAM, "name"),
        "interactor": record({**_PROGRAM, "checked": FLAG, "unbuffered": FLAG}, "name", "language"),
        "manager": record(
            {**_PROGRAM, "processes": {**_COUNT, "maximum": MAX_PROCESSES}, "fifos": FLAG}, "name", "language"
        ),
        "passes": {**_COUNT, "maximum": 1000},
        "languages": list_of(TEXT),
        "include": map_of(list_of(TEXT)),
        "grader": record({"main": _STEM, "submission": _STEM}, "main", "submission"),
        "preamble": TEXT,
        "macro": {"type": "string", "pattern": r"^[A-Za-z_][A-Za-z0-9_]*\Z"},
        "flags": FLAGS_SCHEMA,
        "include_dirs": either(TEXT, list_of(TEXT, maxItems=100)),
        "file_io": record({"inputs": list_of(TEXT), "output": TEXT, "optional": FLAG}),
        "groups": list_of(
            record(
                {
                    "name": TEXT,
                    "points": SCORE,
                    "aggregation": {"enum": ["sum", "min", "max"]},
                    "requires": list_of(TEXT),
                },
                "name",
                "points",
            )
        ),
    },
    "version",
)
