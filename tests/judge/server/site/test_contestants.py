"""What contestants do on the site."""

import io
import re
import zipfile

import pytest

from benchmarks.site_rig import RunningSite, found, verdict_on
from tests.judge.formats.packages import icpc, pairs
from tests.judge.server.site.exams import BROKEN, READ, RIGHT, SAMPLE, SMALL, STORY, error_on, words
from tests.support import ROOT, judge, require, write_tree

C_SUM = '#include <stdio.h>\nint main() { long a, b; scanf("%ld %ld", &a, &b); printf("%ld\\n", a + b); }\n'


def tried(visitor, source, problem="sum", **fields):
    visitor.post(f"/problems/{problem}", source=source, language="python3", **fields).raise_for_status()
    page = visitor.once(f"/problems/{problem}", lambda page: "badge running" not in page)
    return found(r'<div id="trial"(.*)<div id="recent"', page)


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


@pytest.mark.slow
def test_bare_problems_are_a_practice_site(rig, tmp_path):
    site = RunningSite(rig, tmp_path / "out", "csp202406c", "weightedbpe", "bytebpe", "--time-scale", 10)
    assert "note:" not in site.child.output
    visitor = site.visitor()
    home = visitor.post("/sign-up", login="Ann", name="Ann", password="long enough").raise_for_status().text
    assert home.count('href="/problems/') == 3
    zipfile.ZipFile(io.BytesIO(visitor.get("/kits/weightedbpe").content)).extractall(tmp_path / "kit")
    solution = ROOT / "problems/weightedbpe/submissions/accepted/fast.py"
    assert judge("run", tmp_path / "kit/weightedbpe", solution).returncode == 0
    assert "Accepted 100 / 100" in words(visitor.judged(visitor.submit("weightedbpe", solution.read_text())))


def test_a_statement_has_formulas_samples_and_languages(newcomer):
    page = newcomer.get("/problems/sum").text
    assert STORY in page and "<mfrac>" in page and SAMPLE in page and "10\N{NO-BREAK SPACE}s" in page
    assert "求两数之和" in newcomer.get("/problems/sum?statement=zh").text
    chinese = newcomer.get("/problems/sum", headers={"Accept-Language": "fr, zh-CN;q=0.9, en;q=0.5"}).text
    assert "求两数之和" in chinese and "测试样例" in chinese
    newcomer.get("/?lang=vi")
    vietnamese = newcomer.get("/problems/sum").text
    assert "Nộp bài" in vietnamese and STORY in vietnamese


def test_verdicts_and_their_reasons(newcomer):
    page = newcomer.judged(newcomer.submit("sum", SMALL))
    assert "Wrong answer 30 / 100" in words(page) and "the output differs" in page
    page = newcomer.judged(newcomer.submit("sum", BROKEN))
    assert verdict_on(page) == "CE" and "SyntaxError" in page
    assert "30 / 100 2 sent" in words(newcomer.get("/").text)


@pytest.mark.parametrize(
    ("name", "content", "language"),
    [
        ("A.PY", RIGHT.replace("\n", "\r\n").encode("utf-16"), "Python 3"),
        ("../../sum.py", f"# 计算两个整数的和，然后输出结果\n{RIGHT}".encode("gbk"), "Python 3"),
        ("sum.c", C_SUM.encode(), "C"),
    ],
)
def test_a_file_goes_before_the_text_and_the_chosen_language(newcomer, name, content, language):
    require("gcc")
    sent = newcomer.post("/problems/sum", {"file": (name, content)}, source=BROKEN, language="cpp")
    page = newcomer.judged(sent.raise_for_status().url.path)
    assert verdict_on(page) == "AC" and f"{language} ·" in page
    assert ("not in UTF-8" in page) == name.startswith("..")


def test_the_source_comes_back_as_it_was_sent(newcomer):
    source = f"\n# </pre></textarea><script>alert(1)</script> é\u202e\n{RIGHT}"
    path = newcomer.submit("sum", source.replace("\n", "\r\n"))
    assert newcomer.get(f"{path}/source").text == source
    assert "<script>alert" not in (page := newcomer.get(path).text) and "\u202e" not in page
    tried(newcomer, source, action="samples")
    assert found(r'name="source".*?>\n(.*?)</textarea>', newcomer.get("/problems/sum").text) == source


def test_trials_are_no_submissions(newcomer):
    assert "samples/1 Accepted" in words(tried(newcomer, RIGHT, action="samples"))
    assert "expected: 42" in words(tried(newcomer, "print(41)", action="samples"))
    talking = f"import sys\n{READ}print(a * b)\nprint('thinking', file=sys.stderr)"
    result = words(tried(newcomer, talking, action="input", input="1111 3"))
    assert "Finished" in result and "Output 3333 stderr thinking" in result and "Wrong" not in result
    assert "ValueError" in tried(newcomer, RIGHT, action="input", input="x y")
    assert "Does not compile" in tried(newcomer, BROKEN, action="input", input="")
    assert len(tried(newcomer, "print('x' * 10**6)", action="input", input="")) < 10_000
    assert "No submissions yet" in newcomer.get("/submissions").text


@pytest.mark.parametrize(
    ("fields", "status", "cause"),
    [
        ({"source": " \n"}, 400, "Paste your source"),
        ({"source": "#" * 300_000}, 413, "at most 256 KiB"),
        ({"language": "script"}, 400, "Choose one of the languages"),
        ({"files": {"file": ("sum.docx", b"PK")}}, 400, "sum.docx is not a source"),
        ({"files": {"file": ("sum.py", b"")}}, 400, "not empty"),
        ({"action": "input", "input": "1" * 70_000}, 413, "at most 64 KiB"),
    ],
)
def test_a_refused_form_says_why_and_keeps_the_text(newcomer, fields, status, cause):
    fields = {"source": "# my only copy", "language": "python3", **fields}
    response = newcomer.post("/problems/sum", **fields)
    assert response.status_code == status and cause in error_on(response)
    assert (fields["source"] in response.text) != ("Choose your file again" in response.text)
    assert ("files" in fields) == ("Choose your file again" in response.text)
    assert "No submissions yet" in newcomer.get("/submissions").text


def test_other_kinds_of_problem(serve, tmp_path):
    icpc(tmp_path / "files", pairs("data/secret/1", "data/secret/2"), type=["scoring", "submit-answer"])
    interactor = "import sys\nprint(7, flush=True)\nsys.exit(42 if input() == '7' else 43)\n"
    talk = {
        **pairs("data/sample/1"),
        "output_validator/talk.py": interactor,
        "statement/problem.en.pdf": "%PDF-1",
    }
    icpc(tmp_path / "talk", talk, type="interactive", limits={"time_limit": 10}, languages=["python3"])
    write_tree(tmp_path / "bare", pairs("1"))
    exam = serve(problems=["files", "talk", {"problem": "bare", "id": "a b?#%é"}])
    assert "a b?#%é: it has no statement" in exam.child.output
    ann = exam.visitor("ann")

    sent = ann.post("/problems/files", {"file": ("mine.zip", zipped({"1.out": "1\n", "2.out": "0\n"}))})
    assert "50 / 100" in words(ann.judged(sent.raise_for_status().url.path))
    for name, content, cause in (
        ("mine.zip", b"no zip", "mine.zip: not a zip"),
        ("mine.zip", zipped({"1.out": "0" * (65 << 20)}), "at most 10000 files and 64 MiB"),
        ("sum.py", RIGHT, "a program"),
    ):
        assert cause in (error := error_on(ann.post("/problems/files", {"file": (name, content)})))
        assert "/tmp" not in error

    page = ann.get("/problems/talk").text
    assert (
        re.findall(r'<option value="(\w+)', page) == ["python3", "pypy3"][: page.count("<option")]
        and 'value="input"' not in page
    )
    assert ann.get("/statements/talk").content == b"%PDF-1"
    assert "Accepted" in tried(ann, "print(input())", "talk", action="samples")
    assert ann.post("/problems/talk", action="input", source=RIGHT, language="python3").status_code == 400
    assert verdict_on(ann.judged(ann.submit("talk", "print(input())"))) == "AC"

    address = found(r'href="/problems/(a%.*?)"', ann.get("/").text)
    assert verdict_on(ann.judged(ann.submit(address, "print(input())"))) == "AC"


def test_questions_answers_and_announcements(serve):
    exam = serve()
    ann, bob = exam.visitor("ann"), exam.visitor("bob")
    for _click in range(2):
        ann.post("/questions", problem="sum", text="Is <b>zero</b> allowed?")
    assert exam.jury.get("/questions").text.count("Is &lt;b&gt;zero") == 1
    exam.jury.post("/jury/questions/1", text="It is not.").raise_for_status()
    assert "From the jury: It is not." in words(ann.get("/").text)
    assert "It is not." in ann.get("/questions").text and "From the jury" not in ann.get("/").text
    assert "zero" not in (page := bob.get("/questions").text) and "It is not." not in page

    exam.jury.post("/jury/questions/1", text="It is, after all.", public="on")
    assert "zero" in (page := bob.get("/questions").text) and "after all" in page and "Ann" not in page
    exam.jury.post("/questions", problem="", text="Ten minutes left.")
    exam.stop()
    exam.start()
    assert "From the jury: Ten minutes left." in words(bob.get("/").text)
