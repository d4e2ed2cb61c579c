"""Source files as people save them are judged as the clean file is."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge import grade
from judge.base.errors import CompileError, InputError
from judge.formats import prepare_program, read_problem
from judge.languages import build, detect_language, get_language, load_program, make_program
from judge.languages.java import java_names
from judge.languages.loading import MAX_PROGRAM_BYTES
from judge.languages.source_text import clean_source
from judge.model import Limits, map_limits
from tests.support import require, write_tree

C = '#include <stdio.h>\nint main(void) { // 输出\n  puts("ok"); }\n'
PYTHON = "import random  # 随机数\nprint(random.choice(['ok']))\n"
JAVA_MAIN = 'public static void main(String[] a) { System.out.println("ok"); } // 输出\n'


def output_of(program, sandbox):
    return sandbox.run(build(program, sandbox).command(Limits(cpu_seconds=60))).stdout.read()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("A.CPP", C.encode("utf-8-sig")),
        ("张三 (1).cpp", C.encode("gbk")),
        ("-o.c", C.replace("\n", "\r\n").encode()),
        ("$(touch x) `y`.c", C.encode("utf-16")),
        (
            "backslash.c",
            C.replace("输出", "输出结果 診").encode("gbk"),
        ),  # Its second GBK byte is a backslash.
        ("random.py", PYTHON.encode()),
        ("Nguyễn Văn A.py", PYTHON.replace("\n", "\r\n").encode("gbk")),
        ("latin.py", "print('ok')  # café\n".encode("cp1252")),
        ("declared.py", "# coding: gbk\nprint('ok' * len('中'))\n".encode("gbk")),
        ("stray.py", PYTHON.encode() + b"# caf\xe9 \x81\x8d\n"),
        ("marked.c", b"\xef\xbb\xbf" + C.encode("gbk")),
        ("-c.py", PYTHON.encode("utf-8-sig")),
        ("dos.py", b"print('ok')\r\n\x1a"),
        ("dos-gbk.py", PYTHON.encode("gbk") + b"\x1a"),
        ("dos-declared.py", b"# coding: gbk\nprint('ok')\x1a"),
    ],
)
def test_saved_forms(tmp_path, sandbox, name, content):
    assert output_of(load_program(write_tree(tmp_path, {name: content}) / name), sandbox) == b"ok\n"


@pytest.mark.parametrize(
    "source",
    [
        f"public class Homework {{ {JAVA_MAIN} }}",
        f"package edu.class1; /* public class Old {{ */ class A {{}} public final class B {{ {JAVA_MAIN} }}",
        f"class Helper {{ char c = '{{'; }} class Solver {{ {JAVA_MAIN} }}",
        f"public class Outer {{ static class Inner {{ {JAVA_MAIN} }} }}",
    ],
)
def test_java_is_named_by_its_classes(sandbox, source):
    require("javac")
    assert output_of(make_program("学生 1.java", source.encode("gbk")), sandbox) == b"ok\n"


@given(st.binary(max_size=200) | st.text("class{}(); publicvoidmain\"'/*\n").map(str.encode))
def test_any_java_source_gets_a_plain_file_name(source):
    name = java_names(source).file
    assert name.endswith(".java") and "/" not in name


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\r\ufeff\ufffe\0\x1a")),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_cleaning_restores_the_text(text, encoding, line_end):
    saved = text.replace("\n", line_end).encode(encoding)
    assert clean_source(saved, get_language("python3"), "a.py").content == text.encode()


@pytest.mark.parametrize(
    ("name", "language"), [("a.C", "cpp"), ("A.C", "c"), ("a.Py", "python3"), ("a.txt", None), ("cpp", None)]
)
def test_detection(name, language):
    assert detect_language(name) == language


def test_a_guess_is_announced_and_can_be_overruled(tmp_path, sandbox):
    path = write_tree(tmp_path, {"a.c": C.replace("输出", "診").encode("gbk")}) / "a.c"
    assert "--encoding" in load_program(path).notices[0]
    program = load_program(path, encoding="gbk")
    assert (program.notices, output_of(program, sandbox)) == ((), b"ok\n")


def test_a_c_source_in_a_one_byte_code_page_prints_the_bytes_that_it_holds(sandbox):
    program = make_program("a.c", C.replace("输出", "").replace("ok", "Größe").encode("cp1252"))
    assert output_of(program, sandbox) == "Größe\n".encode("cp1252")
    assert "compiled as it is" in program.notices[0]


def problem_with(folder, *answers, encoding=None):
    files = {
        f"{n}.{end}": text for n, answer in enumerate(answers) for end, text in (("in", ""), ("ans", answer))
    }
    problem = read_problem(write_tree(folder, files), encoding)
    return map_limits(problem, lambda _: Limits(cpu_seconds=60))


@pytest.mark.parametrize(
    ("name", "word", "code_page", "answer_encoding"),
    [
        ("a.c", "正确", "gbk", "gbk"),
        ("a.c", "正确", "gbk", "utf-8"),
        ("a.c", "平", "gbk", "gbk"),  # By chance, these two bytes are UTF-8 too.
        ("a.c", "成功", "big5", "big5"),  # The last byte is a backslash.
        ("a.c", "表示", "cp932", "cp932"),
        ("a.c", "Нет", "cp1251", "cp1251"),
        ("a.c", "się", "cp1250", "cp1250"),  # Here the backslash after the letter is a real one.
        ("a.c", "NÃO", "cp1252", "utf-8"),
        ("a.py", "Número inválido", "cp1252", "utf-8"),
        ("a.py", "élève", "cp1252", "utf-8"),
        ("a.py", "błąd", "cp1250", "utf-8"),
        ("a.py", "許", "big5", "utf-8"),
    ],
)
def test_a_source_in_a_code_page_is_read_as_the_answers_need(
    tmp_path, sandbox, name, word, code_page, answer_encoding
):
    comment = "输出" if word == "平" else word
    source = {
        "a.c": f'#include <stdio.h>\nint main(void) {{ // {comment}\n printf("{word}\\n"); }}',
        "a.py": f'print("{word}")',
    }[name]
    problem = problem_with(tmp_path, f"{word}\n".encode(answer_encoding))
    assert grade(problem, make_program(name, source.encode(code_page)), sandbox).score == 100


def test_one_source_is_fitted_to_each_problem_and_only_once(tmp_path):
    source = C.replace("ok", "正确")
    program = make_program("a.c", source.encode("gbk"))
    for encoding, notices in (
        ("gbk", ("to match the tests, a.c is compiled in its own code page",)),
        ("utf-8", ()),
    ):
        problem = problem_with(tmp_path / encoding, "正确\n".encode(encoding))
        prepared = prepare_program(problem, program)
        assert (prepared.files, prepared.notices[1:]) == ({"a.c": source.encode(encoding)}, notices)
        assert prepare_program(problem, prepared) == prepared


def test_a_stray_byte_does_not_garble_a_utf8_source(tmp_path, sandbox):
    program = make_program("a.py", 'print("正确")  # '.encode() + "输出结果".encode("gbk"))
    assert grade(problem_with(tmp_path, "正确\n"), program, sandbox).score == 100


def test_other_words_stay_wrong(tmp_path, sandbox):
    program = make_program("a.c", C.replace("ok", "错误").encode("gbk"))
    assert grade(problem_with(tmp_path, "正确\n", "正确\n".encode("gbk")), program, sandbox).score == 0


def test_a_binary_file_is_left_for_the_compiler_to_refuse(sandbox):
    with pytest.raises(CompileError):
        build(make_program("a.c", b"\x7fELF\2\1\1" + bytes(100) + b"\xff\x8f"), sandbox)


def test_a_folder_is_one_program(tmp_path, sandbox):
    write_tree(tmp_path, {"__main__.py": "import words; print(words.OK)", "words.py": "OK = 'ok'"})
    assert output_of(load_program(tmp_path), sandbox) == b"ok\n"


def test_a_folder_without_an_entry_point_does_not_build(tmp_path, sandbox):
    with pytest.raises(CompileError, match=r"no __main__\.py or main\.py"):
        build(load_program(write_tree(tmp_path, {"a.py": "", "b.py": ""})), sandbox)


def test_an_oversized_source_is_refused(tmp_path):
    with (tmp_path / "a.c").open("wb") as stream:
        stream.truncate(100 * MAX_PROGRAM_BYTES)
    with pytest.raises(InputError, match=r"a\.c: .* at most 16 MiB"):
        load_program(tmp_path / "a.c")
