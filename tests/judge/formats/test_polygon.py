import shutil
from fractions import Fraction

import pytest

from judge.base.errors import PackageError
from judge.checkers.conventions import CONVENTIONS, Ending
from judge.formats import read_problem
from judge.formats.polygon.sources import language_of
from judge.languages import get_language
from judge.languages.graders import grader_file
from judge.model import FileIo, Judgement, Limits, Verdict
from tests.judge.formats.packages import graded, score, skipped
from tests.judge.formats.polygon_packages import (
    DOUBLE,
    INTERACTOR,
    SCORING_CHECKER,
    SUBTASKS,
    group,
    polygon,
    printing,
    program,
    resource,
    set_of,
    tag,
)
from tests.support import require
from tests.testlib_stand_in import TESTLIB_H

PERCENT = {"treat_points_from_checker_as_percent": "true"}
SCORING = {"files/check.py": SCORING_CHECKER}


def read(root, *args, **parts):
    return read_problem(polygon(root, *args, **parts))


def names(problem):
    return [case.name for case in problem.cases]


def test_without_points_every_test_must_pass(tmp_path, sandbox):
    problem = read(tmp_path, [{"sample": "true", "points": "0.0"}, {"group": "a"}], [group("a")])
    assert (problem.format, problem.title, problem.notices) == ("polygon", "Twice & more", ())
    assert names(problem) == ["sample/01", "secret/02"]
    assert problem.cases[0].limits == Limits(2.5, 256, 128)
    assert [case.public for case in problem.cases] == [True, False]
    assert graded(problem, DOUBLE, sandbox).score == 100
    assert graded(problem, printing({1: 0}), sandbox).score == 0


def test_a_zip_is_read(tmp_path):
    archive = shutil.make_archive(tmp_path / "twice-7$linux", "zip", polygon(tmp_path / "p"))
    assert names(read_problem(tmp_path / archive)) == ["secret/01"]


def test_groups_follow_those_that_they_depend_on(tmp_path):
    problem = read(tmp_path, *SUBTASKS)
    assert names(problem) == [
        "sample/01",
        "secret/small/04",
        "secret/small/05",
        "secret/big/02",
        "secret/big/03",
    ]
    assert (score(problem), problem.secret.max_score) == (100, 100)
    assert score(problem, "secret/big/03") == 50
    assert score(problem, "secret/small/04") == Fraction("37.5")
    assert skipped(problem, "sample/01") == names(problem)[1:]


def test_a_dependency_passes_through_a_group_without_tests(tmp_path):
    tests = [{"group": "a", "points": 1}, {"group": "c", "points": 2}]
    problem = read(tmp_path, tests, [group("a"), group("b", needs=["a"]), group("c", needs=["b"])])
    assert score(problem, "secret/a/01") == 0


def test_samples_count_where_they_have_points_or_share_a_group(tmp_path, sandbox):
    tests = [{"sample": "true", "points": 5}, {"sample": "true", "group": "a"}, {"group": "a", "points": 20}]
    problem = read(tmp_path, tests, [group("a")])
    assert [graded(problem, printing({wrong: 0}), sandbox).score for wrong in (0, 1, 2)] == [25, 20, 5]


def test_a_group_needs_only_its_own_samples(tmp_path, sandbox):
    tests = [{"sample": "true", "group": "0"}, {"sample": "true"}, {"group": "a", "points": 20}]
    problem = read(tmp_path, tests, [group("0"), group("a", needs=["0"])])
    assert [graded(problem, printing({wrong: 0}), sandbox).score for wrong in (1, 2)] == [0, 20]


def test_quitp_gives_the_points_of_a_test(tmp_path, sandbox):
    problem = read(tmp_path, [{"points": 10}, {"points": 20}], files=SCORING)
    report = graded(problem, printing({1: "quitp 1", 2: "quitp 20"}), sandbox)
    assert ([case.verdict for case in report.cases], report.score) == ([Verdict.WA, Verdict.AC], 21)
    assert graded(problem, printing({1: "quitp 11"}), sandbox).verdict is Verdict.JE
    assert not problem.notices


def test_points_in_a_complete_group_are_a_guess(tmp_path, sandbox):
    problem = read(tmp_path, [{"group": "a", "points": 30}, {"group": "a"}], [group("a")], SCORING)
    assert graded(problem, printing({1: "quitp 20", 2: "quitp 12"}), sandbox).score == 12
    assert "scores as its worst test does" in problem.notices[0]


def test_a_percentage_caps_its_complete_group_and_those_that_depend_on_it(tmp_path, sandbox):
    tests = [
        {"group": name, "points": points}
        for name, points in zip("aabccdd", (10, 0, 10, 5, 5, 5, 5), strict=True)
    ]
    groups = [group("a"), group("b", needs=["a"]), group("c", "each-test", ["b"]), group("d", "each-test")]
    problem = read(tmp_path, tests, groups, SCORING, judging=PERCENT)
    report = graded(problem, printing({2: "quitp 50", 4: "quitp 80", 5: "quitp 20", 6: "quitp 40"}), sandbox)
    scores = {each.name: each.score for each in report.groups}
    assert [scores[f"secret/{name}"] for name in "abcd"] == [5, 5, Fraction(7, 2), 7]
    assert graded(problem, printing({2: "quitp 100"}), sandbox).verdict is Verdict.AC
    assert not problem.notices


def test_quitp_without_any_points_is_nobodys_zero(tmp_path, sandbox):
    problem = read(tmp_path, files=SCORING)
    assert "no test has any" in problem.notices[0]
    assert graded(problem, printing({1: "quitp 7"}), sandbox).verdict is Verdict.JE


def test_pc_is_nobodys_zero(tmp_path, sandbox):
    checker = "import sys\nprint('partially correct (1) half', file=sys.stderr)\nsys.exit(1)\n"
    report = graded(read(tmp_path, [{"points": 9}], files={"files/check.py": checker}), DOUBLE, sandbox)
    assert report.verdict is Verdict.JE
    assert "_pc" in report.cases[0].message


def test_file_io(tmp_path):
    both = read(tmp_path / "a", judging={"input_file": "input.txt", "output_file": "output.txt"})
    assert both.file_io == FileIo(("input.txt",), "output.txt")
    assert read(tmp_path / "b", judging={"input_file": "stdin", "output_file": ""}).file_io is None


def test_the_checker_judges_what_the_interactor_wrote(tmp_path, sandbox):
    problem = read(
        tmp_path, files={"files/talk.py": INTERACTOR}, assets=program("interactor", "files/talk.py")
    )
    assert graded(problem, DOUBLE, sandbox).verdict is Verdict.AC
    assert graded(problem, "print(input())\n", sandbox).verdict is Verdict.WA


@pytest.mark.parametrize(
    ("runs", "ends_alone"), [("", True), ("<runs><run>1</run><run>2</run></runs>", False)]
)
def test_a_second_run_gets_what_the_interactor_wrote(tmp_path, sandbox, runs, ends_alone):
    files, assets = (
        {"files/talk.py": INTERACTOR, "tests/01.a": "4\n"},
        program("interactor", "files/talk.py", runs),
    )
    problem = read(tmp_path, files=files, assets=assets, judging={"run_count": 2})
    assert problem.task.ends_alone is ends_alone
    assert graded(problem, DOUBLE, sandbox).verdict is Verdict.AC
    assert graded(problem, printing({2: 0}), sandbox).verdict is Verdict.WA


def test_a_grader_is_linked_with_submissions_in_its_language(tmp_path, sandbox):
    require("g++")
    files = {
        "files/grader.cpp": '#include <cstdio>\n#include "f.h"\n'
        'int main() { int n; scanf("%d", &n); printf("%d", f(n)); }',
        "files/f.h": "int f(int);\n",
        "files/grader.java": "class grader {}\n",
        "files/table.txt": "2\n",
        "files/testlib.h": TESTLIB_H,
        "files/check.cpp": '#include "testlib.h"\nint main(int c, char** v) { registerTestlibCmd(c, v);'
        ' quitf(ouf.readInt() == ans.readInt() ? _ok : _wa, ""); }',
    }
    resources = [resource(f"files/{name}", "solution", for_types="cpp.*") for name in ("grader.cpp", "f.h")]
    resources += [resource("files/grader.java", "solution", for_types="java*")]
    resources += [resource("files/table.txt", "solution", "run", for_types="*")]
    problem = read(tmp_path, files=files, checker="files/check.cpp", resources="".join(resources))
    assert graded(problem, '#include "f.h"\nint f(int n) { return 2 * n; }', sandbox, "a.cpp").score == 100
    assert graded(problem, "print(int(input()) * int(open('table.txt').read()))", sandbox).score == 100
    assert "java" not in problem.languages
    assert "graders in java" in problem.notices[0]


def test_a_python_grader_imports_the_submission(tmp_path, sandbox):
    files = {"files/main.py": "from solution import f\nprint(f(int(input())))\n", "files/grader.cpp": ""}
    resources = resource("files/main.py", "solution", for_types="python.*")
    resources += resource("files/grader.cpp", "solution", for_types="cpp.*")
    resources += tag("file", path="files/solution.py")
    problem = read(tmp_path, files=files | {"files/solution.py": "f = abs\n"}, resources=resources)
    assert graded(problem, "def f(n):\n    return 2 * n\n", sandbox, "mine.py").score == 100
    assert [grader_file(problem, get_language(each)) for each in ("cpp20", "pypy3")] == [
        "main.cpp",
        "main.py",
    ]
    assert not problem.notices


def test_graders_and_solutions_bring_the_resources_that_they_include(tmp_path):
    files = dict.fromkeys(("files/lib.h", "files/lib.cpp", "files/f.h", "files/testlib.h", "s/near.h"), "")
    files["files/grader.cpp"] = '#include "lib.h"\n'
    files["s/a.cpp"] = '#include "testlib.h"\n#include "f.h"\n#include "near.h"\n'
    resources = [resource(f"files/{name}", "solution", for_types="cpp.*") for name in ("grader.cpp", "f.h")]
    resources += [tag("file", path=f"files/{name}") for name in ("lib.h", "testlib.h")]
    assets = tag("solutions", program("solution", "s/a.cpp", tag="main"))
    problem = read(tmp_path, files=files, resources="".join(resources), assets=assets)
    assert problem.included["cpp20"].keys() == {"grader.cpp", "lib.h", "f.h"}
    assert problem.materials.examples[0].program.files.keys() == {"a.cpp", "testlib.h"}


def test_a_judgebox_yaml_goes_before_problem_xml(tmp_path):
    problem = read(tmp_path, files={"judgebox.yaml": "version: 1\nlimits: {cpu_seconds: 7}\n"})
    assert (problem.format, problem.limits.cpu_seconds) == ("plain", 7)
    assert "problem.xml is Polygon's configuration, and is not read" in problem.notices[0]


def test_the_checkers_copy_serves_where_its_source_is_gone(tmp_path):
    files = {"files/check.py": None, "check.py": SCORING_CHECKER}
    problem = read(tmp_path, files=files, checker_tests=tag("copy", path="check.py"))
    assert problem.cases[0].checker.program.files == {"check.py": SCORING_CHECKER.encode()}


def test_the_tests_of_a_refused_package_can_be_judged_alone(tmp_path):
    with pytest.raises(PackageError, match="<scorer> in assets; name its folder tests/"):
        read(tmp_path, assets="<scorer/>")
    assert names(read_problem(tmp_path / "tests")) == ["01"]


def test_a_contest_names_its_problems(tmp_path):
    polygon(tmp_path / "problems/a")
    (tmp_path / "contest.xml").write_text("<contest/>")
    with pytest.raises(PackageError, match=r"a Polygon contest; .* problems/a$"):
        read_problem(tmp_path)


@pytest.mark.parametrize(
    ("source_type", "language"),
    [
        ("cpp.g++17", "cpp"),
        ("cpp.ms2017", "cpp"),
        ("cpp.msys2-mingw64-9-g++17", "cpp"),
        ("cpp.gcc14-64-msys2-g++23", "cpp23"),
        ("cpp.gcc13-64-winlibs-g++20", "cpp20"),
        ("cpp.g++14", "cpp14"),
        ("kotlin1.9", "kotlin"),
        ("c.gcc", "c"),
        ("csharp.mono", "csharp"),
        ("python.3", "python3"),
        ("python.pypy3-64", "pypy3"),
        ("python.pypy2", "python2"),
        ("java21", "java"),
        ("pas.fpc", "pascal"),
        ("rust", "rust"),
    ],
)
def test_source_types(source_type, language):
    assert language_of(source_type) == language


def test_other_testsets_and_properties_are_named(tmp_path):
    properties = tag("properties", tag("property", name="novel", value="1"))
    problem = read(tmp_path, testsets=set_of([{}, {}], name="pretests"), problem=properties)
    assert names(problem) == ["secret/01"]
    assert problem.notices == (
        "problem.xml: the property novel is not used",
        "the testset pretests is not used: only tests is judged",
    )


@pytest.mark.parametrize("missing", ["tests/01", "tests/01.a"])
def test_a_package_without_its_tests_says_how_to_import_it(tmp_path, missing):
    with pytest.raises(
        PackageError, match=r"1 test must be generated first; run `testgen import '.*/a b' --out"
    ):
        read(tmp_path / "a b", [{"method": "generated", "cmd": "gen"}], files={missing: None})


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("<problem>", '<!DOCTYPE problem [<!ENTITY a "b">]><problem>', "DOCTYPE is not allowed"),
        ("</problem>", "", "not valid XML"),
        ("</problem>", "<a>" * 20 + "</a>" * 20 + "</problem>", "nested more than 16"),
        pytest.param("</problem>", "<a/>" * 50_000 + "</problem>", "more than 50000 elements", id="many"),
        pytest.param("</problem>", " " * (4 << 20) + "</problem>", "larger than the limit", id="large"),
        (">tests/%02d<", ">../%02d<", "leads outside the package"),
        (">tests/%02d<", ">tests/%s<", "not a pattern"),
        (">tests/%02d<", ">tests/%03d<", "tests/001: no such file"),
        ("%02d.a<", "%02d<", "are the same files"),
        ("files/check.py", "../check.py", "leads outside the package"),
        ("python.3", "haskell.ghc", "written in haskell.ghc"),
        ("<test-count>5", "<test-count>6", "lists 5"),
        ("2500", "2.5", "time-limit: `2.5` is not a whole number"),
        ('"12.5"', '"-1"', r"test\[4\]: points"),
        ('"12.5"', '"1e999999"', r"test\[4\]: points"),
        ('sample="true"', 'sample="yes"', "not one of true, false"),
        ('sample="true"', 'weight="2"', "does not support the attribute weight"),
        ("each-test", "best-test", "not one of each-test"),
        (
            'points-policy="complete-group" points="50.0"',
            'points-policy="complete-group" points="40"',
            "its tests 50",
        ),
        ('<dependency group="0"', '<dependency group="big"', "run in a circle"),
        ('<dependency group="0"', '<dependency group="9"', "which is no group"),
        ('<group name="small"', '<group name="0"', "listed twice"),
        ("<judging", '<judging run-count="3"', "does not support a run-count of 3"),
        ("<judging", '<judging run-count="2"', "does not support a run-count of 2 without an interactor"),
        ("<judging", '<judging input-file="../x"', "not a plain file name"),
        ("<assets>", "<assets><scorer/>", "does not support <scorer>"),
        ("</judging>", set_of([{}]) + "</judging>", "several testsets"),
    ],
)
def test_refusals(tmp_path, old, new, cause):
    path = polygon(tmp_path / "p", *SUBTASKS) / "problem.xml"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(PackageError, match=cause):
        read_problem(path.parent)


def test_tags_become_expectations(tmp_path):
    extra = tag("extra-tags", tag("extra-tag", group="small", tag="accepted"))
    solutions = [
        program("solution", "s/slow.py", extra, tag="time-limit-exceeded"),
        program("solution", "s/main.py", tag="main"),
        program("solution", "s/a.hs", tag="accepted"),
        program("solution", "s/idle.py", tag="do-not-run"),
    ]
    files = dict.fromkeys(("s/slow.py", "s/main.py", "s/a.hs", "s/idle.py"), DOUBLE)
    materials = read(tmp_path, *SUBTASKS, files, assets=tag("solutions", *solutions)).materials
    main, slow = materials.examples
    assert (main.name, main.model_solution, slow.name) == (
        "accepted/main.py",
        True,
        "time_limit_exceeded/slow.py",
    )
    assert [(each.cases, each.permitted) for each in slow.expectations] == [
        (None, {"AC", "TLE"}),
        ("secret/small", {"AC"}),
    ]
    assert ["haskell.ghc" in materials.left_out[0], "do-not-run" in materials.left_out[1]] == [True, True]


def test_a_statement_is_put_together_from_its_sections(tmp_path):
    sections = {"legend": "Print \\t{2n}.\r\n", "input": "A number.", "tutorial": "Add it to itself."}
    files = {f"statement-sections/english/{name}.tex": text for name, text in sections.items()}
    files |= {"st/english/problem.tex": "", "st/english/example.01": "1\n", "st/english/example.01.a": "+2\n"}
    listed = tag("statements", tag("statement", language="english", path="st/english/problem.tex"))
    problem = read(tmp_path, *SUBTASKS, files, problem=listed)
    assert problem.materials.statement(problem.statements["en"]).read() == (
        b"\\problemname{Twice \\& more}\n\nPrint \\texttt{2n}.\n\n\\section*{Input}\nA number.\n"
    )
    assert problem.materials.public_sample(problem.samples[0]).answer.read() == b"+2\n"


def test_a_remark_before_pc_does_not_make_it_an_acceptance():
    ending = Ending(0, "", "debug\npartially correct (0) none", {}, Fraction(10))
    assert CONVENTIONS["testlib"].rule(ending) == Judgement(Verdict.WA, share=Fraction(0))


def test_an_emptied_problem_xml_does_not_leave_a_plain_folder(tmp_path):
    with pytest.raises(PackageError, match="not valid XML"):
        read(tmp_path, files={"problem.xml": "", "files/olymp.sty": ""})


@pytest.mark.parametrize(("reply", "dialogue"), [("\r\n2\r\n", b"<1\n>2\n<ok\n"), ("2\n", None)])
def test_an_example_whose_sides_take_turns_is_a_dialogue(tmp_path, reply, dialogue):
    files = {
        "st/problem.tex": "",
        "st/example.01": "1\n\nok\n",
        "st/example.01.a": reply,
        "talk.py": INTERACTOR,
    }
    listed = tag("statements", tag("statement", language="english", path="st/problem.tex"))
    problem = read(tmp_path, *SUBTASKS, files, problem=listed, assets=program("interactor", "talk.py"))
    shown = problem.materials.shown_dialogue(problem.samples[0])
    assert (shown and shown.read()) == dialogue
