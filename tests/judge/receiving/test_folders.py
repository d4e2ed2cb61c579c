"""From a payload to a folder, and to the same folder again."""

import os
import shlex
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge import grade, load_program
from judge.base.errors import InputError
from judge.formats import read_problem
from judge.formats.format import CannotJudgeError
from judge.model import FileIo, Limits
from judge.receiving.receiver import receive
from judge.receiving.template import read_template
from tests.judge.receiving.payloads import ADDER, contents, file, payload
from tests.support import write_tree

ONE, TWO, THREE = ("1 1\n", "2\n"), ("2 2\n", "4\n"), ("3 3\n", "6\n")


@pytest.fixture
def send(root):
    return lambda *samples, template=None, **changes: (
        root / receive(payload(*samples, **changes), root, template)
    )


def cases_of(folder):
    problem = read_problem(folder)
    assert problem.notices == ()
    return {case.name: (case.input.read().decode(), case.answer.read().decode()) for case in problem.cases}


def test_a_problem_keeps_its_samples_limits_and_title(send, capsys):
    samples = [(" a  \n\n", "\n"), ("", "是\n")]
    folder = send(*samples, timeLimit=2997, memoryLimit=65)
    assert capsys.readouterr() == (f"{folder}: 2 samples, 2.997 s, 65 MiB\n", "")
    write_tree(folder, {"in.txt": "", "1.out": "", "checker.cpp": "", "old/2.in": ""})
    problem = read_problem(folder)
    assert (folder.name, problem.title) == ("a-two-numbers", "A. Two Numbers")
    assert (problem.limits, problem.file_io) == (Limits(2.997, 65), None)
    assert cases_of(folder) == dict(zip("12", samples, strict=True))


def test_line_ends_are_cleaned_once_and_for_all(send):
    assert cases_of(send(("\ufeff1\r\n2\r3", "4\r\n"))) == {"1": ("1\n2\n3\n", "4\n")}


@pytest.mark.parametrize(
    ("streams", "files", "opening"),
    [
        ((file(" a.in\n"), file("a.out")), FileIo(("a.in",), "a.out"), "open('a.in'), open('a.out', 'w')"),
        ((file("a.in"), {"type": "stdout"}), FileIo(("a.in",), None), "open('a.in'), sys.stdout"),
        (({"type": "stdin"}, file("a.out")), FileIo((), "a.out"), "sys.stdin, open('a.out', 'w')"),
        (({"type": "regex", "pattern": "."}, file("o")), FileIo((), "o", True), "sys.stdin, sys.stdout"),
    ],
)
def test_file_io(send, sandbox, streams, files, opening):
    folder = send(input=streams[0], output=streams[1])
    write_tree(folder, {"a.py": f"import sys\nsys.stdin, sys.stdout = {opening}\n{ADDER}"})
    problem = read_problem(folder)
    assert problem.file_io == files
    assert grade(problem, load_program(folder / "a.py"), sandbox).score == 100


@pytest.mark.parametrize("limit", [None, 0, -5, 1e300, float("nan"), 10**400])
def test_a_limit_that_the_extension_could_not_read_gets_a_notice(send, capsys, limit):
    assert read_problem(send(timeLimit=limit, memoryLimit=limit)).limits == Limits()
    told = capsys.readouterr().err
    assert "no usable time limit" in told and "no usable memory limit" in told


def test_an_interactive_problem_is_never_judged_by_its_transcript(send):
    folder = send(("5\n", "? 1\n"), interactive=True)
    with pytest.raises(CannotJudgeError, match="interactive") as refusal:
        read_problem(folder)
    assert refusal.value.problem.limits == Limits(20.5, 256)
    assert contents(folder / "samples") == {"1.in": "5\n", "1.ans": "? 1\n"}


def test_a_problem_without_samples_is_judged_once_it_has_a_test(send):
    folder = send(tests=[])
    with pytest.raises(CannotJudgeError, match=r"no tests yet; add one as samples/1\.in"):
        read_problem(folder)
    write_tree(folder, {"samples/1.in": ONE[0], "samples/1.ans": ONE[1]})
    assert cases_of(folder) == {"1": ONE}


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("A/B", "a-b"),
        ("../../etc", "etc"),
        ("..", "problem"),
        ("", "problem"),
        ("-rf $(x)\x1b[2J\0\ud800", "rf-x-2j"),
        ("D. Очень приятно!", "d-очень-приятно"),
        ("โรงแรมในฝัน", "โรงแรมในฝัน"),
        ("数" * 300, "数" * 26),
        ("csp202406c", "csp202406c-2"),
    ],
)
def test_folder_names(send, root, title, name):
    assert send(name=title) == root / name
    assert cases_of(root / name)


@settings(max_examples=25)
@given(st.text(max_size=20), st.text(max_size=20))
def test_any_name_and_address_give_one_folder_that_opens(name, url):
    with TemporaryDirectory() as scratch:
        root = Path(scratch, "root")
        first, second = (receive(payload(name=name, url=url), root) for _ in range(2))
        assert (os.listdir(scratch), os.listdir(root)) == (["root"], [first]) and first == second
        assert shlex.split(first) == [first]
        assert cases_of(root / first) == {"1": ("1 2\n", "3\n")}


def test_namesakes_get_a_folder_each_and_find_it_again(send, root):
    write_tree(root, {"a-two-numbers/mine.txt": "mine"})
    first, second, third = send(ONE), send(TWO, url="https://judge.example/2/A"), send(THREE, name="B")
    assert [each.name for each in (first, second, third)] == ["a-two-numbers-2", "a-two-numbers-3", "b"]
    assert send(TWO, url="https://judge.example/2/A") == second
    assert first.rename(root / "A") == send(ONE)
    assert contents(root / "a-two-numbers") == {"mine.txt": "mine"}


def test_one_problem_sent_many_times_at_once_has_one_folder(send):
    with ThreadPoolExecutor(4) as pool:
        (folder,) = set(pool.map(lambda _: send(ONE, TWO), range(8)))
    assert cases_of(folder) == {"1": ONE, "2": TWO}


def test_what_the_site_changed_is_updated(send):
    folder = send(ONE, TWO, TWO)
    send(THREE, TWO, timeLimit=3000)
    assert cases_of(folder) == {"1": THREE, "2": TWO}
    assert read_problem(folder).limits.cpu_seconds == 3


def test_what_the_user_changed_is_kept(send, tmp_path, capsys):
    template = write_tree(tmp_path / "template", {"main.py": "pass\n"})
    folder = send(ONE, TWO, template=template)
    mine = {"main.py": ADDER, "samples/1.ans": "two\n", "samples/2.in": "2  2\n"}
    mine |= {"samples/input3.txt": "9 9\n", "samples/output3.txt": "18\n"}
    mine["judgebox.yaml"] = (folder / "judgebox.yaml").read_text() + "checker: {name: tokens}\n"
    write_tree(folder, mine)
    for _ in range(2):
        send(ONE, THREE, timeLimit=3000, template=template)
        assert contents(folder).items() >= mine.items()
        expected = {"1": (ONE[0], "two\n"), "2": ("2  2\n", TWO[1]), "3": ("9 9\n", "18\n"), "4": THREE}
        assert cases_of(folder) == expected
    told = capsys.readouterr().err
    assert "edited test 1 is kept\n" in told and "edited test 2 is kept; the site no longer" in told
    assert "edited judgebox.yaml is kept" in told


def test_deleted_files_come_back(send):
    folder = send(ONE, TWO)
    before = contents(folder)
    for name in ("judgebox.yaml", "samples/1.ans", "samples/2.in", "samples/2.ans"):
        (folder / name).unlink()
    assert contents(send(ONE, TWO)) == before


@pytest.mark.parametrize("record", ["", "[]", "null", '{"name": 1}', '{"samples": {"../x": 1}}'])
def test_a_folder_with_a_damaged_record_is_left_alone(send, record):
    folder = write_tree(send(ONE), {".received.json": record})
    assert cases_of(send(TWO)) == {"1": TWO}
    assert cases_of(folder) == {"1": ONE}


@pytest.mark.parametrize("is_broken", [False, True])
@pytest.mark.parametrize(
    "name", [".", ".received.json", "judgebox.yaml", "samples", "samples/1.in", "lib", "lib/a.h"]
)
def test_nothing_is_written_through_a_link(send, tmp_path, name, is_broken):
    template = write_tree(tmp_path / "template", {"lib/a.h": ""})
    link, outside = send(ONE, template=template) / name, write_tree(tmp_path / "outside", {"x": ""})
    link.rename((tmp_path if is_broken else outside) / "moved")
    link.symlink_to(outside / "moved")
    write_tree(template, {"lib/b.h": ""})
    before = contents(outside)
    if name in ("samples", "lib"):
        with pytest.raises(InputError, match=f"{name}: this is a link"):
            send(TWO, timeLimit=1, template=template)
    else:
        send(TWO, timeLimit=1, template=template)
    assert contents(outside) == before and link.is_symlink()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "not JSON"),
        (b"\xff", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"[]", "no `name`"),
        (b'{"name": "A"}', "A: 'tests' is a required"),
        (payload(tests=[{"input": 1, "output": ""}]), r"tests\[0\].input: must be text"),
        (payload(tests=[0] * 1001), "more than 1000 samples"),
        (payload(("\ud800", "")), "not valid Unicode"),
        (payload(timeLimit="1s"), "timeLimit: must be a number"),
        (payload(input={"type": "socket"}), "input.type"),
        (payload(input={"type": "file"}), "not a plain file name"),
        (payload(output=file("../out")), r"A. Two Numbers: `\.\./out` is not a plain file name"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_payload_is_refused_by_name_and_leaves_nothing(root, body, cause):
    with pytest.raises(InputError, match=cause):
        receive(body, root)
    assert not root.exists()


def test_the_template_is_copied_and_filled_in(send, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    own = "version: 1\nchecker: {name: tokens}\nlimits: {cpu_seconds: 9, output_mib: 99}\n"
    files = {
        "a.c": b"/* @URL@ */ @INPUT@>@OUTPUT@ \xb8\r\n",
        ".vscode/x": "",
        ".git/x": "",
        "judgebox.yaml": own,
    }
    write_tree(tmp_path / "judgebox/template", files)
    folder = send(url="http://a.example/?p=1*/\n\\@INPUT@", input=file("a.in"))
    assert (folder / "a.c").read_bytes() == b"/* http://a.example/?p=1%2A/%0A%5C%40INPUT%40 */ a.in> \xb8\r\n"
    assert (folder / ".vscode/x").exists() and not (folder / ".git").exists()
    problem = read_problem(folder)
    assert (problem.limits, problem.cases[0].checker.name) == (Limits(20.5, 256, 99), "tokens")


@pytest.mark.parametrize(
    ("own", "flags"), [("flags: -DLOCAL\ninclude_dirs: lib", ("-DLOCAL",)), ("# none yet", None)]
)
def test_a_templates_settings_need_no_version(send, tmp_path, own, flags):
    template = write_tree(tmp_path / "template", {"judgebox.yaml": own, "lib/debug.h": ""})
    assert read_problem(send(template=template)).build_settings.flags.get("cpp") == flags


@pytest.mark.parametrize(
    ("own", "cause"),
    [
        ("include_dirs: ~/ac-library", "name it once in build.yaml"),
        ("include_dirs: headers", "there is no folder `headers`"),
        ("include_dirs: lib", "has no files"),
        ("flags: {cobol: -x}", "flags: .*cobol"),
    ],
)
def test_a_template_that_would_spoil_every_problem_is_refused(tmp_path, own, cause):
    with pytest.raises(InputError, match=cause):
        read_template(write_tree(tmp_path, {"judgebox.yaml": own, "lib/.DS_Store": ""}))


JAVA = "public class {0} {{ public static void main(String[] a) {{ new {0}(); MainLoop.run(); }} }}"


@pytest.mark.parametrize(
    ("source", "wanted", "result"),
    [
        (JAVA.format("Main"), "Solution", {"Solution.java": JAVA.format("Solution")}),
        (JAVA.format("Own"), "Main", {"Main.java": JAVA.format("Main")}),
        (JAVA.format("Own"), "../x", {"Main.java": JAVA.format("Main")}),
        (JAVA.format("Main") + "class Solution {}", "Solution", None),
        ("class Scanner {}", "Main", None),
    ],
)
def test_a_java_template_gets_the_sites_class_name(send, tmp_path, source, wanted, result):
    template = write_tree(tmp_path, {"T.java": source}) / "T.java"
    files = contents(send(tests=[], languages={"java": {"mainClass": wanted}}, template=template))
    del files["judgebox.yaml"]
    assert files == (result or {"T.java": source})
