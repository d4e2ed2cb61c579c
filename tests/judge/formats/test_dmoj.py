import re
import shutil
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.base.blob import Blob
from judge.base.errors import PackageError
from judge.checkers import compare
from judge.formats.dmoj import matching
from judge.grading.overrides import Overrides, apply_overrides
from judge.model import Checker, FileIo, Verdict
from tests.judge.formats.packages import ECHO, graded, pairs, read, score, skipped, write
from tests.support import require

DATA = pairs(*"12345", answer="out")
TEXTS = st.text("ab \t\r\n", max_size=7).map(str.encode)


def entry(number, **keys):
    return {"in": f"{number}.in", "out": f"{number}.out", **keys}


def dmoj(root, files=None, **config):
    return read(root, {**DATA, "init.yml": {"test_cases": [entry(1, points=10)], **config}, **(files or {})})


def test_a_batch_stops_at_a_failure_and_others_may_depend_on_it(tmp_path):
    cases = [
        {"batched": [entry(1), entry(2)], "points": 30},
        {"batched": [entry(3)], "points": 20, "dependencies": [1]},
        entry(4),
    ]
    problem = dmoj(tmp_path, test_cases=cases, points=5)
    assert score(problem) == problem.secret.max_score == 55
    assert (score(problem, "batch1/1"), skipped(problem, "batch1/1")) == (5, ["batch1/2", "batch2/3"])
    assert score(problem, "batch2/3") == 35


def test_a_failed_case_of_no_points_stops_everything(tmp_path):
    problem = dmoj(
        tmp_path, pretest_test_cases=[entry(5)], test_cases=[entry(1), entry(2, points=0), entry(3)]
    )
    assert skipped(problem, "5") == ["1", "2", "3"]
    assert (skipped(problem, "2"), score(problem, "2")) == (["3"], 1)
    assert skipped(problem, "1") == []


def test_a_batch_of_pretests_keeps_its_points_and_stops_nothing_else(tmp_path):
    pretests = [{"batched": [entry(1), entry(2)], "points": 30, "dependencies": []}]
    problem = dmoj(tmp_path, pretest_test_cases=pretests, test_cases=[{"batched": [entry(3)], "points": 70}])
    assert (score(problem), score(problem, "batch1/1")) == (100, 70)
    assert skipped(problem, "batch1/1") == ["batch1/2"]


LIMITS = {"time_limit": 20, "memory_limit": 1 << 18}


@pytest.mark.parametrize(
    ("config", "notice"),
    [
        ({**LIMITS, "validator": {"source": "v.cpp"}, "test_size_limit": 9}, None),
        ({}, "holds no limits"),
        ({**LIMITS, "test_cases": [{"in": "1.in", "points": 1}]}, "the test 1 has no answer file"),
        ({"time_limit": 1}, "pass --memory-limit unless"),
        ({**LIMITS, "signature_grader": {"entry": "1.in", "header": "2.in", "java": {"entry": "H"}}}, "Java"),
    ],
)
def test_only_what_could_change_a_score_gets_a_notice(tmp_path, config, notice):
    assert [notice in each for each in dmoj(tmp_path, **config).notices] == ([True] if notice else [])


def test_giving_the_missing_limits_ends_the_notice_about_them(tmp_path):
    for config, overrides, notices in (
        ({}, Overrides(time_limit=2, memory_limit=64), 0),
        ({}, Overrides(time_limit=2), 1),
        ({"time_limit": 1}, Overrides(memory_limit=64), 0),
    ):
        assert len(apply_overrides(dmoj(tmp_path, **config), overrides).notices) == notices


@pytest.mark.parametrize(
    ("files", "notice"),
    [
        ({"a/2.in": "", "a/2.out": "", "b/2.in": "", "b/2.out": ""}, "not used: a/2.in and 1 other"),
        ({"big.in": ""}, "not used: big.in"),
        ({"2.in": ""}, "the test 2 has no answer file"),
        ({"2.out": ""}, "paired with an empty file: 2.out"),
    ],
)
def test_files_of_an_archive_that_do_not_pair_get_a_notice(tmp_path, files, notice):
    shutil.make_archive(
        str(tmp_path / "data"), "zip", write(tmp_path / "d", pairs("1", answer="out") | files)
    )
    problem = read(tmp_path, {"init.yml": {"archive": "data.zip", **LIMITS}})
    assert [notice in each for each in problem.notices] == [True]


@pytest.mark.parametrize(
    ("name", "output", "verdict", "disagree"),
    [
        ("standard", "1  2\n3", Verdict.AC, False),
        ("standard", "1 2\n4\n", Verdict.WA, False),
        ("standard", "1 2 3\n", Verdict.WA, True),
        ("linecount", "1 2 \n3", Verdict.AC, False),
        ("linecount", "0\n0\n", Verdict.WA, False),
        ("linecount", "1 2\n4\n", Verdict.WA, True),
        ("linecount", "1  2\n3\n", Verdict.WA, True),
    ],
)
def test_a_notice_tells_where_vnoj_would_judge_otherwise(tmp_path, name, output, verdict, disagree):
    (case,) = dmoj(tmp_path, {"1.out": "1 2\n3\n"}, checker=name).cases
    judgement = compare(case.checker, case.answer, Blob(output.encode()))
    assert (judgement.verdict, bool(judgement.notices)) == (verdict, disagree)
    assert compare(Checker(f"dmoj:{name}"), case.answer, Blob(output.encode())).notices == ()


def test_a_checker_that_is_not_named_gets_a_notice(tmp_path):
    assert "checker.c looks like a checker" in dmoj(tmp_path, {"checker.c": ""}, **LIMITS).notices[0]
    assert dmoj(tmp_path, **LIMITS, **bridged(files="checker.c")).notices == ()


def test_the_notice_of_vnoj_reaches_the_report(tmp_path, sandbox):
    report = graded(dmoj(tmp_path, {"1.out": "1 2\n"}, **LIMITS), "print(1); print(2)", sandbox)
    assert (report.score, ["tokens case_sensitive" in each for each in report.notices]) == (0, [True])


def test_cases_are_found_in_an_archive_by_their_names(tmp_path):
    write(tmp_path / "d", pairs("p.1.1", "p.1.2", "p.2", "p.10", answer="out"))
    shutil.make_archive(str(tmp_path / "data"), "zip", tmp_path / "d")
    problem = dmoj(tmp_path, archive="data.zip", test_cases={"case_points": [50, 30, 20]})
    assert [case.name for case in problem.cases] == ["batch1/p.1.1", "batch1/p.1.2", "p.2", "p.10"]
    assert score(problem, "p.10") == 80
    assert problem.cases[3].answer.read() == b"p.10\n"


def test_an_endless_pattern_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(matching, "MATCH_SECONDS", 0.5)
    shutil.make_archive(str(tmp_path / "data"), "zip", write(tmp_path / "d", {"a" * 60: ""}))
    with pytest.raises(PackageError, match="takes over"):
        dmoj(tmp_path, archive="data.zip", test_cases={"input_format": "(a+)+b"})


def test_only_text_is_normalised(tmp_path):
    problem = dmoj(tmp_path, {"1.in": b"a\r\nb"}, test_cases=[entry(1), entry(1, binary_data=True)])
    assert [case.input.read() for case in problem.cases] == [b"a\nb\n", b"a\r\nb"]
    assert len({case.name for case in problem.cases}) == 2


@pytest.mark.parametrize(
    ("name", "args", "answer", "output", "share"),
    [
        ("standard", {}, "a b\nc", " a \t b\r\n\r\nc ", 1),
        ("standard", {}, "a b\nc", "a b c", 0),
        ("identical", {}, "a", "a", 0),
        ("easy", {}, "ab c", "C\nba", 1),
        ("easy", {}, "ab c", "abcc", 0),
        ("floats", {"precision": 2}, "x 1000", "x 1009", 1),
        ("floats", {}, "1", "nan", 0),
        ("floats", {}, "1 2", "1\n2", 0),
        ("floatsabs", {"precision": 2}, "1000", "1009", 0),
        ("floatsrel", {"precision": 2}, "-0.001", "-0.002", 0),
        ("floatsrel", {"precision": 2}, "-1000", "-1009", 1),
        ("rstripped", {}, "a\nb", "a \nb\t\n", 1),
        ("rstripped", {}, "a\nb", "a\n\nb\n", 0),
        ("rstripped", {"filter_new_line": True}, "a\nb", "a\n\nb", 1),
        ("sorted", {}, "a b\nc", "c\na  b", 1),
        ("sorted", {}, "a b\nc", "c\nb a", 0),
        ("unordered", {}, "a b\nc", "c b a", 1),
        ("linecount", {}, "a\nb\nc\nd", "a\nx\nc", Fraction(1, 2)),
        ("linecount", {}, "a", "a\nb", 0),
        ("linematches", {"point_distribution": [1, 3]}, "a\nb", "x\nb", Fraction(3, 4)),
        ("linematches", {"point_distribution": [1, 3]}, "a\nb", "a", 0),
    ],
)
def test_built_in_checkers(tmp_path, name, args, answer, output, share):
    (case,) = dmoj(tmp_path, {"1.out": answer}, checker={"name": name, "args": args}).cases
    judgement = compare(case.checker, case.answer, Blob(output.encode()))
    assert (judgement.share or judgement.verdict is Verdict.AC) == share


def _tokens_by_line(text):
    return [line.split() for line in re.split(rb"[\r\n]", text) if line.split()]


def _stripped_lines(text, keep_empty):
    return [line.rstrip() for line in re.split(rb"[\r\n]", text) if line or keep_empty]


@given(
    TEXTS, st.lists(st.tuples(st.integers(0, 7), st.sampled_from([b" ", b"\n", b"\r", b"\t"])), max_size=3)
)
def test_the_quick_comparisons_agree_with_plain_ones(answer, insertions):
    output = answer
    for place, blank in insertions:
        output = output[:place] + blank + output[place:]
    for checker, form in (
        (Checker("dmoj:standard"), _tokens_by_line),
        (Checker("dmoj:rstripped"), lambda text: _stripped_lines(text, True)),
        (Checker("dmoj:rstripped", ("filter_new_line",)), lambda text: _stripped_lines(text, False)),
    ):
        accepted = compare(checker, Blob(answer), Blob(output)).verdict is Verdict.AC
        assert accepted == (form(answer) == form(output))


def test_vnoj_has_file_io_and_a_standard_checker_that_ignores_lines(tmp_path, sandbox):
    problem = dmoj(tmp_path, {"1.out": "1 2\n"}, file_io={"input": "a.inp", "output": "a.out"})
    assert (problem.format, problem.file_io) == ("vnoj", FileIo(("a.inp",), "a.out"))
    assert graded(problem, "print(open('a.inp').read(), 2, file=open('a.out', 'w'))", sandbox).score == 10


def test_symlinks_are_other_names_for_the_streams(tmp_path, sandbox):
    problem = dmoj(tmp_path, symlinks={"a.in": "/dev/stdin", "a.out": "/dev/stdout"})
    assert graded(problem, "open('a.out', 'w').write(open('a.in').read())", sandbox).score == 10
    assert graded(problem, ECHO, sandbox).score == 10


def test_a_signature_grader_calls_the_submission(tmp_path, sandbox):
    require("g++")
    files = {
        "f.h": "int f(int);",
        "g.cpp": '#include <cstdio>\n#include "f.h"\nint main() { printf("%d", f(0)); }',
    }
    problem = dmoj(tmp_path, files, signature_grader={"entry": "g.cpp", "header": "f.h"})
    source = "int f(int n) { return n + 1; }\nint main() { return 9; }"
    assert graded(problem, source, sandbox, "a.cpp").score == 10
    assert graded(problem, ECHO, sandbox).verdict is Verdict.CE


def test_java_that_may_use_forbidden_big_numbers_gets_no_verdict(tmp_path, sandbox):
    require("javac")
    report = graded(dmoj(tmp_path, hints=["nobigmath"]), "class Main { BigInteger n; }", sandbox, "Main.java")
    assert (report.verdict, "nobigmath" in report.message) == (Verdict.JE, True)


def bridged(**args):
    return {"checker": {"name": "bridged", "args": {"files": "c.c", **args}}}


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"generator": "g.cpp"}, "does not support test generators"),
        ({"test_cases": [{"generator_args": [1]}]}, "does not support test generators"),
        ({"custom_judge": "g.py"}, "custom_judge"),
        ({"checker": {"name": "check.py", "args": {"own": 1}}}, "Python modules .checker: check.py"),
        ({"checker": "fuzzy"}, "unknown checker `fuzzy`"),
        ({"points+": "1 + 1"}, r"unknown key `points\+`"),
        (bridged(type="themis"), "type `themis`"),
        (bridged(lang="HASK"), "the language HASK"),
        (bridged(flags=["-fopenmp"]), "flag -fopenmp"),
        (bridged(files="../c.c"), "leads outside"),
        ({"symlinks": {"a": "/etc/passwd"}}, "the symlink a"),
        ({"file_io": {"input": "../a"}}, "not a plain file name"),
        ({"test_cases": [{"in": "/etc/passwd"}]}, "leads outside"),
        ({"test_cases": [entry(9)]}, "9.in: no such file"),
        ({"test_cases": [{"batched": [entry(1)], "dependencies": [1]}]}, "earlier batches"),
        ({"test_cases": []}, "no test cases"),
    ],
)
def test_what_is_broken_or_unsupported_is_named(tmp_path, config, cause):
    with pytest.raises(PackageError, match=cause):
        dmoj(tmp_path, {"c.c": ""}, **config)
