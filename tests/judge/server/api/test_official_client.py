"""PyPI's `judge0`, unchanged. Without `client=` it would turn to a hosted service, so each call has one."""

import judge0
import pytest
from judge0 import File, Filesystem, LanguageAlias, Status, Submission

from tests.judge.server.api.server import SUM, serving


@pytest.fixture
def client(api):
    return judge0.Client(api.url)


def test_one_run(client):
    source = "print('xin chào', input())"
    done = judge0.run(client=client, language=LanguageAlias.PYTHON, source_code=source, stdin="世界")
    assert (done.status, done.stdout, done.exit_code) == (Status.ACCEPTED, "xin chào 世界\n", 0)
    assert done.time > 0 and done.memory > 1000 and done.created_at <= done.finished_at


def test_more_cases_than_one_batch_holds(client):
    cases = [(f"{n} 1", f"{n + 1}") for n in range(44)] + [("1 1", "3")]
    done = judge0.run(client=client, language=LanguageAlias.C, source_code=SUM, test_cases=cases)
    assert [each.status for each in done] == [Status.ACCEPTED] * 44 + [Status.WRONG_ANSWER]


def test_files_options_and_limits(client):
    files = [File(name="include/word.h", content='#define WORD "w"'), File(name="data.txt", content="d")]
    source = """
        #include <cstdio>
        #include "word.h"
        int main(int, char** argv) { printf("%s %s %c %d", WORD, argv[1], fgetc(fopen("data.txt", "r")), N); }
    """
    submission = Submission(
        source_code=source,
        language=LanguageAlias.CPP,
        additional_files=Filesystem(content=files),
        compiler_options="-Iinclude -DN=7",
        command_line_arguments="'a b'",
        memory_limit=64000,
    )
    done = judge0.wait(client=client, submissions=judge0.async_run(client=client, submissions=submission))
    assert (done.stdout, done.memory_limit) == ("w a b d 7", 64000)


def test_a_compile_error(client):
    done = judge0.run(client=client, language=LanguageAlias.C, source_code="int main(void) { return x; }")
    assert done.status == Status.COMPILATION_ERROR and "main.c:1:25" in done.compile_output


def test_what_it_asks_about_the_server(client):
    assert client.version == "1.13.1"
    assert not client.config.allow_enable_network and not client.config.enable_callbacks
    assert client.get_language(50).compile_cmd.startswith("gcc ")
    assert [each["id"] for each in client.get_statuses()] == [status.value for status in Status]
    assert not client.is_language_supported(LanguageAlias.COBOL)


def test_with_a_token(tmp_path):
    with serving(tmp_path, env={"JUDGE_API_TOKEN": "sesame"}) as api:
        client = judge0.Client(api.url, headers={"X-Auth-Token": "sesame"})
        assert (
            judge0.run(client=client, language=LanguageAlias.PYTHON, source_code="print(1)").stdout == "1\n"
        )
        with pytest.raises(RuntimeError, match="Authentication failed"):
            judge0.Client(api.url)
