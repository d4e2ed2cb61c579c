import os
from fractions import Fraction
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.base import blob
from judge.base.errors import PackageError
from judge.formats.plain.reader import read_plain
from judge.formats.textfiles import clean_file
from tests.support import write_tree


def contents(problem):
    return [(case.name, case.input.read(), case.answer.read()) for case in problem.cases]


@pytest.mark.parametrize(
    ("input_name", "answer_name", "case_name"),
    [
        ("{}.in", "{}.ans", "{}"),
        ("{}.in", "{}.out", "{}"),
        ("sum{}.IN", "SUM{}.Out", "sum{}"),
        ("TEST{}/TASK.INP", "TEST{}/TASK.OUT", "TEST{}"),
        ("Test{}/task.inp", "Test{}/TASK.OUT", "Test{}"),
        ("input{}.txt", "output{}.txt", "{}"),
        ("input_{}.txt", "expected_{}.txt", "{}"),
        ("input/input{}.txt", "output/output{}.txt", "{}"),
        ("in/{}.txt", "out/{}.txt", "{}"),
        ("{}/input.txt", "{}/output.txt", "{}"),
        ("{}.in.txt", "{}.out.txt", "{}"),
        ("task.in.{}", "task.out.{}", "task.{}"),
        ("tests/in-order-{}.in", "tests/in-order-{}.out", "tests/in-order-{}"),
        ("in/in{}", "out/in{}", "in{}"),
        ("in/max_output_{}.txt", "out/max_output_{}.txt", "max_output_{}"),
        ("in/{}.big", "out/{}.big", "{}.big"),
        ("in/{}.in", "out/{}.res", "{}"),
        ("tests/{}", "tests/{}.a", "tests/{}"),
        ("I.{}", "O.{}", "{}"),
        ("sum.in{}", "sum.ou{}", "sum.{}"),
        ("SUM.IN{}", "SUM.OUT{}", "SUM.{}"),
        ("sum.i{}", "sum.o{}", "sum.{}"),
        ("{}.dat", "{}.ans", "{}"),
        ("{}.txt", "{}.out", "{}"),
        ("{}.in", "{}.a", "{}"),
        ("{}.stdin", "{}.stdout", "{}"),
        ("input{}.in", "output{}.out", "input{}"),
        ("input{}.txt", "input{}.ans", "input{}"),
        ("suminput{}.txt", "sumoutput{}.txt", "suminput{}"),
        ("bài {}.in", "ba\u0300i {}.out", "bài {}"),
    ],
)
def test_layouts_are_paired_in_natural_order(tmp_path, input_name, answer_name, case_name):
    numbers = (1, 2, 10)
    write_tree(tmp_path, {input_name.format(n): f"{n}\n" for n in numbers})
    write_tree(tmp_path, {answer_name.format(n): f"-{n}\n" for n in numbers})
    clutter = ["main.cpp", "input.py", "a.out", "README.txt", "._1.in", "__MACOSX/1.in", ".git/x.in"]
    problem = read_plain(write_tree(tmp_path, dict.fromkeys(clutter, "x")), "sum")
    assert contents(problem) == [(case_name.format(n), b"%d\n" % n, b"-%d\n" % n) for n in numbers]
    assert problem.notices == ()


def test_layouts_may_be_mixed(tmp_path):
    names = ["sample.in", "sample.ans", "I.3", "O.3", "3.in", "3.out", "sum.in2", "sum.ou2", "t/01", "t/01.a"]
    problem = read_plain(write_tree(tmp_path, {name: f"{name}\n" for name in names}), "p")
    assert {(case.input.read(), case.answer.read()) for case in problem.cases} == {
        (f"{one}\n".encode(), f"{other}\n".encode())
        for one, other in zip(names[::2], names[1::2], strict=True)
    }
    assert (len({case.name for case in problem.cases}), problem.secret.max_score, problem.notices) == (
        5,
        100,
        (),
    )


def test_a_copy_of_an_input_among_the_answers_is_no_answer(tmp_path):
    write_tree(tmp_path, dict.fromkeys(("in/1.in", "out/1.in", "out/1.out"), ""))
    with pytest.raises(PackageError, match="belong to the same test"):
        read_plain(tmp_path, "p")


@pytest.mark.parametrize("name", ["sum.dummy.{}.1", "sum.dummy.{}"])
def test_dummy_tests_are_samples_unless_there_are_no_others(tmp_path, name):
    write_tree(tmp_path, {name.format("in"): "", name.format("out"): ""})
    assert [case.max_score for case in read_plain(tmp_path, "p").cases] == [100]
    problem = read_plain(write_tree(tmp_path, {"sum.in.1a": "", "sum.out.1a": ""}), "p")
    assert [(case.max_score, case.public) for case in problem.cases] == [(0, True), (100, False)]


def test_defaults(tmp_path):
    problem = read_plain(
        write_tree(tmp_path, {f"{n}.{end}": "" for n in "abc" for end in ("in", "out")}), "p"
    )
    assert (problem.id, problem.secret.max_score) == ("p", 100)
    assert {
        (c.max_score, c.limits.cpu_seconds, c.limits.memory_mib, c.checker.name) for c in problem.cases
    } == {(Fraction(100, 3), 1.5, 512, "lines")}


def test_ans_wins_over_out_and_a_stray_answer_is_noticed(tmp_path):
    problem = read_plain(write_tree(tmp_path, {"1.in": "", "1.out": "o\n", "1.ans": "a\n", "2.ans": ""}), "p")
    assert contents(problem) == [("1", b"", b"a\n")]
    assert problem.notices == ("2.ans has no input and is not used",)


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["1.in", "1.out", "2.in"], "2.in: this input has no answer"),
        (["notes.txt"], "nor a folder of tests"),
        (["1.in", "1.inp", "1.out"], "1.in and 1.inp belong to the same test"),
        (["d/" * 40 + "1.in"], "nested more than"),
    ],
)
def test_bad_folder(tmp_path, names, cause):
    with pytest.raises(PackageError, match=cause):
        read_plain(write_tree(tmp_path, dict.fromkeys(names, "")), "p")


def test_links_stay_inside_and_pipes_are_not_read(tmp_path):
    folder = write_tree(tmp_path, {"p/1.in": "1\n", "private": "x\n"}) / "p"
    answer = folder / "1.out"
    answer.symlink_to("1.in")
    (folder / "loop").symlink_to(".")
    (folder / "venv").symlink_to(tmp_path)
    assert contents(read_plain(folder, "p")) == [("1", b"1\n", b"1\n")]
    answer.unlink()
    answer.symlink_to("../private")
    with pytest.raises(PackageError, match="leads outside"):
        read_plain(folder, "p")
    answer.unlink()
    os.mkfifo(answer)
    with pytest.raises(PackageError, match="not a regular file"):
        read_plain(folder, "p")


SAVED_AS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "CRCRLF": lambda text: text.replace("\n", "\r\r\n").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "PowerShell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 BE": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "UTF-16 without a BOM": lambda text: text.encode("utf-16-le"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Ctrl-Z": lambda text: text.replace("\n", "\r\n").encode() + b"\x1a",
    "Ctrl-Z on the last line": lambda text: text[:-1].encode() + b"\x1a" * 100,
    "Ctrl-Z on a line of its own": lambda text: text.encode() + b"\x1a\n",
    "no final newline": lambda text: text[:-1].encode(),
}


@pytest.mark.parametrize("repeats", [1, 1000])
@pytest.mark.parametrize("way", SAVED_AS)
def test_saved_files_read_as_clean_ones_with_one_notice(tmp_path, way, repeats):
    text = "2 \n\nmèo 猫 😀\n" * repeats
    saved = SAVED_AS[way](text)
    problem = read_plain(write_tree(tmp_path, {"1.in": saved, "1.out": saved}), "p")
    assert contents(problem) == [("1", text.encode(), text.encode())]
    assert [notice.startswith("1.in and 1 other file had") for notice in problem.notices] == [True]
    assert (tmp_path / "1.in").read_bytes() == saved


@pytest.mark.parametrize(
    "data",
    [b"", b"a\n\n", b"\xd6\xd0\n", b"a\x1a\n", b"\x01\0\r\n\x02", b"\xff\xfe\0", b"a\r\n" * 999 + b"\0"],
)
def test_clean_and_binary_files_are_left_alone(tmp_path, data):
    content, changed = clean_file(write_tree(tmp_path, {"1.in": data}) / "1.in")
    assert (content.read(), changed) == (data, False)


@given(
    st.lists(st.sampled_from(["", "a", "é😀"]), min_size=1),
    st.integers(4, 9),
    st.sampled_from(["utf-8", "utf-16"]),
)
def test_cleaning_does_not_depend_on_where_chunks_end(tmp_path_factory, lines, size, encoding):
    path = tmp_path_factory.getbasetemp() / "chunks.in"
    path.write_bytes("".join(f"{line}\r\n" for line in lines).encode(encoding))
    with patch.object(blob, "CHUNK_BYTES", size):
        assert clean_file(path)[0].read() == "".join(f"{line}\n" for line in lines).encode()


@pytest.mark.parametrize("marker", ["problem.yaml", "init.yml", "config.yaml", "config.yml", "judgebox.yaml"])
def test_a_package_inside_is_not_read_as_plain_tests(tmp_path, marker):
    write_tree(tmp_path, {"1.in": "1\n", "1.ans": "1\n", f"sum/{marker}": ""})
    assert len(read_plain(tmp_path, "all").cases) == 1
    write_tree(tmp_path, {"sum/data/1.in": "1\n", "sum/data/1.ans": "1\n"})
    with pytest.raises(PackageError, match=f"sum: this has a {marker}, so it is a problem of its own"):
        read_plain(tmp_path, "all")
