"""The HTML file, in a real browser."""

import pytest
import typst

from judge.statement.booklet import PageStyle
from judge.statement.web_page import as_web_page
from tests.judge.report.conftest import tab  # noqa: F401
from tests.judge.statement.booklets import HEAD, booklet_of, package, sample
from tests.support import write_tree
from tests.testgen.export.kits import INTERACTIVE

MARKUP = "</pre></title></math><u id=x>&amp;"
SELECTED = "pre => { getSelection().selectAllChildren(pre); return getSelection().toString() }"


@pytest.fixture
def show(tab, tmp_path):  # noqa: F811
    """The page may load nothing else, and may raise no error."""
    page, faults = tab

    def shown(booklet, width=1000, fonts=()):
        (tmp_path / "page.html").write_bytes(as_web_page(booklet, PageStyle(fonts=fonts)))
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((tmp_path / "page.html").as_uri())
        return page

    faults.clear()
    yield shown
    assert faults == []


def test_what_users_wrote_stays_text(tmp_path, show):
    text = f'`{MARKUP}` $\\text{{</mtext></math><u id=x>}}$\n\n```"><u\n{MARKUP}\n```'
    package(tmp_path / "a", text, {"problem.yaml": HEAD.replace("Task", f"'{MARKUP}'"), **sample(MARKUP)})
    write_tree(tmp_path, {"c.yaml": f"version: 1\ntitle: '{MARKUP}'\nproblems: [a]\n"})
    page = show(booklet_of(tmp_path / "c.yaml", has_cover=True), fonts=['"</style><u>'])
    assert page.locator("u, script").count() == 0
    assert page.title() == MARKUP and page.inner_text("body").count(MARKUP) == 6
    assert page.text_content("math") == "</mtext></math><u id=x>"
    assert "default-src 'none'" in page.get_attribute("meta[http-equiv]", "content")


def test_samples_are_copied_exactly_and_stand_side_by_side_if_they_fit(tmp_path, show):
    given = "\n  a\tb  \n\ne\u0302\u0323 中\n"
    long = "word " * 80 + "\n"
    page = show(booklet_of(package(tmp_path, files=sample(given) | sample(long, name="2"))))
    boxes = page.locator(".sample pre").all()
    assert [box.evaluate(SELECTED).removesuffix("\n") + "\n" for box in boxes] == [given, "1\n", long, "1\n"]
    first, second, third, fourth = (box.bounding_box() for box in boxes)
    assert first["y"] == second["y"] and third["x"] == fourth["x"]


def test_a_dialogue_has_a_side_for_each_speaker(tmp_path, show):
    files = INTERACTIVE | {"data/sample/1.interaction": "<3\n<>4\n>6\n---\n<5\n"}
    page = show(booklet_of(package(tmp_path, files=files)))
    rows = [row.locator("td").all_text_contents() for row in page.locator(".dialogue tbody tr").all()]
    assert rows == [["3\n>4\n", ""], ["", "6\n"], ["Another run of your program starts"], ["5\n", ""]]
    assert "SECRET" not in page.content()


def test_pictures_are_embedded_and_footnotes_stay_apart(tmp_path, show):
    source = b"#set page(width: 1cm, height: 1cm)"
    pictures = {f"statement/p.{kind}": typst.compile(source, format=kind) for kind in ("png", "svg", "pdf")}
    text = "![](p.png) ![](p.svg) ![](p.pdf) Note[^1]\n\n[^1]: Of {}"
    folders = [package(tmp_path / name, text.format(name), pictures) for name in "ab"]
    page = show(booklet_of(*folders, has_cover=True))
    assert page.eval_on_selector_all("img", "all => all.map(each => each.naturalWidth > 0)") == [True] * 6
    ids = page.eval_on_selector_all("[id]", "all => all.map(each => each.id)")
    assert len(ids) == len(set(ids))
    assert "Of b" in page.inner_text(page.get_attribute("#B .footnote-ref", "href"))


@pytest.mark.parametrize("language", ["en", "zh", "vi"])
def test_the_bundled_statements_fit_a_phone(show, language):
    booklet = booklet_of("csp202406c", "bytebpe", "weightedbpe", language=language, has_cover=True)
    page = show(booklet, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.get_attribute("html", "lang") == language and page.locator("math").count() > 20


def test_a_formula_keeps_its_punctuation(tmp_path, show):
    page = show(booklet_of(package(tmp_path, "a ($n$), b $m$. c")))
    assert page.locator(".unbroken").all_text_contents() == ["(n),", "m."]


def test_the_halves_of_equations_touch_and_an_array_s_columns_do_not(tmp_path, show):
    text = r"$\begin{aligned}a&=b\end{aligned}$ $\begin{array}{rl}1&2\end{array}$ $\texttt{'a' --b}$"
    page = show(booklet_of(package(tmp_path, text)))
    room = page.eval_on_selector_all("mtd", "all => all.map(each => getComputedStyle(each).paddingRight)")
    assert room[0] == "0px" != room[2]
    assert page.locator("math").last.text_content() == "'a' --b"


def test_an_accent_has_a_width_of_its_own(tmp_path, show):
    page = show(booklet_of(package(tmp_path, r"$\hat x \tilde a \widehat{ab}$")))
    assert page.locator("mover > mo").all_text_contents() == ["\u02c6", "\u02dc", "\u0302"]


def test_a_line_s_end_is_no_blank_in_chinese_latex(tmp_path, show):
    root = package(tmp_path, files={"statement/problem.zh.tex": "\\problemname{A}\n中\n文\n"})
    assert show(booklet_of(root, language="zh")).text_content("p") == "中文"


@pytest.mark.parametrize("middle", ["粗。 体", "**粗。** 体", "<i>粗。</i>体"])
def test_a_line_s_end_is_no_blank_in_chinese(tmp_path, show, middle):
    text = f"直\n角，\n$x$ 和\n{middle}\nword\nword 한\n글"
    assert (
        show(booklet_of(package(tmp_path, text, language="zh"))).text_content("p")
        == "直角，x 和粗。体 word word 한 글"
    )
