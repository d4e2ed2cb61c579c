"""The routes in OpenAPI 3.1: openapi.yaml, completed from the code so that the two cannot differ."""

import json
from importlib.resources import files
from typing import Any

import yaml

from judge.server.api.submission import RANGES, Judge0Status, Judge0Submission


def openapi_document() -> dict[str, Any]:
    document: dict[str, Any] = yaml.safe_load(files("judge.server.api").joinpath("openapi.yaml").read_bytes())
    schemas = document["components"]["schemas"]
    for name, (least, most) in RANGES.items():
        limits = {"minimum": least, "maximum": most, "default": getattr(Judge0Submission, name)}
        schemas["NewSubmission"]["properties"][name] |= {"type": "number", **limits}
    schemas["Status"]["description"] = ", ".join(f"{each.value} {each.description}" for each in Judge0Status)
    report = files("judge.report").joinpath("report.schema.json").read_text(encoding="utf-8")
    schemas["Report"] = json.loads(report.replace('"#/$defs/', '"#/components/schemas/Report/$defs/'))
    del schemas["Report"]["$schema"]
    return document
