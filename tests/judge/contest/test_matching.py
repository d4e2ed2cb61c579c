import os
import unicodedata
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.base.errors import InputError
from judge.contest.matching import Matcher
from judge.contest.students import find_students
from tests.support import write_tree


def find(path, problems="sum", **options):
    return find_students(path, Matcher(problems.split(), **options))


def tree(root, *names):
    return write_tree(root, {name: f"// {index}" for index, name in enumerate(names)})


def zipped(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def graded(cohort):
    """{file: (student, problem)}"""
    return {
        submission.main.shown: (student.label, problem)
        for student in cohort.students
        for problem, submission in student.work.submissions.items()
    }


LAYOUTS = {
    "flat": (
        "sum",
        {
            "A.CPP": ("A", "sum"),
            "Nguyễn Văn A.py": ("Nguyễn Văn A", "sum"),
            "张三 (1).cpp": ("张三 (1)", "sum"),
            "-o.c": ("-o", "sum"),
            "j.r.smith.java": ("j.r.smith", "sum"),
            "sum.cpp": ("sum", "sum"),
            "SV_01_02_An.cpp": ("SV_01_02_An", "sum"),
        },
    ),
    "themis": (
        "sum max",
        {"an/SUM.PAS": ("an", "sum"), "an/Max.cpp.cpp": ("an", "max"), "bo/sum (2).c": ("bo", "sum")},
    ),
    "ccf": ("sum max", {"GD-1/sum/sum.cpp": ("GD-1", "sum"), "GD-2/max/main.cpp": ("GD-2", "max")}),
    "one student": ("sum max", {"an/sum.cpp": ("an", "sum"), "an/max/max.cpp": ("an", "max")}),
    "any name": ("sum", {"an/homework.py": ("an", "sum"), "bo/src/Main.java": ("bo", "sum")}),
    "by problem": (
        "sum max",
        {"sum/an.cpp": ("an", "sum"), "sum/bo.c": ("bo", "sum"), "MAX/an.py": ("an", "max")},
    ),
    "students called as problems": ("a b", {"a/b.cpp": ("a", "b"), "b/a.cpp": ("b", "a")}),
    "moodle": (
        "sum max",
        {
            "Ann Lee_101_assignsubmission_file_/sum.cpp": ("Ann Lee 101", "sum"),
            "Ann Lee_102_assignsubmission_file/sum.cpp": ("Ann Lee 102", "sum"),
            "王芳_103_assignsubmission_file_max.py": ("王芳", "max"),
            "王芳_103_assignsubmission_file_sum.py": ("王芳", "sum"),
        },
    ),
    "canvas": (
        "sum max",
        {
            "leeann_4401_990011_sum.cpp": ("leeann", "sum"),
            "leeann_4401_990012_max-2.cpp": ("leeann", "max"),
            "kimbo_LATE_4402_990013_Sum.java": ("kimbo", "sum"),
        },
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("wrapper", ["", "Lab 3/"])
@pytest.mark.parametrize("as_zip", [False, True])
def test_layouts(tmp_path, layout, wrapper, as_zip):
    problems, expected = LAYOUTS[layout]
    expected = {wrapper + name: place for name, place in expected.items()}
    files = dict.fromkeys([*expected, f"{wrapper}.DS_Store", "__MACOSX/._a.cpp"], "x")
    cohort = find(zipped(tmp_path / "all.zip", files) if as_zip else write_tree(tmp_path, files), problems)
    assert graded(cohort) == expected
    assert [student.label for student in cohort.students if student.late] == ["kimbo"] * (layout == "canvas")


def test_a_name_in_nfc_and_nfd_is_one_student(tmp_path):
    name = "Nguyễn Văn A"
    cohort = find(tree(tmp_path, f"{name}/sum.c", unicodedata.normalize("NFD", f"{name}/max.c")), "sum max")
    assert [(each.label, set(each.work.submissions)) for each in cohort.students] == [(name, {"sum", "max"})]


def test_aliases_and_languages(tmp_path):
    tree(tmp_path, "an/BAI1.cpp", "bo/sum.py")
    cohort = find(tmp_path, "sum max", aliases=[("bai1", "SUM")], languages=["cpp20"])
    assert [each.work.submissions["sum"].language for each in cohort.students] == ["cpp20", "python3"]


@pytest.mark.parametrize(
    ("problems", "aliases", "cause"),
    [
        (["sum", "SUM"], [], "same id"),
        (["sum"], [("a", "b")], "--as a=b: the problems are sum"),
        (["sum", "max"], [("a", "sum"), ("A", "max")], "already stands for sum"),
    ],
)
def test_names_that_clash_are_refused(problems, aliases, cause):
    with pytest.raises(InputError, match=cause):
        Matcher(problems, aliases)


def test_every_other_file_is_listed_with_its_reason(tmp_path):
    tree(
        tmp_path,
        "an/sum/sum.cpp",
        "an/sum/brute.cpp",
        "an/sum/sum.in",
        "an/sum/max.cpp",
        "bo/x.c",
        "notes.txt",
    )
    (tmp_path / "cy").mkdir()
    write_tree(tmp_path, {"bo/max.c": "x" * (2 << 20)})
    (tmp_path / "bo/sum.cpp").symlink_to(tmp_path / "an/sum/sum.cpp")
    (tmp_path / "bo/sum").symlink_to(tmp_path / "an/sum")
    os.mkfifo(tmp_path / "bo/max.py")
    cohort = find(tmp_path, "sum max")
    assert graded(cohort) == {"an/sum/sum.cpp": ("an", "sum")}
    assert [student.label for student in cohort.students] == ["an", "bo", "cy"]
    assert dict(cohort.skipped) == {
        "an/sum/brute.cpp": "sum.cpp was graded for sum instead",
        "an/sum/max.cpp": "named for max, but in the folder of sum",
        "an/sum/sum.in": "not a source file in a known language",
        "bo/max.c": "larger than 1024 KiB",
        "bo/max.py": "not a regular file",
        "bo/sum": "a link, which is never followed",
        "bo/sum.cpp": "a link, which is never followed",
        "bo/x.c": "named for none of the problems",
        "notes.txt": "not a source file in a known language, and in no student's folder",
    }


def test_two_different_files_are_ambiguous_but_two_copies_are_not(tmp_path):
    write_tree(tmp_path, {"an/sum.cpp": "1", "an/sum (1).cpp": "2", "bo/sum.c": "1", "bo/old/sum.c": "1"})
    cohort = find(tmp_path)
    assert graded(cohort) == {"bo/sum.c": ("bo", "sum")}
    assert cohort.students[0].work.doubts == {"sum": "ambiguous: an/sum (1).cpp or an/sum.cpp"}


def test_a_program_takes_the_files_that_it_uses_and_only_its_authors(tmp_path):
    files = {
        "an/sum.cpp": '#include <map>\n#include "util.h"\n#include "../bo/secret.h"',
        "an/util.h": "",
        "an/util.cpp": "",
        "an/map.cpp": "",
        "bo/secret.h": "",
        "bo/run.py": "import random, tools\n",
        "bo/tools.py": "",
        "cy/Sum.java": "class Main { int a = new Reader().next() + Main.b; }",
        "cy/Reader.java": "",
        "cy/Main.java": "",
    }
    found = [each.work.submissions["sum"] for each in find(write_tree(tmp_path, files)).students]
    assert [[each.main.name, *each.others] for each in found] == [
        ["sum.cpp", "util.h", "util.cpp"],
        ["run.py", "tools.py"],
        ["Sum.java", "Reader.java"],
    ]


def test_a_students_bad_zip_costs_only_that_student(tmp_path):
    zipped(tmp_path / "an.zip", {"work/sum.cpp": "x"})
    zipped(tmp_path / "bo_11_90001_lab.zip", {"sum.py": "x"})
    zipped(tmp_path / "cy.zip", {"../an/sum.cpp": "x"})
    zipped(tmp_path / "di.zip", {"sum.cpp": bytes(65 << 20)})
    write_tree(tmp_path, {"ed.zip": "not a zip", "fay.RAR": ""})
    cohort = find(tmp_path)
    assert sorted(graded(cohort).values()) == [("an", "sum"), ("bo", "sum")]
    reasons = dict(cohort.skipped)
    assert "../an/sum.cpp" in reasons["cy.zip"]
    assert "64 MiB" in reasons["di.zip"]
    assert "not a readable zip" in reasons["ed.zip"]
    assert "unpack this yourself" in reasons["fay.RAR"]
    assert [student.label for student in cohort.students if student.work.doubts] == ["cy", "di", "ed", "fay"]


def test_a_name_that_is_not_utf8_or_holds_controls_is_spelled_out(tmp_path):
    tree(tmp_path, os.fsdecode(b"\xff.c"), "a\x1b[2J\nb.c")
    assert [student.label for student in find(tmp_path).students] == ["\\xff", "a\\x1b[2J\\nb"]


folders = st.lists(st.sampled_from(["an", "bo", "sum", "MAX", "X_1_assignsubmission_file"]), max_size=3)
names = st.sampled_from(["sum.c", "sum.py", "max.c", "main.c", "an.c", "a.txt", "an_1_2345_sum.c", ".x.c"])


@given(
    st.sets(st.builds(lambda above, name: "/".join([*above, name]), folders, names), max_size=8),
    st.booleans(),
)
def test_each_file_is_either_graded_or_listed_once(tmp_path_factory, files, several):
    cohort = find(tree(tmp_path_factory.mktemp("class"), *sorted(files)), "sum max" if several else "sum")
    assert sorted([*graded(cohort), *(file for file, _ in cohort.skipped)]) == sorted(files)
    assert len({student.label for student in cohort.students}) == len(cohort.students)
