"""Which of a student's files answers which problem."""

import os
import subprocess
import sys
from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.base.errors import InputError
from judge.contest.litter import BY_PRODUCT
from judge.contest.matching import Matcher
from judge.contest.students import find_students
from tests.judge.contest.cohorts import fates, find, graded, tree, zipped
from tests.support import require, write_tree


def test_aliases_and_languages(tmp_path):
    tree(tmp_path, "an/BAI1.cpp", "bo/sum.py")
    cohort = find(tmp_path, "sum max", aliases=[("bai1", "SUM")], languages=["cpp20"])
    assert [each.work.attempts["sum"][0].language for each in cohort.students] == ["cpp20", "python3"]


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
    assert dict(map(astuple, cohort.skipped)) == {
        "an/sum/brute.cpp": "sum.cpp was graded for sum instead",
        "an/sum/max.cpp": "named for max, but in the folder of sum",
        "an/sum/sum.in": BY_PRODUCT,
        "bo/max.c": "larger than 1024 KiB",
        "bo/max.py": "not a regular file",
        "bo/sum": "a link, which is never followed",
        "bo/sum.cpp": "a link, which is never followed",
        "bo/x.c": "named for none of the problems",
        "notes.txt": "not a source file in a known language, and in no student's folder",
    }


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("sum.hs", {"sum": None}),
        ("sum.docx", {"sum": None}),
        ("sum", {"sum": None}),
        ("sum/Program.rb", {"sum": None}),
        ("sum/sum.hs sum/gen.py", {"sum": None}),
        ("sum.rar sum/try.py max.c", {"sum": None, "max": "max.c"}),
        ("sum/max.c", {"sum": None, "max": None}),
        ("Untitled1.cpp max.c", {"sum": None, "max": "max.c"}),
        ("sum.py sum_v2.py", {"sum": None}),
        ("sum.py sumFinal.py", {"sum": None}),
        ("sum/sum.py sum/sum2.py", {"sum": None}),
        ("sum_v2.py max.c", {"sum": "sum_v2.py", "max": "max.c"}),
        ("sum.py sum_brute.py test_sum.py sum_old.py", {"sum": "sum.py"}),
        ("sum.py summary.py max.c", {"sum": "sum.py", "max": "max.c"}),
        ("sum.c sum.sh sum.pdf", {"sum": "sum.c"}),
        ("sum/main.c sum/sum.txt", {"sum": "main.c"}),
        ("sum.in sum.out sum.exe notes.txt .sum.c", {}),
        ("homework.docx", {"sum": None, "max": None}),
        ("sum.c max/code.txt", {"sum": "sum.c", "max": None}),
        ("sum.c max_final.txt", {"sum": "sum.c", "max": None}),
        ("sum.c an.txt max/README.txt max/input1.txt max.cbp", {"sum": "sum.c"}),
        ("sum.py venv/lib/max.py tempCodeRunnerFile.py node_modules/a/sum.js", {"sum": "sum.py"}),
        ("sum/main.c sum/cmake-build-debug/id.c sum/src/module-info.java", {"sum": "main.c"}),
    ],
)
def test_what_may_be_an_answer_never_scores_as_missing(tmp_path, files, expected):
    tree(tmp_path, "bo/sum.c", *(f"an/{name}" for name in files.split()))
    assert fates(find(tmp_path, "sum max"))["an"] == expected


def test_a_file_that_only_mentions_its_problem_gets_a_notice(tmp_path):
    tree(tmp_path, "an/bai1_v2.c", "an/bai10 final.c", "bo/bai1.c", "bo/bài.c")
    assert sorted(find(tmp_path, "bai1 bai10 b").notices) == [
        "an/bai10 final.c is taken for bai10",
        "an/bai1_v2.c is taken for bai1",
    ]


def test_work_that_cannot_be_graded_keeps_its_student_in_the_list(tmp_path):
    names = ["an.hs", "bo.docx", "leecy_5_text.html", "Di_6_assignsubmission_onlinetext/onlinetext.html"]
    tree(tmp_path / "class", *names, "notes.txt")
    write_tree(tmp_path, {"class/ed.c": "x" * (2 << 20), "home/sum.c": "", "roster.csv": "name\nbo\n"})
    (tmp_path / "class/fay").symlink_to(tmp_path / "home")
    cohort = find_students(tmp_path / "class", Matcher(["sum"]), roster=tmp_path / "roster.csv")
    assert fates(cohort) == {name: {"sum": None} for name in ("an", "bo", "Di", "ed", "fay", "leecy")}


def test_a_file_that_cannot_be_examined_costs_only_its_own_cell(tmp_path):
    tree(tmp_path, "an/sum.c", "bo/sum.c")
    (tmp_path / "an").chmod(0o444)
    command = [sys.executable, "-m", "judge", "grade", "csp202406c", "--submissions", tmp_path, "--dry-run"]
    if os.getuid() == 0:
        require("setpriv")
        command = ["setpriv", "--bounding-set", "-dac_override,-dac_read_search", *command]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    (tmp_path / "an").chmod(0o755)
    assert done.returncode == 1, done.stderr
    assert "(an/sum.c: cannot be read (Permission denied))" in done.stdout


def test_a_second_attempt_in_a_flat_folder_is_its_students(tmp_path):
    tree(tmp_path, "an_sum.c", "an_sum_v2.c", "bo_max.c")
    assert fates(find(tmp_path, "sum max")) == {"an": {"sum": None}, "bo": {"max": "max.c"}}


def test_a_download_that_was_cut_short_is_called_damaged(tmp_path):
    with pytest.raises(InputError, match="damaged"):
        find(write_tree(tmp_path, {"all.zip": "PK"}) / "all.zip")


def test_the_answer_to_a_problem_that_is_not_graded_raises_no_doubt(tmp_path):
    tree(tmp_path, "an/sum.c", "an/max.c", "an/mul.c", "an/main.c", "bo/sum.c", "bo/mul.c", "cy/main.c")
    found = fates(find(tmp_path, "sum max"))
    assert (found["bo"], found["cy"]) == ({"sum": "sum.c"}, {"sum": None, "max": None})


def test_names_that_fit_no_problem_at_all_are_an_error(tmp_path):
    with pytest.raises(InputError, match=r"no submission found.*--as"):
        find(tree(tmp_path, "an/a.c", "bo/b.c"), "sum max").require_work([tmp_path])


def test_a_helper_is_found_under_the_name_that_it_had_before_a_second_upload(tmp_path):
    files = {
        "an_1_7001_sum-1.py": "import arith",
        "an_1_7002_arith-1.py": "an's",
        "bo/sum.py": "import arith",
        "bo/arith (1).py": "1",
        "bo/arith (2).py": "2",
    }
    an, bo = find(write_tree(tmp_path, files)).students
    assert an.work.attempts["sum"][0].load().files["arith.py"] == b"an's"
    assert bo.work.doubts == {"sum": "ambiguous: bo/sum.py uses bo/arith (1).py or bo/arith (2).py"}


def test_a_helper_is_no_second_attempt_and_a_user_of_the_answer_does_not_replace_it(tmp_path):
    files = {
        "an/sum.py": "import sum_lib",
        "an/sum_lib.py": "",
        "bo/sum.py": "",
        "bo/sum_plot.py": "import sum",
    }
    assert fates(find(write_tree(tmp_path, files))) == {"an": {"sum": "sum.py"}, "bo": {"sum": None}}


def test_a_link_to_the_graders_own_folder_is_no_student(tmp_path):
    tree(tmp_path, "class/an.c", "tests/1.in")
    (tmp_path / "class/sum").symlink_to(tmp_path / "tests")
    cohort = find_students(tmp_path / "class", Matcher(["sum"]), ignored=[tmp_path / "class/sum"])
    assert fates(cohort) == {"an": {"sum": "an.c"}}


def test_two_languages_cannot_share_an_extension():
    with pytest.raises(InputError, match=r"\.cpp already stands for cpp20"):
        Matcher(["sum"], languages=["cpp20", "cpp"])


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
    found = [each.work.attempts["sum"][0] for each in find(write_tree(tmp_path, files)).students]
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
    reasons = dict(map(astuple, cohort.skipped))
    assert "../an/sum.cpp" in reasons["cy.zip"]
    assert "64 MiB" in reasons["di.zip"]
    assert "not a readable zip" in reasons["ed.zip"]
    assert "unpack this yourself" in reasons["fay.RAR"]
    assert [student.label for student in cohort.students if student.work.doubts] == ["cy", "di", "ed", "fay"]


def test_a_name_that_is_not_utf8_or_holds_controls_is_spelled_out(tmp_path):
    tree(tmp_path, os.fsdecode(b"\xff.c"), "a\x1b[2J\nb.c")
    assert [student.label for student in find(tmp_path).students] == ["\\xff", "a\\x1b[2J\\nb"]


def test_a_name_on_disk_is_read_in_the_encoding_that_is_given(tmp_path):
    tree(tmp_path, os.fsdecode("能登/sum.c".encode("cp932")), "bo/sum.c")
    assert "give --encoding NAME" in find(tmp_path).notices[0]
    cohort = find(tmp_path, encoding="cp932")
    assert ([student.label for student in cohort.students], cohort.notices) == (["bo", "能登"], [])


folders = st.lists(
    st.sampled_from(["an", "bo", "sum", "MAX", "room1", "X_1_assignsubmission_file"]), max_size=3
)
names = st.sampled_from(
    ["sum.c", "sum.py", "max.c", "main.c", "an.c", "an.txt", "an_1_2345_sum.c", ".x.c", "sum_2.c", "max.hs"]
)


@given(
    st.sets(st.builds(lambda above, name: "/".join([*above, name]), folders, names), max_size=8),
    st.booleans(),
)
def test_each_file_is_either_graded_or_listed_once(tmp_path_factory, files, several):
    cohort = find(tree(tmp_path_factory.mktemp("class"), *sorted(files)), "sum max" if several else "sum")
    assert sorted([*graded(cohort), *(each.file for each in cohort.skipped)]) == sorted(files)
    assert len({student.label for student in cohort.students}) == len(cohort.students)
