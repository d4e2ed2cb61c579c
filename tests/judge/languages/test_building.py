"""The build cache and the user's own languages."""

import json
import os
import shutil

import pytest

from judge.base.errors import CompileError
from judge.languages import build, cache, load_program, make_program
from judge.model import Limits
from tests.support import judge, require, write_tree

PRINTS_VALUE = '#include <stdio.h>\n{}\nint main(void) {{ printf("%d\\n", VALUE); }}\n'


@pytest.fixture
def run(tmp_path):
    """Judges a source against the answer 1, under a languages.toml."""

    def judged(config, name, source, *flags):
        files = {"p/1.in": "\n", "p/1.ans": "1\n", "config/judgebox/languages.toml": config, name: source}
        env = {"XDG_CONFIG_HOME": str(write_tree(tmp_path, files) / "config")}
        return judge("run", tmp_path / "p", tmp_path / name, "--json", "--time-limit", 20, *flags, env=env)

    return judged


def verdict(done):
    return json.loads(done.stdout)["verdict"]


def test_a_source_is_compiled_once_whatever_its_name(sandbox):
    source = f"int main(void) {{}} // {os.urandom(8).hex()}".encode()
    first = build(make_program("a.c", source), sandbox)
    made_at = (first.folder / "program").stat().st_mtime_ns
    second = build(make_program("b.c", source), sandbox)
    assert (second.folder, (second.folder / "program").stat().st_mtime_ns) == (first.folder, made_at)


def test_a_static_build_runs_threads(sandbox):
    source = b'#include <cstdio>\n#include <thread>\nint main() { std::thread([] { puts("ok"); }).join(); }'
    executable = build(make_program("a.cpp", source), sandbox, static=True)
    assert sandbox.run(executable.command(Limits(cpu_seconds=20))).stdout.read() == b"ok\n"


def test_a_changed_flag_rebuilds(run):
    source = PRINTS_VALUE.format("")
    assert [verdict(run(f'[c]\nflags = ["-DVALUE={n}"]', "a.c", source)) for n in (1, 2)] == ["AC", "WA"]


@pytest.mark.parametrize("include", ['#include "headers/value.h"', "#include <value.h>"])
def test_a_changed_header_rebuilds(run, tmp_path, include):
    config = f'[c]\npaths = ["{tmp_path}/headers"]\nflags = ["-isystem", "{tmp_path}/headers"]'
    for value, expected in (("1", "AC"), ("22", "WA"), ("1 ", "AC")):
        write_tree(tmp_path, {"headers/value.h": f"#define VALUE {value}\n"})
        assert verdict(run(config, "a.c", PRINTS_VALUE.format(include))) == expected


def test_a_changed_compiler_rebuilds(run, tmp_path):
    compiler = tmp_path / "tools/bin/mycc"
    for value, expected in (("1", "AC"), ("22", "WA")):
        write_tree(
            tmp_path, {"tools/bin/mycc": f'#!/bin/sh\nexec {shutil.which("gcc")} -DVALUE={value} "$@"\n'}
        )
        compiler.chmod(0o755)
        assert verdict(run(f'[c]\nprograms.cc = ["{compiler}"]', "a.c", PRINTS_VALUE.format(""))) == expected


def test_a_broken_compiler_is_je_and_not_ce(run):
    done = run('[c]\nflags = ["--no-such-flag"]', "a.c", "int main(void) {}")
    assert (done.returncode, verdict(done)) == (3, "JE")
    assert "self-test" in done.stdout


@pytest.mark.parametrize(
    ("compiler", "name", "source"),
    [
        ("go", "a.go", "package solution\n"),
        ("rustc", "a.rs", '#![crate_type = "lib"]\n'),
        ("fpc", "a.pas", "unit solution; interface implementation end."),
    ],
)
def test_a_library_is_ce_and_not_je(run, compiler, name, source):
    require(compiler)
    assert verdict(run("", name, source)) == "CE"


def test_a_programs_own_dependency_files_are_not_believed(sandbox, tmp_path):
    program = load_program(
        write_tree(tmp_path, {"run": "", "build": "echo /etc/passwd > made.d", "own.d": "/a\0"})
    )
    assert "passwd" not in (build(program, sandbox).folder.parent / "build.json").read_text()


def test_a_build_cannot_bloat_the_judge(sandbox, tmp_path):
    script = "for n in $(seq 70); do head -c 1000000 /dev/urandom > $n; done"
    with pytest.raises(CompileError, match="files"):
        build(load_program(write_tree(tmp_path, {"run": "", "build": script})), sandbox)


def test_a_missing_compiler_is_one_line(run):
    done = run('[c]\nprograms.cc = ["no-such-cc"]', "a.c", "")
    assert (done.returncode, done.stderr) == (2, "judge: C needs no-such-cc, which is not installed\n")


def test_users_add_a_language(run):
    config = '[shell]\nextensions = [".sh"]\nprograms.sh = ["bash"]\nrun = ["{sh}", "{folder}/{entry}"]'
    done = run(config.encode("utf-8-sig"), "a.sh", "echo 1")
    assert (verdict(done), json.loads(done.stdout)["language"]) == ("AC", "shell")


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("[c", "at end of document"),
        ('[c]\nflag = ["-O3"]', "[c] flag: unknown key"),
        ('[c]\nflags = "-O3"', "must be a list of strings"),
        ('[x]\nname = "X"', "needs `run`"),
        ('[c]\nlike = "cpp"', "cycle"),
        ('[c]\nout_of_memory = "("', "out_of_memory"),
        ("flags = 1", "language's table"),
        (b"\xff\xfeA", "not text"),
        ("[c]\nenv = 1", "env: must be a table"),
        ('[c]\nany_encoding = "yes"', "any_encoding: must be true or false"),
        ('[c]\nuses = [{find = ["("]}]', "[c] uses"),
        ("[c]\nuses = [{files = []}]", "find: is missing"),
    ],
)
def test_a_bad_config_is_named(run, config, cause):
    done = run(config, "a.c", "")
    assert done.returncode == 2
    assert "languages.toml" in done.stderr and cause in done.stderr


def test_unused_builds_are_evicted(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    old, used = cache.store("old", {}, ""), cache.store("used", {}, "")
    for path in (old.folder.parent, used.folder.parent, old.folder.parents[1] / ".evicted"):
        os.utime(path, (0, 0))
    cache.look_up("used")
    cache.store("new", {}, "")
    assert (cache.look_up("old"), cache.look_up("used")) == (None, used)
