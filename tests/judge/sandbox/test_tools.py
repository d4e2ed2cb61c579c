"""Compilers and a package's programs may start processes, and are contained all the same."""

import json
import os

import psutil
import pytest

from tests.judge.sandbox.places import c_program
from tests.support import require

pytestmark = pytest.mark.slow

DRIVER = """
import json, sys
from judge.base.errors import CompileError
from judge.languages import build, load_program
from judge.model import Limits
from judge.sandbox import Profile, open_sandbox

path, tier, cpu_seconds, compile_seconds, memory_mib, *args = sys.argv[1:]
with open_sandbox(no_sandbox=tier == "none") as sandbox:
    try:
        executable = build(load_program(path), sandbox, limits=Limits(float(compile_seconds), 512))
    except CompileError as error:
        sys.exit(print(json.dumps({"log": error.log})))
    limits = Limits(float(cpu_seconds), int(memory_mib), wall_seconds=120)
    for _ in range(2):
        run = sandbox.run(executable.command(limits, args=args, profile=Profile.TOOL, collect=True))
print(json.dumps({"limit": run.limit, "output": run.stdout.read().decode(), "files": list(run.files)}))
"""
BURN = "while (clock() < CLOCKS_PER_SEC / 5);"


def run_tool(place, source, *args, name="a.c", cpu_seconds=30, compile_seconds=60, memory_mib=2048):
    path = place.folder({name: source}) / name
    limits = (str(cpu_seconds), str(compile_seconds), str(memory_mib))
    output, messages = place.python("-c", DRIVER, path, place.tier, *limits, *args)
    assert output, messages
    return json.loads(output)


def processes_marked(mark):
    return [found for found in psutil.process_iter(["cmdline"]) if mark in (found.info["cmdline"] or ())]


def test_forking_in_a_loop_is_stopped(isolated):
    mark = os.urandom(8).hex()
    source = c_program("for (int i = 0; i < 400; i++) if (fork() == 0) break; sleep(60);")
    assert run_tool(isolated, source, mark)["limit"] == "tasks"
    assert not processes_marked(mark)


def test_a_sleeping_child_does_not_survive(isolated, unsandboxed):
    mark = os.urandom(8).hex()
    # The middle process leaves at once, so that the sleeper is nobody's descendant.
    source = c_program("if (fork() == 0) { setsid(); if (fork() == 0) sleep(60); _exit(0); } wait(0);")
    assert run_tool(isolated, source, mark)["limit"] is None
    assert not processes_marked(mark)
    run_tool(unsandboxed, source, mark)
    survivors = processes_marked(mark)
    for survivor in survivors:
        survivor.kill()
    assert survivors


def test_cpu_time_of_children_that_nobody_waits_for_is_counted(place):
    source = c_program(
        "signal(SIGCHLD, SIG_IGN);"
        f"for (int i = 0; i < 10; i++) {{ if (fork() == 0) {{ {BURN} _exit(0); }} wait(0); }}"
    )
    assert run_tool(place, source, cpu_seconds=1)["limit"] == "cpu"


def test_memory_spread_over_children_is_added_up(place):
    source = c_program(
        "fork(); fork(); volatile char *p = malloc(60 << 20);"
        "for (int i = 0; i < 60 << 20; i += 4096) p[i] = 1; sleep(60);"
    )
    assert run_tool(place, source, memory_mib=128)["limit"] == "memory"


def test_awkward_leftovers_are_neither_collected_nor_kept(isolated):
    source = c_program(
        'if (access("shut", F_OK) == 0) puts("stale"); mkdir("shut", 0700); creat("shut/file", 0);'
        'symlink("/etc/ld.so.cache", "link"); symlink("/usr", "folder-link"); creat("plain", 0600);'
    )
    assert run_tool(isolated, source) == {"limit": None, "output": "", "files": ["plain", "shut/file"]}


def test_a_very_deep_folder_is_over_the_limit_and_removed(isolated):
    source = c_program(
        'if (access("d", F_OK) == 0) puts("stale");'
        'for (int i = 0; i < 3000; i++) mkdir("d", 0700), chdir("d");'
    )
    assert run_tool(isolated, source) == {"limit": "files", "output": "", "files": []}
    assert not list((isolated.home / "cache/judgebox/work").iterdir())


def test_a_template_explosion_is_a_compile_error(place):
    require("g++")
    source = """
        template <int N, class T> struct A { enum { v = A<N - 1, T *>::v + A<N - 1, A<0, T>>::v }; };
        template <class T> struct A<0, T> { enum { v = 0 }; };
        int main() { return A<40, int>::v; }"""
    assert "the compiler needed more than" in run_tool(place, source, name="a.cpp", compile_seconds=1)["log"]
