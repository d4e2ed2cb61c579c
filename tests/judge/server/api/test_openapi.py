"""The description is true of the server."""

import jsonschema
import pytest

from judge.server.api.info_routes import info_routes
from judge.server.api.problem_routes import ProblemRoutes
from judge.server.api.slots import ApiSlots
from judge.server.api.submission import Judge0Submission
from judge.server.api.submission_routes import SubmissionRoutes
from tests.judge.server.api.server import SUM, C


@pytest.fixture(scope="module")
def document(api):
    return api.http.get("/openapi.json").json()


def operations(document):
    return {
        (how.upper(), path)
        for path, item in document["paths"].items()
        for how in item.keys() - {"parameters"}
    }


def test_it_has_every_route_and_every_field(document):
    routes = [
        *SubmissionRoutes(None, None).routes(),
        *ProblemRoutes({}, None, None, False).routes(),
        *info_routes(ApiSlots(1, 1), has_callbacks=False),
    ]
    assert operations(document) == {(how, route.path) for route in routes for how in route.methods - {"HEAD"}}
    fields = document["components"]["schemas"]["NewSubmission"]["properties"]
    assert fields.keys() == vars(Judge0Submission(C, b"")).keys()


def test_each_reply_is_as_described(api, document):
    source = {"source_code": SUM, "language_id": C, "stdin": "1 2"}
    token = api.run(SUM, C)["token"]
    query = {"wait": "true", "fields": "*", "tokens": f"{token},none"}
    body = {**source, "submissions": [source, {}]}
    for how, path in operations(document):
        url = path.format(token=token, id="sum" if path.startswith("/problems") else C)
        reply = api.http.request(how, url, params=query, json=body if how == "POST" else None)
        described = document["paths"][path][how.lower()]["responses"][str(reply.status_code)]
        if "$ref" in described:
            described = document["components"]["responses"][described["$ref"].rpartition("/")[2]]
        kind = reply.headers.get("content-type", "").partition(";")[0]
        assert list(described.get("content", [""])) == [kind]
        if kind == "application/json":
            schema = {**described["content"][kind]["schema"], "components": document["components"]}
            jsonschema.validate(reply.json(), schema, jsonschema.Draft202012Validator)
