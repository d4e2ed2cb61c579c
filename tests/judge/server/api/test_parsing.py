"""Whatever is sent, the reply is a submission within its limits or a refusal."""

import base64
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from judge.server.api.callback_hosts import CallbackHosts
from judge.server.api.parsing import FieldErrors, parse_submission
from judge.server.api.replies import ALL_FIELDS, record_as_json
from judge.server.api.submission import RANGES, Judge0Record
from tests.judge.server.api.server import C, encoded, zipped

HOSTS = CallbackHosts(["example.org"])
VALID = {"language_id": C, "source_code": "main"}
ZIP = base64.b64decode(zipped({"a/b.txt": "some text " * 9, "é": ""}))

text = st.text(st.characters(exclude_categories=()), max_size=12)
numbers = st.integers() | st.floats() | st.integers(0, 30)
urls = st.builds("http://{}".format, text | st.text("example.org:[]@%/x-1", max_size=16))
scalars = st.none() | st.booleans() | numbers | numbers.map(str) | text | urls
values = scalars | st.lists(scalars, max_size=2) | st.dictionaries(text, scalars, max_size=2)
names = st.sampled_from((*ALL_FIELDS, "fields", "submissions", "stop_early"))


def parsed(fields, is_base64=False):
    try:
        return parse_submission(fields, is_base64=is_base64, callback_hosts=HOSTS)
    except FieldErrors as errors:
        return errors.reply


@given(st.dictionaries(names, values, max_size=3), st.booleans())
@settings(max_examples=500)
def test_any_fields(changes, is_base64):
    outcome = parsed({**VALID, **changes}, is_base64)
    if isinstance(outcome, dict):
        assert outcome and outcome.keys() <= changes.keys()
    else:
        assert all(least <= getattr(outcome, name) <= most for name, (least, most) in RANGES.items())
        again = record_as_json(Judge0Record("token", outcome, 0), ALL_FIELDS, is_base64=True)
        assert parsed(json.loads(json.dumps(again)), is_base64=True) == outcome


@given(st.binary(min_size=1, max_size=200), st.booleans())
def test_any_bytes_come_through_base64(content, is_padded):
    lines = base64.encodebytes(content).decode()
    assert parsed({**VALID, "stdin": lines if is_padded else lines.replace("=", "")}, True).stdin == content


@given(st.dictionaries(st.integers(0, len(ZIP) - 1), st.integers(0, 255), max_size=4))
@settings(max_examples=500)
def test_any_damage_to_a_zip(changes):
    damaged = bytes(changes.get(position, byte) for position, byte in enumerate(ZIP))
    outcome = parsed({**VALID, "additional_files": encoded(damaged)})
    assert (
        list(outcome) == ["additional_files"]
        if isinstance(outcome, dict)
        else outcome.additional_files == damaged
    )


@given(
    st.sampled_from(["/submissions", "/submissions/batch", "/problems/sum/grade"]),
    st.dictionaries(names, values, max_size=4),
)
@settings(max_examples=200)
def test_the_server_refuses_any_body_without_a_source(api, path, fields):
    body = json.dumps({"language_id": C, **fields, "source_code": None})
    reply = api.http.post(path, content=body, headers={"Content-Type": "application/json"})
    assert reply.status_code in (400, 422) and reply.json()
