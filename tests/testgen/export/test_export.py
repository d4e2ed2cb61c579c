import zipfile
from fractions import Fraction

import pytest
import yaml

from judge.base.blob import Blob
from judge.base.errors import InputError
from judge.formats.catalog import bundled_ids, load_problem
from judge.formats.dmoj.writer import with_dmoj_math
from judge.formats.icpc import read_examples
from judge.formats.writing.latex import as_latex
from judge.grading import grade
from judge.grading.overrides import Overrides, apply_overrides
from judge.languages import make_program
from judge.model import Case, Group, Limits, Problem
from testgen.export import FORMATS, export_problem
from tests.support import testgen, write_tree

SCORES = {
    "echo.py": 100,
    "blanks.py": 100,
    "not_a.py": 90,
    "not_f.py": 40,
    "not_sample.py": 100,
    "indented.py": 0,
}


def files_in(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.slow
@pytest.mark.parametrize("format_name", FORMATS)
def test_read_back_every_example_has_the_same_score(echo, tmp_path, sandbox, format_name):
    problem = load_problem(echo())
    export_problem(problem, format_name, tmp_path / "out.zip")
    back = load_problem(tmp_path / "out.zip")
    assert {(case.limits.cpu_seconds, case.limits.memory_mib) for case in back.cases} == {(2.5, 1024)}
    assert set(back.statements) == {"en", "vi"}
    reports = {
        each.program.name: grade(back, each.program, sandbox, jobs=2) for each in read_examples(problem)
    }
    assert {name: report.score for name, report in reports.items()} == SCORES


@pytest.mark.slow
@pytest.mark.parametrize("format_name", FORMATS)
@pytest.mark.parametrize("problem_id", bundled_ids())
def test_bundled_problem_keeps_its_data_points_and_checker(tmp_path, sandbox, problem_id, format_name):
    problem = load_problem(problem_id)
    export_problem(problem, format_name, tmp_path / "out")
    back = load_problem(tmp_path / "out")

    def essence(cases):
        return [(c.input.digest(), c.answer.digest(), c.max_score, c.limits.cpu_seconds) for c in cases]

    assert essence(back.secret.cases()) == essence(problem.secret.cases())
    first = next(back.secret.cases())
    for ending, score in ((" \r\n", 5), ("x", 0)):
        source = f"import sys; sys.stdout.buffer.write({first.answer.read() + ending.encode()!r})"
        assert grade(back, make_program("a.py", source.encode()), sandbox, only=[first.name]).score == score


@pytest.mark.parametrize("format_name", FORMATS)
def test_export_needs_nothing_of_judgebox_and_is_reproducible(echo, tmp_path, format_name):
    problem = load_problem(echo())
    for name in ("out", "a.zip", "b.zip"):
        export_problem(problem, format_name, tmp_path / name)
    assert (tmp_path / "a.zip").read_bytes() == (tmp_path / "b.zip").read_bytes()
    for name, content in files_in(tmp_path / "out").items():
        assert b"testgen" not in content and b"import judge" not in content
        assert b"lines" not in content or not name.endswith("yaml") or format_name == "plain"
        assert b"{{" not in content or format_name == "icpc"


def test_hydro_layout(echo, tmp_path):
    export_problem(load_problem(echo()), "hydro", tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert yaml.safe_load(archive.read("echo/problem.yaml")) == {"title": "Echo", "pid": "echo"}
        statement = archive.read("echo/problem_en.md").decode()
        assert "echo/additional_file/words.png" in archive.namelist()
    assert (
        "![](file://words.png)\n\n```input1\none two\n```\n\n```output1\none\ntwo\n```\n\n| tests"
        in statement
    )


def test_legacy_flattens_attachments_and_files_submissions_by_score(echo, tmp_path):
    package = echo({"attachments/templates/python3/starter.py": ""})
    notices = export_problem(load_problem(package), "icpc-legacy", tmp_path / "out")
    assert list(files_in(tmp_path / "out/attachments")) == ["starter.py"]
    assert sorted(files_in(tmp_path / "out/submissions")) == [
        "accepted/blanks.py",
        "accepted/echo.py",
        "partially_accepted/not_a.py",
        "partially_accepted/not_f.py",
        "wrong_answer/indented.py",
    ]
    assert [notice.split()[0] for notice in notices] == ["submissions/wrong_answer/not_sample.py", "DOMjudge"]
    assert "no groups or points" in notices[1]


def test_legacy_keeps_a_failing_submission_whose_score_is_not_stated(echo, tmp_path):
    notices = export_problem(
        load_problem(echo({"submissions/submissions.yaml": None})), "icpc-legacy", tmp_path / "out"
    )
    assert len(files_in(tmp_path / "out/submissions/wrong_answer")) == 4
    assert "no score is stated for wrong_answer/indented.py" in notices[0]


SMALL = {"problem.yaml": "limits: {memory: 256}"}


def pass_fail(root, changes=()):
    files = {"problem.yaml": "validator_flags: float_tolerance 1e-4", ".timelimit": "1"}
    files |= {f"data/{name}.{end}": "1\n" for name in ("sample/1", "secret/2") for end in ("in", "ans")}
    return load_problem(write_tree(root, files | dict(changes)))


def test_legacy_puts_shared_flags_where_domjudge_reads_them(tmp_path):
    notices = export_problem(pass_fail(tmp_path / "p"), "icpc-legacy", tmp_path / "out")
    files = files_in(tmp_path / "out")
    assert yaml.safe_load(files["problem.yaml"])["validator_flags"] == "float_tolerance 1e-4"
    assert not any(name.endswith("testdata.yaml") for name in files)
    assert not any("DOMjudge" in notice for notice in notices)


@pytest.mark.parametrize(
    ("changes", "notice"),
    [
        ({"data/secret/testdata.yaml": "output_validator_flags: case_sensitive"}, "flags differ"),
        (
            {
                "problem.yaml": "validation: custom",
                "output_validators/v/main.py": "import rules",
                "output_validators/v/rules.py": "",
            },
            "needs a `build` script",
        ),
    ],
)
def test_legacy_says_what_domjudge_would_lose(tmp_path, changes, notice):
    problem = pass_fail(tmp_path / "p", changes)
    assert notice in export_problem(problem, "icpc-legacy", tmp_path / "out")[-1]
    back = load_problem(tmp_path / "out")
    assert [case.checker.args for case in back.cases] == [case.checker.args for case in problem.cases]


def test_a_copied_package_has_one_time_limit(echo, tmp_path):
    problem = load_problem(echo({"domjudge-problem.ini": "timelimit = 2.5\ncolor = red\n"}))
    export_problem(apply_overrides(problem, Overrides(time_limit=4)), "icpc", tmp_path / "out")
    assert (tmp_path / "out/domjudge-problem.ini").read_text() == "timelimit =4\ncolor = red\n"


def test_hydro_gets_required_samples_as_a_subtask_that_it_runs(tmp_path):
    assert export_problem(pass_fail(tmp_path / "p", SMALL), "hydro", tmp_path / "out") == ()
    samples, tests = yaml.safe_load((tmp_path / "out/testdata/config.yaml").read_text())["subtasks"]
    assert (samples["score"], samples["type"], tests["if"]) == (0, "sum", [samples["id"]])


@pytest.mark.parametrize(
    ("count", "limits", "settings"),
    [
        (100, Limits(0.6, 512), []),
        (101, Limits(0.1, 256), ["testcases_max"]),
        (21, Limits(3, 513), ["total_time_limit", "memoryMax"]),
    ],
)
def test_hydro_says_which_of_its_caps_to_raise(tmp_path, count, limits, settings):
    cases = tuple(Case(str(number), Blob(b""), Blob(b""), Fraction(1), limits) for number in range(count))
    problem = Problem("p", "P", Group("secret", cases, Fraction(count)))
    assert [notice.split("`")[1] for notice in export_problem(problem, "hydro", tmp_path / "out")] == settings


@pytest.mark.parametrize(
    ("overrides", "notice"),
    [(Overrides(file_io="a"), "only VNOJ reads"), (Overrides(checker="dmoj:standard"), "VNOJ means another")],
)
def test_dmoj_says_where_it_matters_which_judge_gets_the_export(tmp_path, overrides, notice):
    problem = apply_overrides(pass_fail(tmp_path / "p"), overrides)
    assert notice in export_problem(problem, "dmoj", tmp_path / "out")[0]


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("problem.en.md", "a\n\n{{nextsample}}\n\nb {{remainingsamples}}", "\na\n\nb\n"),
        ("problem.de.tex", "a \\nextsample{} b\\remainingsamples % \\nextsample", "a  b % \\nextsample"),
    ],
)
def test_legacy_has_no_marks_for_samples(echo, tmp_path, name, source, expected):
    export_problem(load_problem(echo({f"statement/{name}": source})), "icpc-legacy", tmp_path / "out")
    assert (tmp_path / "out/problem_statement" / name).with_suffix(".tex").read_text().endswith(expected)


def test_markdown_becomes_latex():
    markdown = "## In_put\n\n$a_1 < 5$ is 5% of `</w>`[^1].\n\n- [x]\n\n"
    markdown += "|a|b|\n|-|-:|\n|1|2|\n\n[^1]: Or *so*."
    assert as_latex(markdown, "A & B").split("\n\n") == [
        "\\problemname{A \\& B}\n%% plainproblemname: A & B",
        r"\section*{In\_put}",
        r"$a_1 < 5$ is 5\% of \texttt{\textless{}/w\textgreater{}}\footnote{Or \emph{so}.}.",
        "\\begin{itemize}\n\\item {[}x{]}",
        r"\end{itemize}",
        "\\begin{center}\n\\begin{tabular}{lr}\n"
        "a & b \\\\\n\\hline\n1 & 2 \\\\\n\\end{tabular}\n\\end{center}\n",
    ]


def test_dmoj_math():
    assert with_dmoj_math(r"$n \le 5$, `$a$`, \$1, $$x$$") == r"~n \le 5~, `$a$`, \$1, $$x$$"


@pytest.mark.parametrize(
    ("changes", "format_name", "cause"),
    [
        ({"data/sample/1.yaml": "args: [x]"}, "hydro", "command-line arguments"),
        ({"include/default/a.txt": ""}, "dmoj", "included with every submission"),
        ({"output_validator/check.py": "exit(42)"}, "dmoj", "checker program in the icpc convention"),
        ({"output_validator/check.py": "'score.txt'"}, "icpc-legacy", "gives partial scores"),
        ({"data/sample/1.yaml": "output_validator_args: [json]"}, "icpc", "checkers that differ"),
    ],
)
def test_what_a_format_cannot_hold_is_refused_by_name(echo, tmp_path, changes, format_name, cause):
    with pytest.raises(InputError, match=f"echo: an export as {format_name} cannot hold .*{cause}"):
        export_problem(load_problem(echo(changes)), format_name, tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["echo"]


def test_command_applies_options_and_overwrites_nothing(tmp_path):
    tests = write_tree(tmp_path / "bài 1", {"TEST1/A.INP": "1\r\n", "TEST1/A.OUT": "1"})
    args = ("export", tests, "--format", "icpc", "--out", tmp_path / "out", "--time-limit", "0.25")
    done = testgen(*args, "--checker", "exact")
    assert done.returncode == 0
    assert "asks for input_validators/" in done.stderr
    (case,) = load_problem(tmp_path / "out").cases
    assert (case.input.read(), case.limits.cpu_seconds, case.max_score) == (b"1\n", 0.25, 100)
    assert case.checker.args == ("case_sensitive", "space_change_sensitive")
    before = files_in(tmp_path / "out")
    done = testgen(*args)
    assert (done.returncode, "already exists" in done.stderr) == (2, True)
    assert files_in(tmp_path / "out") == before
