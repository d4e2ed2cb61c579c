"""The pages of a class that `judge grade` really ran, in Chromium."""

import shutil

import pytest

from tests.judge.contest.contests import LONG_HALF, RIGHT, SUM, Contest
from tests.support import write_tree

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=document.title=1>"
ECHO = "import sys\ntext = input()\nprint(text)\nprint(text, file=sys.stderr)\n"
PACKAGE = {
    "problem.yaml": "problem_format_version: 2025-09\nname: Sum\ntype: scoring\nlimits: {time_limit: 5}\n"
    "uuid: 0b1c7a52-3f0e-4a5e-9d57-6c2f1f6f8a10\n",
    "statement/problem.en.md": "Add two numbers.\n",
    "data/sample/1.in": "20 22\n",
    "data/sample/1.ans": "42\n",
    **{f"data/secret/{name}": text for name, text in SUM.items()},
}


@pytest.fixture(scope="module")
def contest(tmp_path_factory):
    submissions = {
        "张三.py": RIGHT,
        "Nguyễn Văn Đức.py": LONG_HALF,
        "copycat.py": LONG_HALF + "# all mine\n",
        f"{MARKUP}.py": f"# </pre></script>{MARKUP}\n{ECHO}",
        "crash #1?.py": "raise ValueError(input())",
    }
    root = tmp_path_factory.mktemp("pages")
    contest = Contest(root, submissions, {"sum": PACKAGE})
    contest.roster = write_tree(root, {"r.csv": "name\n" + "".join(f"zz{n}\n" for n in range(150))}) / "r.csv"
    contest.grade("--roster", contest.roster)
    return contest


@pytest.fixture
def page(visit, contest):
    return visit(contest.out / "index.html")


def column(page, number):
    return page.locator(f"#ranking td:nth-child({number})").all_inner_texts()


def test_the_ranking_sorts_searches_and_turns_pages(page):
    assert column(page, 1)[:5] == ["1", "2", "2", "4", "4"]
    assert column(page, 2)[:4] == ["张三", "copycat", "Nguyễn Văn Đức", MARKUP]
    page.get_by_role("button", name="total").click()
    page.get_by_role("button", name="total").click()
    assert set(column(page, 4)) == {"0"}
    page.get_by_role("button", name="Next").click()
    assert page.inner_text("#position") == "101–155 of 155"
    assert column(page, 4)[-3:] == ["50", "50", "100"]
    page.fill("#search", "van duc")
    assert column(page, 2) == page.locator("#heat tbody th").all_inner_texts() == ["Nguyễn Văn Đức"]


def test_the_overviews(page):
    assert page.locator("#heat tbody tr").nth(1).locator("td").all_inner_texts() == ["A", "A", "W"]
    assert page.locator(".histogram b").all_inner_texts() == ["152", *"000020001"]
    assert page.locator(".rates td:last-child").all_inner_texts() == ["1/5", "3/5", "3/5"]
    assert page.locator(".pairs span:has(bdi)").all_inner_texts() == ["copycat and Nguyễn Văn Đức"]
    assert page.locator("#ranking .similar").count() == 2


@pytest.mark.parametrize("student", ["张三", "Nguyễn Văn Đức", MARKUP, "crash #1?"])
def test_each_link_leads_to_the_students_own_page(page, contest, student):
    page.locator("#ranking").get_by_role("link", name=student).click()
    assert page.inner_text("h1") == page.title() == student
    assert page.inner_text(".source").strip() == (contest.submissions / f"{student}.py").read_text().strip()
    assert page.locator("a, script").count() == 0
    others = {path.stem for path in contest.submissions.iterdir()} - {student}
    assert not any(other in page.content() for other in others)


def test_a_failed_sample_shows_its_input(visit, contest):
    page = visit(next(contest.out.glob("students/crash*")))
    assert page.locator(".input").all_inner_texts() == ["20 22"]


def test_secret_data_stays_off_students_pages_unless_the_grader_asks(contest, tmp_path):
    def pages(folder):
        return "".join(path.read_text("utf-8") for path in folder.glob("students/*.html"))

    assert "20 22" in pages(contest.out)
    assert "31337000" not in pages(contest.out)
    assert "31341242" not in pages(contest.out)
    contest.grade("--show-secret", "--out", shutil.copytree(contest.out, tmp_path / "open"))
    assert "31337000" in pages(tmp_path / "open")
    assert "31341242" in pages(tmp_path / "open")
