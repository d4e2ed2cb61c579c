"""The pages of `judge similar`, in Chromium."""

import pytest

from tests.judge.contest.similarity.classes import copied, original
from tests.support import judge, write_tree

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=document.title=1>"
LONG_COMMENT = f"# </ol></script>{MARKUP} 数\n" * 80


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    root = tmp_path_factory.mktemp("similar")
    sources = {
        f"{MARKUP}.py": original("py"),
        "张三.py": copied("py").replace("def mytsegnol", f"{LONG_COMMENT}def mytsegnol"),
    }
    sources |= {"ann.go": original("go"), "bob.go": original("go")}
    assert (
        judge("similar", "--submissions", write_tree(root / "sum", sources), "--out", root / "out").returncode
        == 0
    )
    return root / "out"


@pytest.mark.parametrize("width", [360, 1280])
def test_from_the_overview_to_a_pair_and_back(visit, out, width):
    page = visit(out / "index.html", width)
    assert page.locator(".pairs span:has(bdi)").all_inner_texts() == ["ann and bob", f"{MARKUP} and 张三"]
    for link in (".pairs a", "[rel=next]", "text=All similar sources"):
        page.click(link)
        assert "evidence for a person to judge" in page.inner_text(".remark")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.inner_text(".cluster:target .pairs span") == f"{MARKUP} and 张三"


def test_a_pair_shows_both_sources_whole_and_a_click_brings_up_the_twin(visit, out):
    page = visit(out / "index.html")
    page.click("#cluster-2 .pairs a")
    left, right = page.locator(".pane").all()
    assert left.locator("li").all_text_contents() == original("py").splitlines()
    assert LONG_COMMENT in "\n".join(right.locator("li").all_text_contents())
    assert not any(
        word in "".join(right.locator("mark").all_text_contents()) for word in ("img", "junk", "Spare")
    )
    right.evaluate("pane => pane.scrollTop = 0")
    left.locator("mark", has_text="enumerate").click()
    twin, pane = right.locator(".chosen", has_text="enumerate").bounding_box(), right.bounding_box()
    assert pane["y"] < twin["y"] < pane["y"] + pane["height"]
