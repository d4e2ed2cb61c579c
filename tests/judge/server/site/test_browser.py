"""The main ways through the site, in Chromium."""

import shutil
import zipfile

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.site_rig import found
from tests.judge.report.conftest import FLAGS
from tests.judge.server.site.exams import RIGHT, SECRET_INPUT, SMALL, STORY, minutes, napping, query
from tests.support import require, write_tree

pytestmark = pytest.mark.slow
expect.set_options(timeout=120_000)
HOSTILE = '<img src=x onerror="alert(1)">' + "W" * 45


@pytest.fixture
def enter():
    """Signs in by keyboard, in a profile of its own. A page may load nothing else, and raise no error."""
    require("chromium")
    faults = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)

        def entered(exam, login, width=1280, **options):
            page = browser.new_page(base_url=exam.url, viewport={"width": width, "height": 800}, **options)
            page.set_default_timeout(120_000)
            page.on("pageerror", lambda error: faults.append(error))
            page.on(
                "dialog",
                lambda dialog: dialog.accept() if dialog.type == "confirm" else faults.append(dialog),
            )
            page.on(
                "console", lambda message: "Failed to load" in message.text or faults.append(message.text)
            )
            page.on("request", lambda request: request.url.startswith(exam.url) or faults.append(request.url))
            page.goto("/")
            expect(page.locator("[name=login]")).to_be_focused()
            for text, key in ((login, "Tab"), (exam.passwords()[login], "Enter")):
                page.keyboard.type(text)
                page.keyboard.press(key)
            page.wait_for_url("/")
            return page

        yield entered
    assert faults == []


def tab_to(page, name):
    for _ in range(40):
        page.keyboard.press("Tab")
        if (
            page.evaluate("document.activeElement.ariaLabel || document.activeElement.innerText")
            .strip()
            .startswith(name)
        ):
            return
    raise AssertionError(f"Tab does not reach {name}")


def submit(page, source):
    page.goto("/problems/sum")
    page.get_by_label("Language").select_option("python3")
    page.get_by_label("Source").fill(source)
    page.get_by_role("button", name="Submit").dblclick()
    page.wait_for_url("/submissions/*")


def test_a_contest_from_before_its_start_to_its_results(serve, enter, tmp_path):
    exam = serve(start=minutes(60), end=minutes(120), freeze=minutes(-1))
    ann = enter(exam, "ann")
    assert ann.goto("/problems/sum").status == ann.goto("/jury").status == 403
    exam.reload(start=minutes(0.05))
    ann.goto("/")
    ann.get_by_role("link", name="Plain addition").click()  # It appears by itself.
    expect(ann.locator("article")).to_contain_text(STORY)
    assert (
        ann.locator("mfrac").bounding_box()["height"]
        > ann.locator("mfrac > *").first.bounding_box()["height"]
    )
    with ann.expect_download() as download:
        ann.get_by_role("link", name="Download the kit").click()
    assert "sum/samples/01.in" in zipfile.ZipFile(download.value.path()).namelist()

    write_tree(tmp_path, {"large.py": "#" * 300_000, "mine.py": SMALL})
    ann.set_input_files("[name=file]", tmp_path / "large.py")
    assert "256 KiB" in ann.locator("[name=file]").evaluate("input => input.validationMessage")
    ann.set_input_files("[name=file]", tmp_path / "mine.py")
    ann.get_by_role("button", name="Try on the samples").click()
    expect(ann.locator("#trial")).to_contain_text("Accepted")
    expect(ann.get_by_label("Source")).to_have_value("")  # The file may be mended before it is submitted.

    # News must not disturb what is being typed.
    ann.get_by_label("Source").fill("half a thought")
    jury = enter(exam, "jury")
    jury.goto("/questions")
    jury.get_by_label("Announcement").fill(HOSTILE)
    jury.get_by_role("button", name="Send").click()
    expect(ann.locator("#news")).to_contain_text(HOSTILE)
    expect(ann.get_by_label("Source")).to_have_value("half a thought")
    expect(ann.get_by_label("Source")).to_be_focused()

    ann.get_by_role("link", name="Read all").click()
    ann.wait_for_url("/questions")
    ann.goto("/problems/sum")
    expect(ann.get_by_label("Source")).to_have_value("half a thought")

    submit(ann, napping(1))
    expect(ann.locator("#verdict")).to_contain_text("Accepted")
    assert query(exam, "SELECT count(*) FROM submissions") == [(1,)] and SECRET_INPUT not in ann.content()

    bob = enter(exam, "bob")
    assert bob.goto("/submissions/1").status == 404
    bob.goto("/scoreboard")
    expect(bob.get_by_role("row", name="Ann").locator(".mark")).to_have_text("?1")
    jury.goto("/jury")
    jury.get_by_role("button", name="Publish").click()
    expect(bob.get_by_role("row", name="Ann").locator(".mark")).to_have_text("100")
    jury.get_by_role("button", name="Write the reports").click()
    jury.get_by_role("link", name="index.html").click()
    jury.get_by_role("link", name="ann").first.click()
    expect(jury.locator("body")).to_contain_text("100 / 100")

    bob.get_by_role("button", name="Sign out").click()
    bob.wait_for_url("/sign-in")
    bob.go_back()
    expect(bob.locator("[name=password]")).to_be_visible()


def test_a_verdict_arrives_on_a_page_that_outlasts_the_server(serve, enter):
    exam = serve()
    ann = enter(exam, "ann")
    submit(ann, napping(4))
    exam.child.kill()
    expect(ann.locator("#offline")).to_be_visible()
    exam.start()
    expect(ann.locator("#verdict")).to_contain_text("Accepted")
    expect(ann.locator("#offline")).to_be_hidden()


def test_an_older_text_is_never_sent_in_place_of_a_file(serve, enter, tmp_path):
    exam = serve()
    ann = enter(exam, "ann")
    ann.goto("/problems/sum")
    ann.get_by_label("Language").select_option("python3")
    ann.get_by_label("Source").fill(SMALL)
    ann.get_by_role("button", name="Try on the samples").click()
    expect(ann.locator("#trial")).to_contain_text("Accepted")
    write_tree(tmp_path, {"mine.txt": RIGHT, "mine.py": RIGHT})
    for name, outcome in (("mine.txt", "Choose your file again"), ("mine.py", "Accepted")):
        ann.set_input_files("[name=file]", tmp_path / name)
        ann.get_by_role("button", name="Submit").click()
        expect(ann.locator("#solution .bad, #verdict")).to_contain_text(outcome)
        if name == "mine.py":
            ann.goto("/problems/sum")
        expect(ann.get_by_label("Source")).to_have_value("")

    ann.set_input_files("[name=file]", tmp_path / "mine.py")
    ann.get_by_label("Source").fill("my only copy")
    expect(ann.locator("[name=file]")).to_have_value("")

    # Nor is a text lost when its author turns out to be signed out.
    page = exam.jury.post(exam.page_of("ann"), action="password").text
    ann.get_by_role("button", name="Submit").click()
    expect(ann.locator("main")).to_contain_text("nothing was sent")
    ann.goto("/")
    ann.fill("[name=login]", "ann")
    ann.fill("[name=password]", found(r'id="password">(.*?)<', page))
    ann.get_by_role("button", name="Sign in").click()
    ann.get_by_role("link", name="Plain addition").click()
    expect(ann.get_by_label("Source")).to_have_value("my only copy")
    ann.get_by_role("button", name="Sign out").click()
    ann.wait_for_url("/sign-in")
    assert ann.evaluate("sessionStorage.length") == 0


def test_by_keyboard_and_without_scripts(serve, enter):
    ann = enter(serve(languages=["python3"]), "ann", java_script_enabled=False)
    tab_to(ann, "A")
    ann.keyboard.press("Enter")
    ann.wait_for_url("/problems/sum")
    tab_to(ann, "Source")
    ann.keyboard.type(RIGHT)
    tab_to(ann, "Submit")
    ann.keyboard.press("Enter")
    expect(ann.locator("#verdict")).to_contain_text("Accepted")


def test_every_page_fits_a_phone_in_every_language(serve, enter):
    exam = serve(files={"class.csv": f"id,name\nann,{HOSTILE}\n"}, end=minutes(60), freeze=10, title=HOSTILE)
    visitor = exam.visitor("ann")
    visitor.judged(visitor.submit("sum", f"print('{HOSTILE * 3}')"))
    visitor.post("/questions", text=HOSTILE * 3)
    own = ["/", "/problems/sum", "/submissions", "/submissions/1", "/scoreboard", "/questions", "/nothing"]
    jurys = ["/jury", "/jury/submissions", "/jury/contestants", "/jury/contestants/2", "/jury/questions/1"]
    for login, paths in (("ann", own), ("jury", jurys)):
        page = enter(exam, login, width=340)
        for language, path in ((language, path) for language in ("en", "zh", "vi") for path in paths):
            page.goto(f"{path}?lang={language}")
            assert page.evaluate("[document.documentElement.lang, document.documentElement.scrollWidth]") == [
                language,
                340,
            ], path
            assert page.locator("main img").count() == 0
            unnamed = "[...document.querySelectorAll('input:not([type=hidden]), select, textarea')]"
            assert (
                page.evaluate(f"{unnamed}.filter(each => !each.labels.length && !each.ariaLabel).length") == 0
            )
