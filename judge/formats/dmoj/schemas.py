"""The keys of init.yml."""

from judge.base.documents import ANYTHING, FLAG, SCORE, SECONDS, TEXT, WORD, either, list_of, map_of, record

REFUSED = {
    "generator": "test generators",
    "generator_args": "test generators",
    "generator_in": "test generators",
    "custom_judge": "graders written as Python modules",
    "communication": "communication problems",
    "output_only": "output-only problems",
}
_REFUSED = dict.fromkeys(REFUSED, ANYTHING)
_KIBIBYTES = {"type": "integer", "minimum": 1, "maximum": 1 << 30}

_PROGRAM = {
    "files": either(TEXT, list_of(TEXT, minItems=1)),
    "lang": TEXT,
    "type": TEXT,
    "flags": list_of(TEXT),
    "args_format_string": TEXT,
    "memory_limit": _KIBIBYTES,
    **dict.fromkeys(("feedback", "compiler_time_limit", "cached"), ANYTHING),
}
_CHECKER_ARGS = {
    **_PROGRAM,
    "time_limit": SECONDS,
    "treat_checker_points_as_percentage": FLAG,
    "precision": either(
        {"type": "integer", "minimum": 0, "maximum": 300}, {"type": "string", "pattern": "^[0-9]{1,2}$"}
    ),
    "error_mode": {"enum": ["default", "absolute", "relative"]},
    "split_on": {"enum": ["lines", "whitespace"]},
    "point_distribution": list_of(SCORE),
    "filler_lines_required": FLAG,
    "filter_new_line": FLAG,
    **dict.fromkeys(("pe_allowed", "input_name", "output_name"), ANYTHING),
}
_CHECKER = {
    "type": "object",
    "if": {"properties": {"name": {"pattern": r"\."}}},
    "then": {"properties": {"name": TEXT}, "required": ["name"]},
    "else": record({"name": TEXT, "args": {**record(_CHECKER_ARGS), "type": ["object", "null"]}}, "name"),
}

_INHERITED = {
    **_REFUSED,
    "in": {"type": ["string", "null"]},
    "out": {"type": ["string", "null"]},
    "points": SCORE,
    "checker": either(TEXT, _CHECKER),
    "binary_data": FLAG,
    "output_limit_length": {"type": "integer", "minimum": 1, "maximum": 1 << 40},
    "wall_time_factor": {"type": "number", "minimum": 1, "maximum": 1000},
    # These two steer only what DMOJ's site shows.
    "output_prefix_length": ANYTHING,
    "short_circuit": ANYTHING,
}
_CASES = list_of(
    record(
        {
            **_INHERITED,
            "batched": list_of(record(_INHERITED), minItems=1),
            "dependencies": list_of({"type": "integer"}),
        }
    )
)

INIT = record(
    {
        **_INHERITED,
        "archive": TEXT,
        "test_cases": either(
            _CASES, record({"input_format": TEXT, "output_format": TEXT, "case_points": list_of(SCORE)})
        ),
        "pretest_test_cases": _CASES,
        "interactive": record({**_PROGRAM, "preprocessing_time": SECONDS, "unbuffered": FLAG}, "files"),
        "signature_grader": record(
            {"entry": TEXT, "header": TEXT, "allow_main": FLAG, "java": record({"entry": TEXT}, "entry")},
            "entry",
            "header",
        ),
        "unbuffered": FLAG,
        "hints": list_of({"enum": ["unicode", "nobigmath"]}),
        "symlinks": map_of(TEXT),
        "file_io": record({"input": TEXT, "output": TEXT}),
        # DMOJ's check of the inputs, and VNOJ's bound on an archive's files: no part of a score.
        **dict.fromkeys(("validator", "test_size_limit"), ANYTHING),
        # DMOJ keeps these on its site and passes over them here, so an export can carry them.
        "name": WORD,
        "time_limit": SECONDS,
        "memory_limit": _KIBIBYTES,
    }
)
