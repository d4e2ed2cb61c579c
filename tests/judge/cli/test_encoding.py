"""A guess is announced wherever results go, and `--encoding` takes its place."""

import json
import zipfile

import pytest

from tests.judge.contest.contests import Contest
from tests.support import judge, testgen, write_tree
from tests.testgen.sum_package import FILES, write_package

GREETING = {"1.in": "1\n", "1.ans": "你好世界\n"}
SOURCE = 'print("你好世界")\n'


def test_run(tmp_path):
    write_tree(
        tmp_path, {"a.py": SOURCE.encode("gbk"), **{f"t/{name}": text for name, text in GREETING.items()}}
    )
    guessed, named = (
        judge("run", "t", "a.py", "--json", *more, cwd=tmp_path) for more in ([], ["--encoding=gbk"])
    )
    (notice,) = json.loads(guessed.stdout)["notices"]
    assert notice.startswith("a.py is not UTF-8") and f"note: {notice}" in guessed.stderr
    assert (guessed.returncode, named.returncode, json.loads(named.stdout)["notices"]) == (0, 0, [])


def test_grade_with_a_class_that_mixes_a_code_page_and_unicode(tmp_path):
    contest = Contest(tmp_path, {}, {"hello": GREETING})
    contest.submissions = tmp_path / "class.zip"
    name = "张三丰.py".encode("gbk")
    with zipfile.ZipFile(contest.submissions, "w") as archive:
        archive.writestr("Q" * len(name), SOURCE.encode("gbk"))
        archive.writestr("bob.py", SOURCE)
    contest.submissions.write_bytes(contest.submissions.read_bytes().replace(b"Q" * len(name), name))
    said = contest.grade().stderr
    page = (contest.out / "index.html").read_text()
    for notice in ("class.zip is not UTF-8", ".py is not UTF-8"):
        assert notice in said and notice in page
    assert "not UTF-8" not in contest.grade("--encoding", "gbk").stderr
    assert contest.totals() == {"bob": "100", "张三丰": "100"}


def test_build_and_verify(tmp_path):
    names = ("problem.yaml", "generators/plan.yaml", "generators/gen.py")
    package = write_package(
        tmp_path / "sum", {name: f"# 两个数的和\n{FILES[name]}".encode("gbk") for name in names}
    )
    said = testgen("build", package).stderr
    assert all(f"note: {package / name} is not UTF-8" in said for name in names)
    for command in ("build", "verify"):
        done = testgen(command, package, "--encoding", "gbk")
        assert (done.returncode, "UTF-8" in done.stdout + done.stderr) == (0, False)


@pytest.mark.parametrize("name", ["klingon", "base64", ""])
def test_a_name_that_is_no_encoding_is_refused(name):
    done = judge("show", "bytebpe", "--encoding", name)
    assert (done.returncode, "is no encoding" in done.stderr) == (2, True)
