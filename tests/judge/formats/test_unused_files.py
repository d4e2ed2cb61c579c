"""A file that could change a score, and is not used, gets a notice. Ordinary clutter gets none."""

import pytest

from judge import open_problem
from judge.base.errors import PackageError
from judge.formats import read_problem
from tests.support import write_tree

TESTS = {"1.in": "1\n", "1.out": "1\n", "2.in": "2\n", "2.out": "2\n"}
IN_ITS_PLACE = "1.5 s, 512 MiB, 100 points shared equally by 2 tests, the `lines` checker"
TPS = '{"time_limit": 1}'
POLYGON = "<problem><judging/></problem>"


def notices(folder, files):
    return read_problem(write_tree(folder, {**TESTS, **files})).notices


@pytest.mark.parametrize(
    ("name", "content", "whose"),
    [
        ("problem.conf", "n_tests 2\n", "UOJ"),
        ("sum/Problem.CONF", "n_tests 2\n", "UOJ"),
        ("data.yml", "subtasks: []\n", "SYZOJ"),
        ("Settings.cfg", b"x\x9c\0", "Themis"),
        ("info", '{"test_cases": {}}', "QDUOJ"),
        ("problem.json", '{"test_case_score": [], "time_limit": 1}', "QDUOJ"),
        ("problem.json", '{"time_limit": 1}'.encode("utf-16"), "TPS"),
        ("export-1.xml", '<?xml version="1.0"?>\n<fps version="1.2"/>', "FPS"),
        ("problem.xml", "<problem/>", "named like"),
        ("info.toml", "timelimit = 2.0\n", "Library Checker"),
        ("task.yaml", "time_limit: 1\n", "CMS"),
        ("day1.cdf", "{}", "LemonLime"),
        ("config", "[task]\nversion=v3\n", "pisek"),
        ("Config.ini", "1\n1.in|1.out|1|100\n", "Vijos"),
        (".timelimit", "2\n", "DOMjudge"),
        ("judgebox.yaml.txt", "version: 1\n", "named like"),
        ("problem.yml", "name: Sum\n", "named like"),
        ("scores.txt", "30 70\n", "named like"),
    ],
)
def test_another_judges_config_is_named_with_what_takes_its_place(tmp_path, name, content, whose):
    (notice,) = notices(tmp_path, {name: content})
    assert notice.startswith(f"{name} is ") and whose in notice and notice.endswith(IN_ITS_PLACE)


def test_sinols_config_is_neither_hydros_nor_luogus(tmp_path):
    files = {"config.yml": "title: Sum\ntime_limit: 1000\n", "in/sum1a.in": "", "out/sum1a.out": ""}
    problem = read_problem(write_tree(tmp_path, files))
    assert (problem.format, len(problem.cases), len(problem.notices)) == ("plain", 1, 1)
    assert problem.notices[0].startswith("config.yml is sinol's")


def test_the_notice_follows_judgebox_yaml(tmp_path):
    manifest = "version: 1\nlimits: {cpu_seconds: 3, memory_mib: 64}\nchecker: {name: tokens}\n"
    (notice,) = notices(tmp_path, {"judgebox.yaml": manifest, "problem.conf": "", "checker.py": ""})
    assert notice.endswith("3 s, 64 MiB, 100 points shared equally by 2 tests, the `tokens` checker")


def test_only_the_tests_of_a_known_layout_are_scored(tmp_path):
    names = ["tests/01", "tests/01.a", "statements/english/example.01", "statements/english/example.01.a"]
    write_tree(tmp_path, {"problem.json": TPS, **dict.fromkeys(names, "")})
    assert [case.name for case in read_problem(tmp_path).cases] == ["tests/01"]


@pytest.mark.parametrize(
    ("config", "folder", "start"),
    [
        ("problem.xml", "tests", "../problem.xml is Polygon's"),
        ("day.cdf", "data/sum", "../../day.cdf is LemonLime's"),
        ("problem.yaml", "data/secret", "../../problem.yaml is an ICPC package's"),
    ],
)
def test_tests_taken_out_of_their_package(tmp_path, config, folder, start):
    write_tree(tmp_path, {config: POLYGON})
    (notice,) = notices(tmp_path / folder, {})
    assert notice.startswith(start)
    assert notices(tmp_path / "mine", {}) == ()


def test_tests_outside_a_known_layout_are_used_if_it_has_none(tmp_path):
    (notice,) = notices(tmp_path, {"info.toml": "", "out/build.log": ""})
    assert notice.endswith(IN_ITS_PLACE)


def test_a_refusal_names_the_config_too(tmp_path):
    write_tree(tmp_path, {"problem.json": TPS, "tests/01": "", "files/01": "", "files/01.a": ""})
    with pytest.raises(PackageError, match=r"problem\.json is TPS's configuration, and is not read"):
        read_problem(tmp_path)
    with pytest.raises(PackageError, match="this is TPS's configuration"):
        read_problem(tmp_path / "problem.json")


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *((name, "a checker") for name in ("checker.cpp", "Check.exe", "spj_cpp.cpp", "prog/sumchk.cpp")),
        *((name, "a checker") for name in ("check/checker", "output_validator/validate.py")),
        *((name, "an interactor") for name in ("interactor.cpp", "interactive_lib.cpp", "check/manager.cpp")),
        *((name, "a grader") for name in ("sol/grader.cpp", "require/implementer.cpp", "grader/cpp/sum.cpp")),
    ],
)
def test_an_unused_program(tmp_path, name, kind):
    (notice,) = notices(tmp_path, {name: ""})
    assert notice.startswith(f"{name} looks like {kind}")


@pytest.mark.parametrize("name", ["3.q", "03", "I.3", "big/3.txt", "3.in.gz", "tests.zip", "out/x.big"])
def test_an_unpaired_file_that_may_be_a_test(tmp_path, name):
    (notice,) = notices(tmp_path, {name: ""})
    assert notice.startswith(f"not used, though it may be a test: {name};")


def test_a_link_to_more_tests(tmp_path):
    write_tree(tmp_path / "large", TESTS)
    (write_tree(tmp_path / "p", TESTS) / "large").symlink_to(tmp_path / "large")
    assert notices(tmp_path / "p", {}) == ("large is a link to a folder elsewhere, so no test in it is used",)


def test_clutter_gets_no_notice(tmp_path):
    names = [
        "sol2.cpp",
        "sol2.exe",
        "gen.py",
        "P1001.pdf",
        "in/README.md",
        "out/README.md",
        "notes.txt",
        "info",
    ]
    names += ["config", "pom.xml", "1.in~", "1.in.bak", "checkers_game.cpp", "class1.zip", "Makefile"]
    names += ["sol2.cbp", "sol2.depend", "venv/lib/python3.11/site-packages/lint/checker.py"]
    names += ["build/CMakeFiles/3.27.0/a.bin", "node_modules/x/config.json", "node_modules/x/Makefile.in"]
    assert notices(tmp_path, {**dict.fromkeys(names, "x"), "sol2": b"\x7fELF"}) == ()


def test_a_digit_in_the_folder_of_all_the_tests_makes_no_file_a_test(tmp_path):
    write_tree(tmp_path, {**{f"day1/{name}": text for name, text in TESTS.items()}, "day1/notes.txt": ""})
    assert read_problem(tmp_path).notices == ()
    (notice,) = read_problem(write_tree(tmp_path, {"day1/3.txt": ""})).notices
    assert "day1/3.txt;" in notice


@pytest.mark.parametrize(
    "package",
    [
        {"problem.yaml": "name: Sum\n", "data/secret/1.in": "1\n", "data/secret/1.ans": "1\n"},
        {"init.yml": "test_cases: [{in: 1.in, out: 1.out, points: 5}]\n", **TESTS},
    ],
    ids=["icpc", "dmoj"],
)
def test_our_settings_in_another_formats_package_get_a_notice(tmp_path, package):
    before = read_problem(write_tree(tmp_path, package)).notices
    write_tree(tmp_path, {"judgebox.yaml": "version: 1\ntime_limit: 9\n"})
    (added,) = set(read_problem(tmp_path).notices) - set(before)
    assert added.startswith("judgebox.yaml is not used")


def test_answers_that_are_all_empty_get_a_notice(tmp_path, sandbox):
    write_tree(tmp_path, TESTS | {"1.out": ""})
    assert open_problem(tmp_path, sandbox).notices == ()
    (notice,) = open_problem(write_tree(tmp_path, {"2.out": ""}), sandbox).notices
    assert "every answer is empty" in notice
