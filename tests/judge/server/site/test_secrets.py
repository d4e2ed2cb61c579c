"""Nobody gets what is not theirs, by any route."""

import io
import re
import sqlite3
import time
import zipfile
from contextlib import closing
from datetime import datetime

import pytest

from benchmarks.site_rig import found, verdict_on
from judge.server.site.app import PAGES
from judge.server.site.guarding import Access
from tests.judge.server.site.exams import (
    BROKEN,
    LARGE,
    RIGHT,
    SAMPLE,
    SECRET_ANSWER,
    SECRET_INPUT,
    SMALL,
    STORY,
    SUM,
    WRONG,
    board,
    error_on,
    minutes,
    query,
    words,
)

FILLINGS = {
    "{problem:path}": ["sum", "../out/results.sqlite", "sum/large/1.in"],
    "{id}": ["1", "2", "3"],
    "{name:path}": ["index.html", "passwords.html", "students/ann.html", "gradebook.csv"],
    "{anything:path}": ["results.sqlite", "static/x/..%2f..%2fsite.py", "sum/large/1.in"],
}
# Its own list, so that a page which is opened up by mistake fails a test.
OPEN_TO_CONTESTANTS = re.compile(
    r"/(|sign-\w+|problems/.*|kits/.*|statements/.*|submissions.*|scoreboard|questions|changes)"
)
LEAKY = "import sys\ntext = input()\nprint(text)\nprint(text, file=sys.stderr)\nraise ValueError(text)\n"


def paths(page):
    gap = re.search("{.*}", page.path)
    return [page.path.replace(gap[0], each) for each in FILLINGS[gap[0]]] if gap else [page.path]


def everything(visitor):
    """What each route gives, without what differs between any two requests."""
    seen = {}
    for path in (path for page in PAGES if page.get for path in paths(page)):
        while (response := visitor.get(path)).status_code == 429:
            time.sleep(int(response.headers["Retry-After"]))
        text = response.text
        if response.content.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(response.content))
            text = "\n".join(archive.read(name).decode() for name in archive.namelist())
        seen[path] = re.sub(r'(csrf_token" value|data-seconds)=".*?"', "", f"{response.status_code} {text}")
    return seen


def assert_nowhere(visitor, *secrets):
    for path, text in everything(visitor).items():
        assert not [secret for secret in secrets if secret in text], path


def test_nothing_before_the_start(serve):
    exam = serve(start=minutes(60), end=minutes(120))
    exam.jury.judged(exam.jury.submit("sum", RIGHT))
    exam.jury.post("/questions", problem="sum", text="A remark on the statement")
    assert exam.jury.post("/jury", action="publish").status_code == 409
    exam.gradebook()
    ann = exam.visitor("ann")
    for visitor in (ann, exam.visitor()):
        assert_nowhere(visitor, STORY, SAMPLE, "Plain addition", "A remark", "a + b", '/problems/sum"')
    for action in ("submit", "samples", "input"):
        response = ann.post("/problems/sum", action=action, source=RIGHT, language="python3")
        assert response.status_code == 403 and "not started" in error_on(response)
    assert ann.get("/problems/sum").status_code == ann.get("/problems/other").status_code == 403
    assert "Plain addition" not in ann.post("/questions", problem="sum", text="What is it?").text
    exam.reload(start=minutes(-1))
    assert STORY in everything(ann)["/kits/sum"]
    assert list(board(ann)) == ["Ann", "Bob", "Cid"]


def test_nobody_reaches_anothers_work_a_secret_test_or_the_jury(serve):
    exam = serve()
    ann, bob, stranger = exam.visitor("ann"), exam.visitor("bob"), exam.visitor()
    ann.judged(ann.submit("sum", f"{RIGHT}# Ann's own idea"))
    ann.post("/problems/sum", action="input", source="# Ann's draft", language="python3", input="Ann's input")
    ann.post("/questions", text="Ann's question")
    leaky = bob.submit("sum", LEAKY)
    assert verdict_on(bob.judged(leaky)) == "RE" and SECRET_INPUT in exam.jury.get(leaky).text
    looking = f"import os\nprint([os.path.exists(p) for p in {[str(exam.out), str(exam.folder / 'sum')]}])"
    bob.post("/problems/sum", action="input", source=looking, language="python3", input="")
    bob.once("/problems/sum", lambda page: "[False, False]" in page)
    before = exam.gradebook()
    for visitor in (bob, stranger):
        assert_nowhere(visitor, "own idea", "s draft", "s input", "s question", SECRET_INPUT, SECRET_ANSWER)
        assert_nowhere(visitor, *exam.passwords().values(), "SQLite")
    assert_nowhere(stranger, STORY, "Ann")

    fields = {
        "action": "adjust",
        "problem": "sum",
        "score": 100,
        "reason": "I wish",
        "text": "x",
        "login": "x",
    }
    for page in PAGES:
        assert (page.access is not Access.JURY) == bool(
            OPEN_TO_CONTESTANTS.fullmatch(page.path) or "anything" in page.path
        )
        for path in paths(page) if page.access is Access.JURY else ():
            for send in filter(
                None, (page.get and bob.get, page.post and (lambda path: bob.post(path, **fields)))
            ):
                assert send(path).status_code == 403, path
    assert bob.post(leaky).status_code == 403
    assert bob.get("/submissions/1").status_code == bob.get("/submissions/99").status_code == 404
    assert exam.gradebook() == before
    for name in ("results.sqlite", "jury-password.txt", "..%2fexam.yaml", ".reports.json"):
        assert exam.jury.get(f"/jury/files/{name}").status_code == 404


def test_each_feedback_rule_shows_only_its_share(serve):
    exam = serve(feedback="samples")
    ann = exam.visitor("ann")
    path, broken = ann.submit("sum", SMALL), ann.submit("sum", BROKEN)
    signs = {
        "samples": "samples/1",
        "verdict": "Wrong answer 30 / 100",
        "subtasks": "large 0 / 70",
        "tests": "small/1",
        "reasons": "the output differs",
        "full": SECRET_INPUT,
    }
    for index, level in enumerate(signs):
        exam.reload(feedback=level)
        assert verdict_on(ann.judged(broken)) == "CE" and ann.judged(path)
        shown = words(" ".join(everything(ann).values())).replace("large/1 Wrong answer", "large 0 / 70")
        assert [sign in shown for sign in signs.values()] == [each <= index for each in range(len(signs))], (
            level
        )
        assert ann.get("/scoreboard").status_code == (403 if level == "samples" else 200)
    exam.reload(feedback="samples")
    assert not re.search(r"Wrong|>30<|solved", " ".join(everything(ann).values()))
    exam.jury.post("/jury", action="publish")
    assert signs["tests"] in ann.get(path).text and board(ann)["Ann"][1] == "30"
    exam.reload(scoreboard=False)
    assert ann.get("/scoreboard").status_code == 403


@pytest.mark.parametrize("scoring", ["points", "icpc"])
def test_a_freeze_hides_every_sign_of_a_verdict(serve, scoring):
    exam = serve(scoring=scoring, start=minutes(-10), end=minutes(60))
    ann, bob = exam.visitor("ann"), exam.visitor("bob")
    ann.judged(ann.submit("sum", SMALL))
    exam.reload(freeze=minutes(0))
    for source in (BROKEN, RIGHT, WRONG, LARGE):
        ann.submit("sum", source)
    exam.settle()
    assert board(bob)["Ann"][-1] == {"points": "30 ?4", "icpc": "−1 ?4"}[scoring]
    assert board(ann) == board(bob) and board(exam.jury)["Ann"][1] == {"points": "100", "icpc": "1"}[scoring]

    # Whatever becomes of the hidden verdicts, no byte that Bob can get changes.
    seen = everything(bob)
    exam.jury.post("/submissions/3")
    assert everything(bob) == seen
    exam.jury.post(
        exam.page_of("ann"), action="adjust", problem="sum", score=1, reason="copied"
    ).raise_for_status()
    exam.settle()
    assert everything(bob) == seen

    exam.stop()
    exam.start()
    assert board(bob)["Ann"][-1].endswith("?4")
    exam.jury.post(exam.page_of("ann"), action="undo", problem="sum")
    exam.jury.post("/jury", action="publish")
    assert board(bob) == board(exam.jury)
    ((sent,),) = query(exam, "SELECT received_at FROM submissions WHERE id = 3")
    minute = (datetime.fromisoformat(sent) - datetime.fromisoformat(exam.settings["start"])).seconds // 60
    marks = {"points": ["100", "100"], "icpc": ["1", str(minute + 20), f"+1 {minute}"]}
    assert board(bob)["Ann"] == ["1", *marks[scoring]]


def test_passwords_are_hashed_and_guessing_is_slowed(serve):
    exam = serve()
    passwords, guesser = exam.passwords(), exam.visitor()
    wrong = [guesser.post("/sign-in", login="ANN", password=f"guess {number}") for number in range(7)]
    assert [each.status_code for each in wrong] == [403] * 5 + [429] * 2
    assert 0 < int(wrong[-1].headers["Retry-After"]) <= 60 and "too often" in error_on(wrong[-1])
    assert guesser.post("/sign-in", login="ann", password=passwords["ann"]).status_code == 429
    assert error_on(guesser.post("/sign-in", login="nobody", password="x")) == error_on(wrong[0])
    spoofed = {"csrf_token": guesser.token, "login": "ann", "password": "x"}
    assert (
        guesser.client.post("/sign-in", data=spoofed, headers={"X-Forwarded-For": "192.0.2.1"}).status_code
        == 429
    )
    assert guesser.post("/sign-up", login="dan", password="long enough").status_code == 403
    bob = exam.visitor().signed_in(" BOB ", f" {passwords['bob']}")
    cookie = next(iter(bob.client.cookies.values()))
    exam.stop()
    with closing(sqlite3.connect(exam.out / "results.sqlite")) as store:
        dump = "\n".join(store.iterdump())
    assert dump.count("$argon2id$") == 4 and not any(each in dump for each in (*passwords.values(), cookie))
    for name in ("results.sqlite", "passwords.html", "jury-password.txt"):
        assert (exam.out / name).stat().st_mode & 0o077 == 0


def test_sessions_and_forms(serve):
    exam = serve()
    ann, bob, thief = exam.visitor("ann"), exam.visitor("bob"), exam.visitor()
    for token in ("", bob.token, ann.token[:-4], "é"):
        response = ann.post("/problems/sum", csrf_token=token, source=RIGHT, language="python3")
        assert response.status_code == 403 and "out of date" in error_on(response)
    assert "No submissions yet" in ann.get("/submissions").text

    ((name, cookie),) = ann.client.cookies.items()
    assert thief.get("/", headers={"Cookie": f"{name}=A{cookie[1:]}"}).url.path == "/sign-in"
    assert "Ann" in exam.visitor().get("/", headers={"Cookie": f"{name}={cookie}"}).text
    ann.post("/sign-out")
    assert exam.visitor().get("/", headers={"Cookie": f"{name}={cookie}"}).url.path == "/sign-in"

    password = found(r'id="password">(.*?)<', exam.jury.post(exam.page_of("bob"), action="password").text)
    assert bob.get("/").url.path == "/sign-in"
    assert bob.post("/sign-in", login="bob", password=exam.passwords()["bob"]).status_code == 403
    assert "Bob" in bob.signed_in("bob", password).get("/").text

    headers = exam.visitor().get("/sign-in").headers
    assert "httponly" in headers["set-cookie"] and "samesite=lax" in headers["set-cookie"]
    assert (
        headers["cache-control"] == "no-store" and "default-src 'none'" in headers["content-security-policy"]
    )
    assert bob.get("/", headers={"Host": "elsewhere.example"}).status_code == 400


def test_behind_a_proxy(rig, serve):
    exam = serve()
    exam.stop()
    (exam.folder / "class.csv").write_text("id,name\nann,Ann\ndan,Dan\n")
    exam.start("--url", "https://judge.example")
    assert "https://judge.example" in (exam.out / "passwords-from-4.html").read_text()
    visitor = exam.visitor()
    response = visitor.get("/sign-in", headers={"Host": "judge.example"})
    assert "; secure" in response.headers["set-cookie"]

    def guess(address):
        headers = {"Cookie": response.headers["set-cookie"].partition(";")[0], "X-Forwarded-For": address}
        fields = {"csrf_token": visitor.token, "login": "ann", "password": "guess"}
        return visitor.client.post("/sign-in", data=fields, headers=headers).status_code

    assert [guess("192.0.2.1") for _ in range(6)][-1] == 429
    assert guess("192.0.2.2") == 403


def test_no_change_by_the_jury_thaws_the_scoreboard_by_accident(serve):
    exam = serve(start=minutes(-60), end=minutes(60), freeze=1)
    ann, bob = exam.visitor("ann"), exam.visitor("bob")
    exam.jury.post(exam.page_of("bob"), action="adjust", problem="sum", score=50, reason="before")
    time.sleep(1.1)
    exam.reload(end=minutes(1))
    ann.judged(ann.submit("sum", RIGHT))
    exam.jury.post(exam.page_of("bob"), action="adjust", problem="sum", score=60, reason="during")
    frozen = {"Bob": ["1", "50", "50"], "Ann": ["2", "0", "?1"], "Cid": ["2", "0", ""]}
    assert "stays frozen" in exam.reload(end=minutes(30)) and board(bob) == frozen
    exam.stop()
    exam.start()
    assert board(bob) == frozen

    # A rehearsal's publication does not outlast it.
    exam.jury.post("/jury", action="publish")
    assert "no longer published" not in exam.reload(title="Renamed") and board(bob)["Ann"][1] == "100"
    assert "no longer published" in exam.reload(end=minutes(90)) and board(bob) == frozen


def test_a_kit_has_the_jurys_checker_only_if_the_contest_says_so(serve):
    checker = (
        "import sys\nsys.exit(42 if open(sys.argv[2]).read() == sys.stdin.read() else 43)  # the trick\n"
    )
    exam = serve(files={"check.py": checker}, checker="icpc:check.py")
    ann = exam.visitor("ann")
    assert "`publish: [checker]`" in exam.child.output
    assert_nowhere(ann, "the trick")
    assert SAMPLE in everything(ann)["/kits/sum"] and "grader" not in everything(ann)["/kits/sum"]
    exam.reload(problems=[{"problem": "sum", "publish": ["checker"]}])
    assert "the trick" in everything(ann)["/kits/sum"]
    exam.reload(problems=[{"problem": "sum", "kit": False}])
    assert ann.get("/kits/sum").status_code == 404 and "/kits/" not in ann.get("/problems/sum").text


def test_publishing_an_interactor_does_not_publish_its_checker(serve):
    program = {"name": "testlib", "language": "python3"}
    config = {**SUM["judgebox.yaml"], "interactor": {**program, "checked": True}, "checker": program}
    files = {
        "sum/judgebox.yaml": config,
        "sum/interactor/talk.py": "pass",
        "sum/checker/check.py": "# the trick",
    }
    exam = serve(files=files, problems=[{"problem": "sum", "publish": ["interactor"]}])
    assert "must name both" in exam.child.output
    assert_nowhere(ann := exam.visitor("ann"), "the trick")
    exam.reload(problems=[{"problem": "sum", "publish": ["interactor", "checker"]}])
    assert "the trick" in everything(ann)["/kits/sum"]
