"""The keys of judgebox.yaml, and the folders beside it."""

from judge.base.documents import FLAG, SCORE, SECONDS, SIZE, TEXT, list_of, record

VERSION = 1
SAMPLES = "samples"
CHECKER_FOLDER = "checker"

SETTINGS = record(
    {
        "version": {"const": VERSION},
        "id": TEXT,
        "title": TEXT,
        "kit": FLAG,
        "limits": record({"cpu_seconds": SECONDS, "memory_mib": SIZE, "output_mib": SIZE}),
        "checker": record({"name": TEXT, "args": list_of(TEXT), "language": TEXT, "entry": TEXT}, "name"),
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
