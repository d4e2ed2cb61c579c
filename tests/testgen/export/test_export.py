import zipfile

import pytest
import yaml

from judge.base.errors import InputError
from judge.formats.catalog import bundled_ids, load_problem
from judge.formats.dmoj.writer import with_dmoj_math
from judge.formats.icpc import read_examples
from judge.formats.writing.latex import as_latex
from judge.grading import grade
from judge.languages import make_program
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
    assert [notice.split()[0] for notice in notices] == ["submissions/wrong_answer/not_sample.py"]


def test_markdown_becomes_latex():
    markdown = "## In_put\n\n$a_1 < 5$ is 5% of `</w>`[^1].\n\n- [x]\n\n"
    markdown += "|a|b|\n|-|-:|\n|1|2|\n\n{{nextsample}}\n\n[^1]: Or *so*."
    assert as_latex(markdown, "A & B").split("\n\n") == [
        "\\problemname{A \\& B}\n%% plainproblemname: A & B",
        r"\section*{In\_put}",
        r"$a_1 < 5$ is 5\% of \texttt{\textless{}/w\textgreater{}}\footnote{Or \emph{so}.}.",
        "\\begin{itemize}\n\\item {[}x{]}",
        r"\end{itemize}",
        "\\begin{center}\n\\begin{tabular}{lr}\n"
        "a & b \\\\\n\\hline\n1 & 2 \\\\\n\\end{tabular}\n\\end{center}",
        "\\nextsample\n",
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
