"""`judge similar`, and the same findings in the reports of `judge grade`."""

import json
import os
import shutil
import sys

import pytest

from tests.judge.contest.contests import HALF, LONG_HALF, RIGHT, SUM, Contest
from tests.judge.contest.similarity.classes import OTHERS, copied, original
from tests.support import judge, write_tree

CLASS = {
    "ann/stretch.py": original("py"),
    "bob/stretch.py": copied("py"),
    "cy/stretch.py": OTHERS["py"][1],
    **{f"{who}/sum.py": RIGHT for who in ("ann", "bob", "cy")},
}
ACCENTED = original("c").replace('"%d\\n"', '"la durée de la séquence préférée: %d\\n"')


def similar(submissions, *more, **options):
    done = judge("similar", "--submissions", submissions, "--json", *more, **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def who(findings):
    return [(pair["problem"], pair["a"], pair["b"]) for pair in findings["pairs"]]


@pytest.fixture
def folder(tmp_path):
    return write_tree(tmp_path / "class", CLASS)


def test_the_json_of_a_folder_or_a_zip(folder):
    found = similar(folder)
    score = found["pairs"][0]["score"]
    assert 0.5 < score < 1
    files = {"a_file": "ann/stretch.py", "b_file": "bob/stretch.py"}
    counts = {"compared": 3, "alone": 0, "left_out": 0, "widespread": [], "identical": [], "failure": None}
    assert found == {
        "schema_version": 1,
        "threshold": 0.5,
        "pairs": [{"problem": "stretch", "a": "ann", "b": "bob", "score": score, "cluster": 1, **files}],
        "clusters": [{"cluster": 1, "problem": "stretch", "students": ["ann", "bob"], "score": score}],
        "problems": [
            {"problem": "stretch", "too_short": 0, "too_short_to_tell": False, **counts},
            {"problem": "sum", "too_short": 3, "too_short_to_tell": True, **counts},
        ],
        "notices": [],
    }
    assert similar(shutil.make_archive(folder, "zip", folder)) == found


def test_the_terminal_names_the_pairs_and_what_is_too_short(folder, tmp_path):
    roster = write_tree(tmp_path, {"r.csv": "id,name\nann,Ann \x1b[2J\nbob,Bob\ncy,Cy\n"}) / "r.csv"
    done = judge("similar", "--submissions", folder, "--roster", roster)
    assert done.stdout.splitlines()[2].split()[1:] == ["stretch", "ann", "Ann", "\\x1b[2J", "bob", "Bob", "1"]
    assert "sum: too short to tell" in done.stderr
    assert "note:" not in done.stderr


def test_the_threshold_and_an_edit_get_past_the_cache(folder):
    assert similar(folder, "--threshold", "0.99")["pairs"] == []
    scores = [pair["score"] for pair in similar(folder, "--threshold", "0")["pairs"]]
    assert scores == sorted(scores, reverse=True)
    assert len(scores) > len(similar(folder)["pairs"]) == 1
    write_tree(folder, {"bob/stretch.py": OTHERS["py"][0]})
    assert similar(folder)["pairs"] == []


@pytest.mark.parametrize("place", ["attachments/templates/python3/starter.py", "include/python3/given.py"])
def test_a_problems_own_code_is_discounted(folder, tmp_path, place):
    package = {
        "problem.yaml": "problem_format_version: 2025-09\nname: Stretch\nlimits: {time_limit: 5}\n",
        **{f"data/secret/{name}": text for name, text in SUM.items()},
    }
    problem = write_tree(tmp_path / "stretch", package)
    contest = write_tree(tmp_path, {"exam.yaml": "version: 1\nproblems:\n  - {problem: stretch}\n"})
    assert who(similar(folder, contest / "exam.yaml")) == [("stretch", "ann", "bob")]
    write_tree(problem, {place: original("py")})
    assert similar(folder, problem)["pairs"] == similar(folder, contest / "exam.yaml")["pairs"] == []


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(tmp_path, codec):
    saved = ACCENTED.replace("\n", "\r\n").encode(codec)
    write_tree(tmp_path, {"class/ann.c": ACCENTED, "class/bob.c": saved, "starter.txt": saved})
    assert [pair["score"] for pair in similar(tmp_path / "class")["pairs"]] == [1]
    found = similar(tmp_path / "class", "--template", tmp_path / "starter.txt", "--encoding", "cp1252")
    assert (found["pairs"], found["notices"]) == ([], [])


def test_what_is_not_used_gets_a_notice(folder, tmp_path):
    write_tree(
        tmp_path,
        {"given/Main.java": original("java"), "given/a.py": "", "class/dee/stretch.hs": "main = print 1"},
    )
    notices = "\n".join(similar(folder, "--template", tmp_path / "given")["notices"])
    assert "Main.java is not used: nobody wrote in its language" in notices
    assert "a.py is empty" in notices
    assert "stretch: dee is left out: dee/stretch.hs" in notices
    assert notices.count("dee/stretch.hs") == 1


def test_a_language_of_the_users_own_is_compared_word_by_word(tmp_path):
    config = '[awk]\nname = "awk"\nextensions = [".awk"]\nrun = ["awk", "-f", "{folder}/{entry}"]\n'
    files = {
        "class/ann.awk": original("js"),
        "class/bob.awk": original("js"),
        "judgebox/languages.toml": config,
    }
    found = similar(write_tree(tmp_path, files) / "class", env={"XDG_CONFIG_HOME": str(tmp_path)})
    assert who(found) == [("class", "ann", "bob")]
    assert "word by word" in found["notices"][0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--template", "nowhere.py"], "nowhere.py: no such file"),
        (["--template", "huge.py"], "larger than 128 KiB"),
        (["--template", "binary.py"], "binary.py: not"),
        (["--template", "graded"], "source files"),
        (["--threshold", "70"], "not a number from 0 to 1"),
        (["--threshold", "nan"], "not a number from 0 to 1"),
        (["--problem", " "], "needs a name"),
        (["--out", "class"], "among the submissions"),
        (["--out", "graded"], "holds the reports of `judge grade`"),
        (["--out", "huge.py"], "huge.py"),
    ],
)
def test_bad_input(folder, tmp_path, options, cause):
    write_tree(
        tmp_path, {"huge.py": "#" * 200_000, "binary.py": bytes(range(256)), "graded/results.sqlite": ""}
    )
    done = judge("similar", "--submissions", folder, *options, cwd=tmp_path)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_an_empty_folder_is_no_clean_class(tmp_path):
    done = judge("similar", "--submissions", tmp_path)
    assert (done.returncode, "no submission found" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("files", "lines"),
    [
        ({"ann.py": original("py"), "bob.py": OTHERS["py"][1]}, ["no similar sources among 2 submissions"]),
        (
            {"ann.py": original("py"), "bob.java": original("java")},
            ["sum: cannot tell for 2 students alone in their language", "cannot tell whether anybody copied"],
        ),
        (
            {"ann.py": original("py"), "bob.py": OTHERS["py"][1], "cy.py": RIGHT, "dee.py": "#" * 200_000},
            [
                "sum: cannot tell for 1 student with too little code of their own, "
                "1 student whose work is left out",
                "no similar sources among 2 submissions; cannot tell for 2 more",
            ],
        ),
        (
            {"ann.py": original("py") * 400, "bob.py": original("py") * 400},
            [
                "sum: cannot tell for 2 students whose work is left out",
                "sum: 2 students (ann, bob) sent identical sources, "
                "which are too short, too common or too large to be flagged",
                "no pair is flagged, but some students sent the same program",
            ],
        ),
    ],
)
def test_only_those_who_could_be_told_are_cleared(tmp_path, files, lines):
    done = judge("similar", "--submissions", write_tree(tmp_path / "sum", files))
    assert [line for line in done.stderr.splitlines() if not line.startswith("note:")] == lines


def test_grade_names_identical_sources_and_undecided_work_to_the_grader_alone(tmp_path):
    short = f"{HALF}assert len(str(a)) < 20 and b >= 0, 'out of range'\n"
    contest = Contest(tmp_path, {"ann.py": short, "bob.py": short, "cy/sum.py": RIGHT, "cy/sum.c": "int x;"})
    assert "2 students (ann, bob) sent identical sources" in contest.grade(status=1).stderr
    index = (contest.out / "index.html").read_text("utf-8")
    assert "(ann in ann.py, bob in bob.py) sent identical sources" in index
    assert "cannot tell for 1 student whose work is left out" in index
    assert not any(word in (contest.out / "students/ann.html").read_text() for word in ("identical", "bob"))


def test_a_search_that_fails_costs_no_gradebook_and_is_tried_again(tmp_path):
    contest = Contest(tmp_path, {"ann.py": LONG_HALF, "bob.py": LONG_HALF})
    write_tree(tmp_path, {"broken/tree_sitter_python.py": "raise ImportError('no grammar')"})
    cache = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    broken = cache | {"PYTHONPATH": os.pathsep.join([str(tmp_path / "broken"), *sys.path])}
    failure = "sum: the search for similar sources failed (ImportError: no grammar)"

    assert contest.grade(env=broken).stderr.count(failure) == 1
    assert contest.totals() == {"ann": "50", "bob": "50"}
    index = (contest.out / "index.html").read_text("utf-8")
    assert (failure in index, "Cannot tell whether anybody copied" in index) == (True, True)
    done = judge("adjust", contest.out, "ann", "sum", "--score=1", "--reason=why", env=broken)
    assert (done.returncode, failure in done.stderr, contest.totals()["ann"]) == (0, True, "1")
    done = judge("similar", *contest.problems, "--submissions", contest.submissions, env=broken)
    assert (done.returncode, failure in done.stderr) == (3, True)
    assert "1 pair of similar sources" in contest.grade(env=cache).stderr


def test_pages_that_no_longer_hold_are_removed(folder, tmp_path):
    out = tmp_path / "out"
    assert similar(folder, "--out", out) == json.loads((out / "similar.json").read_text())
    assert len(list(out.glob("similar/*.html"))) == 1
    similar(folder, "--out", out, "--template", folder / "ann/stretch.py")
    assert list(out.glob("similar/*.html")) == []


def test_grade_finds_the_same_and_adjust_keeps_it_from_the_store_alone(tmp_path):
    starter = original("py").replace("\nrun_()", "\nassert run_")
    sources = {"ann.py": LONG_HALF, "bob.py": f"# mine\n{LONG_HALF}"}
    contest = Contest(tmp_path, sources | {"cy.py": starter + RIGHT, "dee.py": starter + RIGHT})
    template = write_tree(tmp_path, {"starter.py": starter}) / "starter.py"
    assert len(similar(contest.submissions, *contest.problems)["pairs"]) == 2
    expected = similar(contest.submissions, *contest.problems, "--template", template, "--threshold", 0.6)
    assert who(expected) == [("sum", "ann", "bob")]

    done = contest.grade("--template", template, "--similarity-threshold", 0.6)
    assert "1 pair of similar sources, in 1 cluster" in done.stderr
    assert contest.totals() == {"ann": "50", "bob": "50", "cy": "100", "dee": "100"}
    assert json.loads((contest.out / "similar.json").read_text()) == expected

    shutil.rmtree(contest.submissions)
    template.unlink()
    (contest.out / "similar.json").unlink()
    no_cache = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    assert (
        judge("adjust", contest.out, "cy", "sum", "--score=1", "--reason=why", env=no_cache).returncode == 0
    )
    assert json.loads((contest.out / "similar.json").read_text()) == expected
    assert len(list(contest.out.glob("similar/*.html"))) == 1

    assert judge("evidence", contest.out, "ann", "sum", "--out", tmp_path / "appeal").returncode == 0
    for path in (contest.out / "students/ann.html", *(tmp_path / "appeal").rglob("*.*")):
        assert not any(word in path.read_text("utf-8") for word in ("similar source", "cluster", "bob"))
