"""Test data in a code page, in every format."""

import pytest

from judge.formats import read_problem
from tests.support import write_tree

FORMATS = {
    "plain": ("", {}),
    "manifest": ("", {"judgebox.yaml": "version: 1\n"}),
    "luogu": ("", {"config.yml": "1.in: {score: 100}\n"}),
    "hydro": ("", {"config.yaml": "time: 1s\n"}),
    "dmoj": ("", {"init.yml": "test_cases:\n- {in: 1.in, out: 1.ans, points: 1}\n"}),
    "icpc": ("data/secret/", {"problem.yaml": "name: Echo\n"}),
}


def about_encodings(problem):
    return [notice for notice in problem.notices if "UTF-8" in notice or "gbk" in notice]


@pytest.mark.parametrize("repeats", [1, 1000])
@pytest.mark.parametrize("name", FORMATS)
def test_a_code_page_is_announced_and_converted_on_request(tmp_path, name, repeats):
    (folder, config), text = FORMATS[name], "正确\n" * repeats
    write_tree(tmp_path, {**config, f"{folder}1.in": "1\n", f"{folder}1.ans": text.encode("gbk")})
    unnamed, named = read_problem(tmp_path), read_problem(tmp_path, "gbk")
    assert [each.cases[0].answer.read() for each in (unnamed, named)] == [text.encode("gbk"), text.encode()]
    (notice,) = about_encodings(unnamed)
    assert notice.startswith(f"the tests are not UTF-8 ({folder}1.ans)") and "--encoding" in notice
    assert about_encodings(named) == []


@pytest.mark.parametrize(
    "answers",
    [
        {"负": "gbk", "平": "gbk"},  # By chance, the bytes of the second are UTF-8 too.
        {"负": "gbk", "正确": "utf-8", "平": "utf-16"},
        {"Нет": "utf-8", "é": "utf-8"},
    ],
)
def test_unicode_stays_unicode_and_a_code_page_does_not_pass_for_it(tmp_path, answers):
    for number, (word, encoding) in enumerate(answers.items()):
        write_tree(tmp_path, {f"{number}.in": "", f"{number}.ans": f"{word}\n".encode(encoding)})
    assert [case.answer.read().decode().strip() for case in read_problem(tmp_path, "gbk").cases] == [*answers]


@pytest.mark.parametrize(
    ("saved", "used", "said"),
    [
        ("张三\n".encode("gbk"), "张三\n".encode(), "1.in had the encoding gbk"),
        ("平\n".encode("gbk"), "平\n".encode("gbk"), "1.in could be UTF-8 or gbk"),
        (b"caf\xe9\n", b"caf\xe9\n", "neither UTF-8 nor gbk (1.in)"),
        (b"version https://git-lfs.github.com/spec/v1\n",) * 2 + ("1.in held a Git LFS pointer",),
    ],
)
def test_inputs_that_get_a_notice(tmp_path, saved, used, said):
    problem = read_problem(write_tree(tmp_path, {"1.in": saved, "1.ans": ""}), "gbk")
    assert (problem.cases[0].input.read(), [said in notice for notice in problem.notices]) == (used, [True])


def test_binary_data_is_in_no_code_page(tmp_path):
    problem = read_problem(write_tree(tmp_path, {"1.in": b"\xd5\xfd\0\n", "1.ans": ""}), "gbk")
    assert (problem.cases[0].input.read(), problem.notices) == (b"\xd5\xfd\0\n", ())
