"""Precompiled headers change nothing but the time."""

import os
import subprocess
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.cluster_rig import eventually
from judge.base.errors import CompileError
from judge.languages import build, find_toolchain, lean_header, make_program
from judge.languages.layout import lay_out
from judge.languages.precompiled import find_shortcut, precompiled_header
from judge.model import Limits
from tests.support import require

pytestmark = pytest.mark.slow

STREAMS = "#include <iostream>\n"
USING = "using namespace std;\n"
ALL = "#include <bits/stdc++.h>\n"


def header_for(source, sandbox):
    toolchain = find_toolchain("cpp")
    layout = lay_out(make_program("a.cpp", source.encode()), toolchain.language)
    return precompiled_header(toolchain, toolchain.language.flags, layout, sandbox)


@pytest.mark.parametrize(
    ("source", "uses_header", "output"),
    [
        (f"// a\n/* b */ {ALL}{ALL}int main() {{ std::cout << std::gcd(4, 6); }}", True, b"2"),
        (f"#define NDEBUG\n{ALL}int main() {{ assert(false); std::cout << 1; }}", False, b"1"),
        ("#include <cstdio>\nint main() { std::vector<int> v; }", False, None),
        (f"// \\\n{ALL}int main() {{ std::vector<int> v; }}", False, None),
    ],
)
def test_the_precompiled_header_changes_only_the_time(sandbox, source, uses_header, output):
    require("g++")
    eventually(lambda: header_for(ALL, sandbox))  # Another test process may be making it.
    assert (header_for(source, sandbox) is not None) == uses_header
    try:
        executable = build(make_program("a.cpp", source.encode()), sandbox)
    except CompileError:
        assert output is None
    else:
        assert sandbox.run(executable.command(Limits(cpu_seconds=20))).stdout.read() == output
        # A compiler that takes the precompiled header opens none of the headers within it.
        assert (b"stl_vector.h" not in (executable.folder / "program.d").read_bytes()) == uses_header


def shortcut_for(source, sandbox, *flags, language="cpp"):
    require("g++")
    toolchain = find_toolchain(language)
    layout = lay_out(make_program("a.cpp", source.encode()), toolchain.language)
    return find_shortcut(toolchain, (*toolchain.language.flags, *flags), layout, sandbox)


@pytest.fixture(scope="module")
def built(sandbox):
    """Builds afresh, with every header at hand."""
    for opening in (ALL, STREAMS):
        eventually(lambda opening=opening: shortcut_for(opening, sandbox).header)
    eventually(lambda: header_for(ALL, sandbox))

    def fresh(source, *flags):
        program = make_program("a.cpp", f"{source}// {os.urandom(8).hex()}\n".encode())
        return build(replace(program, flags=flags), sandbox)

    return fresh


@pytest.mark.parametrize("opening", [ALL, f"{STREAMS}#include <algorithm>\n#include <map>\n"])
def test_a_shortcut_gives_the_plain_compilers_very_bytes(built, sandbox, tmp_path, opening):
    source = f"""{opening}{USING}#include <string.h>
        #define int long long
        int before[5], path[100000000], after[5];
        map<string, int> seen;
        signed main() {{
            for (string word; cin >> word;) path[seen[word]++] = strlen(word.c_str());
            sort(path, path + 9);
            cout << before[seen.size()] + after[0] << endl;
        }}"""
    folder = built(source).folder
    assert shortcut_for(source, sandbox).header
    assert b"ios_base.h" not in (folder / "program.d").read_bytes()
    (tmp_path / "solution.cpp").write_text(source)
    toolchain = find_toolchain("cpp")
    plain = [toolchain.programs["cxx"], *toolchain.language.flags, "-o", "program", "./solution.cpp"]
    subprocess.run(plain, cwd=tmp_path, check=True)
    assert (folder / "program").read_bytes() == (tmp_path / "program").read_bytes()


@pytest.mark.parametrize(
    ("rest", "complaint"),
    [
        ("int future; int main() { return future; }", "ambiguous"),
        ("int any; int main() { return any; }", "ambiguous"),  # The lean header has the word, in bitset.
        ("int beta; int main() { return beta; }", "ambiguous"),
        ("int filesystem; int main() { return filesystem; }", "ambiguous"),
        ("int main() { int ATOMIC_INT_LOCK_FREE; }", "expected unqualified-id"),
        ("#define NAME(a) a##ure\nint NAME(fut); int main() { return NAME(fut); }", "ambiguous"),
        ("using namespace pmr; int new_delete_resource; int main() { return new_delete_resource; }", "ambig"),
        ("int y1; int main() {}", "redeclared"),
    ],
)
def test_a_name_that_clashes_with_the_whole_header_is_still_an_error(built, rest, complaint):
    with pytest.raises(CompileError) as caught:
        built(ALL + USING + rest)
    assert complaint in caught.value.log


def test_iostream_brings_no_other_header(built):
    with pytest.raises(CompileError) as caught:
        built(STREAMS + "int main() { std::map<int, int> counts; }")
    assert "is not a member of" in caught.value.log


def test_what_the_lean_header_cannot_compile_is_compiled_again(built, sandbox):
    source = ALL + USING + "int main() { cout << (2min + 3s).count(); }"
    assert shortcut_for(source, sandbox).header
    assert sandbox.run(built(source).command(Limits(cpu_seconds=20))).stdout.read() == b"123"


def test_a_warning_that_points_into_the_library_names_the_users_own_include(built):
    log = built(f"\n\n{STREAMS}int main() {{ std::uncaught_exception(); }}").log
    assert "from a.cpp:3" in log
    assert "header.h" not in log


@pytest.mark.parametrize(
    ("source", "flags"),
    [
        (f"#define int long long\n{ALL}", ()),
        (f"#pragma GCC optimize(3)\n{STREAMS}", ()),
        (f"// \r#define NDEBUG\n{ALL}", ()),
        (f"{ALL}#define int long long\n#include <thread>\n", ()),
        (f'{ALL}#include "debug.h"\n', ()),
        (f"{ALL}#define NDEBUG\n{ALL}", ()),
        (f"{ALL}#pragma pack(1)\n", ()),
        (f"{ALL}template <> struct std::hash<char *> {{}};", ()),
        (f"{ALL}namespace std {{ int x; }}", ()),
        (ALL, ("-O0",)),
        (ALL, ("-g",)),
        (ALL, ("-DNAME=a##b",)),
        (STREAMS, ("-include", "vector")),
    ],
)
def test_where_a_shortcut_could_show_there_is_none(sandbox, source, flags):
    assert shortcut_for(source, sandbox, *flags) is None


def test_a_file_that_flags_include_first_rules_out_the_whole_header_too(sandbox):
    require("g++")
    toolchain = find_toolchain("cpp")
    layout = lay_out(make_program("a.cpp", ALL.encode()), toolchain.language)
    flags = (*toolchain.language.flags, "-include", "cstdio")
    assert not any(precompiled_header(toolchain, flags, layout, sandbox) for _ in range(6))


@given(st.integers(0, 6), st.sampled_from(["\n", "\r\n", "\r", " \t\n"]))
def test_a_name_is_seen_across_a_line_splice(cut, ending):
    source = f"{ALL}int {'future'[:cut]}\\{ending}{'future'[cut:]};"
    assert b"future" in lean_header.names_in(source.encode())


def test_a_probe_that_stopped_early_is_not_believed():
    words = [b"future", b"last"]
    early = b"lean:1:3: error: a\nlean:2:3: error: b\n"
    assert lean_header.missing_names(set(), words, early) is None
    assert lean_header.missing_names({b"M"}, words, early + b"whole:2:3: error: b\n") == {b"M", b"future"}
