"""Flags and include folders, from options, judgebox.yaml, contest files and build.yaml."""

import json
import os
import shlex
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge import Overrides, grade, open_problem
from judge.base.blob import Blob
from judge.base.errors import InputError, PackageError
from judge.formats.catalog import load_problem
from judge.formats.exporting import WRITERS, export_problem
from judge.formats.plain.kit import write_kit
from judge.grading.overrides import apply_overrides
from judge.jobs import codec
from judge.jobs.cluster.messages import check_problem
from judge.jobs.keys import key_problem
from judge.languages import get_language, make_program
from judge.languages.flags import flags_for, with_flag_lines
from judge.languages.include_dirs import headers_named
from judge.model import BuildSettings, Problem
from tests.support import judge, testgen, write_tree

TESTS = {"p/1.in": "\n", "p/1.ans": "12\n"}
LIBRARY = {"lib/acl/all": "#include <acl/value.hpp>\n", "lib/acl/value.hpp": "#define TENS 1\n"}
USES_BOTH = '#include <stdio.h>\n#include <acl/all>\nint main(void) { printf("%d\\n", TENS * 10 + ONES); }\n'
WIDE = ("--time-limit", 20)


@pytest.fixture
def here(tmp_path):
    return write_tree(tmp_path, {**TESTS, **LIBRARY, "a.c": USES_BOTH})


def run(here, *args):
    return judge("run", "p", *args, *WIDE, cwd=here, env={"XDG_CONFIG_HOME": str(here / "config")})


def offered(problem, *folders):
    settings = apply_overrides(problem, Overrides(include_dirs=tuple(map(str, folders)))).build_settings
    return sorted(name for headers in settings.include_dirs for name in headers)


def test_options_reach_the_compiler_and_are_repeated(here):
    assert run(here, "a.c", "-Ilib", "-DONES=2").returncode == 0
    done = run(here, "a.c", "-I", "lib", "--flags", "-DONES=3 -Wall")
    assert "p, c -DONES=3 -Wall, " in done.stdout
    again = shlex.split(done.stdout.partition("run it again: ")[2].splitlines()[0])
    assert "1: WA" in judge(*again[1:], cwd=here).stdout


def test_a_missing_header_names_the_option(here):
    assert "-I DIR" in run(here, "a.c").stdout


def test_warnings_are_shown_only_with_debug(here):
    write_tree(here, {"w.c": '#include <stdio.h>\nint main(void) { int idle; puts("12"); }'})
    shown = [
        "w.c:2:22: warning: unused variable" in run(here, "w.c", *options).stdout
        for options in (("--debug",), ("--flags=-Wall",), ("--debug", "--flags=-Wno-unused-variable"))
    ]
    assert shown == [True, False, False]


def test_own_defaults_serve_run_and_stress_but_never_grade(here):
    files = {"config/judgebox/build.yaml": "include_dirs: ../../lib\nflags: -DONES=2\n"}
    write_tree(here, {**files, "gen.py": "print()", "class/ann/p.c": USES_BOTH})
    assert [run(here, "a.c", *more).returncode for more in ((), ("-DONES=3",))] == [0, 1]
    options = {"cwd": here, "env": {"XDG_CONFIG_HOME": str(here / "config")}}
    tools = ("--generator", "a.c", "--reference", "a.c", "--rounds", 2)
    assert "no failure in 2 rounds" in testgen("stress", *tools, "a.c", *WIDE, **options).stdout
    assert " CE" in judge("grade", "p", "--submissions", "class", "--out", "out", **options).stdout


@pytest.mark.parametrize("text", ["include_dirs: [gone]", "flags: O2", "flag: -O2", "flags: {cobol: -x}"])
def test_a_fault_in_own_defaults_names_the_file(here, text):
    done = run(write_tree(here, {"config/judgebox/build.yaml": text}), "a.c")
    assert (done.returncode, "build.yaml" in done.stderr) == (2, True)


def test_a_class_is_graded_again_when_a_header_or_a_flag_changes(here):
    contest = (
        "{version: 1, include_dirs: lib, time_limit: 20, problems: [{problem: p, flags: {c: -DONES=2}}]}"
    )
    write_tree(here, {"contest.yaml": contest, "class/ann/p.c": USES_BOTH})

    def total(*more):
        judge("grade", "contest.yaml", "--submissions", "class", "--out", "out", *more, cwd=here)
        return (here / "out/gradebook.csv").read_text().splitlines()[1].split(",").count("100") > 0

    assert [total(), total("--flags", "-UONES -DONES=3"), total()] == [True, False, True]
    header = here / "lib/acl/value.hpp"
    before = header.stat()
    header.write_text("#define TENS 2\n")
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not total()


def test_an_include_folder_must_not_hold_the_class(here):
    write_tree(here, {"lib/class/ann/p.c": ""})
    done = judge("grade", "p", "--submissions", "lib/class", "--out", "out", "-I", "lib", cwd=here)
    assert (done.returncode, "must not hold lib/class" in done.stderr) == (2, True)


def test_a_worker_gets_the_headers_with_the_problem(here, sandbox):
    overrides = Overrides(20, flags=("-DONES=2",), include_dirs=(str(here / "lib"),))
    contents = {}
    text = codec.dumps(
        open_problem(here / "p", sandbox, overrides).stripped(),
        lambda blob: contents.setdefault(blob.digest(), Blob(blob.read())).digest(),
    )
    (here / "lib").rename(here / "gone")
    sent = codec.loads(Problem, text, contents.get)
    assert grade(sent, make_program("a.c", USES_BOTH.encode()), sandbox).verdict == "AC"
    with pytest.raises(ValueError, match="leads out"):
        check_problem(replace(sent, build_settings=BuildSettings(include_dirs=({"../../x.h": b""},))))


def test_empty_settings_change_no_key(here):
    problem = load_problem(here / "p")
    assert key_problem(apply_overrides(problem, Overrides(flags=("",)))).key == key_problem(problem).key
    assert "build_settings" not in codec.dumps(problem.stripped())


@pytest.mark.parametrize("flag", ["--no-such-flag", "-fsyntax-only", "-include gone.h"])
def test_flags_that_build_nothing_are_je_and_not_a_zero(here, sandbox, flag):
    problem = open_problem(here / "p", sandbox, Overrides(flags=(flag,)))
    report = grade(problem, make_program("a.c", b"int main(void) {}"), sandbox)
    assert (report.verdict, flag in report.message) == ("JE", True)


def test_a_forced_header_comes_from_an_include_folder(here, sandbox):
    overrides = Overrides(20, flags=("-include acl/all -DONES=2",), include_dirs=(str(here / "lib"),))
    problem = open_problem(here / "p", sandbox, overrides)
    sources = (USES_BOTH.replace("#include <acl/all>", ""), "int main(void) { return TENS + undeclared; }")
    reports = [grade(problem, make_program("a.c", source.encode()), sandbox) for source in sources]
    assert [report.verdict for report in reports] == ["AC", "CE"]


@pytest.mark.parametrize("saved_as", ["utf-16", "utf-8-sig", "gbk"])
def test_a_header_may_be_saved_in_any_usual_encoding(here, sandbox, saved_as):
    # In GBK, the comment's last byte is a backslash.
    write_tree(
        here,
        {"lib/acl/value.hpp": "// 这是一个常用的头文件，请勿修改 乗\r\n#define TENS 1\r\n".encode(saved_as)},
    )
    problem = open_problem(
        here / "p", sandbox, Overrides(20, flags=("-DONES=2",), include_dirs=(str(here / "lib"),))
    )
    report = grade(problem, make_program("a.c", USES_BOTH.encode()), sandbox)
    assert (report.verdict, len(report.notices)) == ("AC", saved_as == "gbk")


def test_a_library_among_the_flags_is_linked(here, sandbox):
    source = b'int puts(), inet_net_pton();\nint main(int n) { n > 9 && inet_net_pton(); puts("12"); }'
    problem = open_problem(here / "p", sandbox, Overrides(20, flags=("-Wl,--as-needed -lresolv",)))
    assert grade(problem, make_program("a.c", source), sandbox).verdict == "AC"


def test_no_include_folder_offers_tests_or_solutions(here):
    code = "#include <stdio.h>\n"
    tests = {"q/input/1": code, "q/output/1": code, "q/solution.cpp": "int f();", "q/debug.h": ""}
    others = {"lib/tree.cpp": "int domain();", "lib/b.cpp": "int main () {}", "lib/grid": "#..#\n"}
    write_tree(here, {**tests, **others})
    (here / "lib/answer.h").symlink_to(here / "p/1.ans")
    (here / "lib/loop").symlink_to(here)
    problem = load_problem(here / "q")
    assert offered(problem, here / "q") == ["debug.h"]
    assert offered(problem, here / "q/output") == []
    assert offered(problem, here) == ["lib/acl/all", "lib/acl/value.hpp", "lib/tree.cpp"]


def test_the_compiler_cannot_see_the_include_folder_itself(here, sandbox):
    write_tree(here, {"lib/1.ans": "12"})
    problem = open_problem(here / "p", sandbox, Overrides(include_dirs=(str(here / "lib"),)))
    for name in ("1.ans", here / "lib/1.ans"):
        source = f'#include <acl/all>\nint main(void) {{ return\n#include "{name}"\n; }}'
        assert (
            "1.ans: No such file" in grade(problem, make_program("a.c", source.encode()), sandbox).compile_log
        )


def test_a_build_gets_only_the_headers_that_it_names():
    first = {"util.h": b"", "idle.h": b"", "maybe.h": b""}
    second = {"x/b.h": b'# include "../util.h"\n#include"c.h"', "x/c.h": b"#include <x/b.h>", "util.h": b""}
    named = headers_named((first, second), [b"#include <x/b.h>\n#if __has_include(<maybe.h>)"])
    assert sorted(named) == ["0/maybe.h", "1/util.h", "1/x/b.h", "1/x/c.h"]
    assert len(headers_named((first, second), [b"#include NAME"])) == 6


def test_a_folders_own_version_of_a_standard_header_beats_the_precompiled_one(here, sandbox):
    write_tree(here, {"lib/cassert": '#pragma once\n#define assert(x)\n#define OWN "12"\n'})
    problem = open_problem(here / "p", sandbox, Overrides(20, include_dirs=(str(here / "lib"),)))
    source = "#include <bits/stdc++.h>\nint main() {{ puts(OWN); }}\n#include <cassert>\n// {}"
    programs = (make_program("a.cpp", source.format(n).encode()) for n in range(2))
    assert [grade(problem, program, sandbox).verdict for program in programs] == ["AC", "AC"]


def test_too_many_headers_are_refused(here, monkeypatch):
    monkeypatch.setattr("judge.languages.include_dirs.MAX_HEADERS", 1)
    with pytest.raises(InputError, match="at most 1 headers"):
        offered(load_problem(here / "p"), here / "lib")


@pytest.fixture
def package(here):
    write_tree(here / "lib", {"tree.cpp": "int height();"}).rename(here / "p/lib")
    manifest = "{version: 1, include_dirs: [lib], flags: [-DONES=2, -DWORDS='\"a b\"']}"
    return write_tree(here / "p", {"judgebox.yaml": manifest, "samples/1.in": "\n", "samples/1.ans": "12\n"})


def test_judgebox_yaml_gives_flags_and_headers(package):
    done = run(package.parent, "a.c", "--json")
    assert (done.returncode, json.loads(done.stdout)["notices"]) == (0, [])
    assert "flags for c: -DONES=2 " in judge("show", package).stdout


@pytest.mark.parametrize(
    ("keys", "link", "cause"),
    [
        ("include_dirs: [../lib]", None, "outside this folder"),
        ("include_dirs: [/usr/include]", None, "outside this folder"),
        ("include_dirs: gone", None, "no folder `gone`"),
        ("include_dirs: [out]", ("out", "lib"), "outside the package"),
        ("include_dirs: [.]", ("out", "lib"), "outside the package"),
        ("include_dirs: [.]", ("value.h", "lib/acl/value.hpp"), "outside the package"),
        ("flags: -I ../lib", None, "-I cannot stand among flags"),
        ("python_env: /usr", None, "python_env"),
    ],
)
def test_judgebox_yaml_opens_nothing_outside_its_folder(here, keys, link, cause):
    write_tree(here, {"p/judgebox.yaml": f"version: 1\n{keys}"})
    if link:
        (here / "p" / link[0]).symlink_to(here / link[1])
    with pytest.raises(PackageError, match=cause):
        load_problem(here / "p")


@pytest.mark.parametrize("target", [*WRITERS, "kit"])
def test_an_export_carries_the_settings_or_says_that_it_cannot(package, tmp_path, target):
    problem, out = load_problem(package), tmp_path / "out"
    notices = write_kit(problem, out) if target == "kit" else export_problem(problem, target, out)
    assert "tree.cpp" in problem.build_settings.include_dirs[0]
    is_carried = target in ("plain", "kit")
    assert load_problem(out).build_settings == (problem.build_settings if is_carried else BuildSettings())
    for words in ("cannot hold the flags for cpp: -DONES=2", "cannot hold the include folders"):
        assert any(words in notice for notice in notices) != is_carried


def test_each_language_gets_its_own_flags():
    flags = with_flag_lines({}, ["c++23: -O3", "-DA -std=c++20 -std=c11", "rust: -C overflow-checks"])
    got = {name: " ".join(flags_for(flags, get_language(name))) for name in ("c", "cpp23", "rust", "java")}
    assert got == {
        "c": "-DA -std=c11",
        "cpp23": "-DA -std=c++20 -O3",
        "rust": "-C overflow-checks",
        "java": "",
    }


@pytest.mark.parametrize("line", ["O2", "-D'A", "python: -O", "cobol: -x", "-DA\0", "-Ilib", "-DA " * 2000])
def test_bad_flags_are_refused(line):
    with pytest.raises(InputError):
        with_flag_lines({}, [line])


@settings(max_examples=50)
@given(st.lists(st.text("aI =:'\"\\$é", max_size=6).map("-D{}".format), min_size=1, max_size=4))
def test_quoted_flags_come_back_word_for_word(words):
    assert with_flag_lines({}, [f"cpp: {shlex.join(words)}"]) == {"cpp": tuple(words)}
