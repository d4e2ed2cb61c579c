"""What all commands share: repeated options, and streams that nobody reads."""

import argparse
import os
import subprocess
import sys
from importlib import import_module

import pytest

from judge.cli import options
from tests.judge.contest.contests import RIGHT, Contest

COMMANDS = [(tool, name) for tool in ("judge", "testgen") for name in import_module(f"{tool}.cli").COMMANDS]


def may_be_overridden(action):
    numbers = (int, float, options.positive_number, options.positive_integer)
    return action.type in numbers or action.dest in ("out", "broker", "port")


@pytest.mark.parametrize(("tool", "command"), COMMANDS)
def test_an_option_that_takes_one_name_refuses_a_second(tool, command, capsys):
    parser = argparse.ArgumentParser()
    import_module(f"{tool}.cli.{command}").add_arguments(parser)
    for action in parser._actions:
        if action.option_strings and type(action) is argparse._StoreAction and not may_be_overridden(action):
            flag = action.option_strings[-1]
            examples = {"encoding": ("gbk", "cp932"), "url": ("https://a.example", "https://b.example")}
            first, second, *_ = action.choices or examples.get(flag.rpartition("-")[2], "12")
            with pytest.raises(SystemExit, match="2"):
                import_module(f"{tool}.cli").main([command, flag, first, f"{flag}={second}"])
            assert f"{flag}: given twice" in capsys.readouterr().err


def test_a_second_number_is_used_with_a_notice(tmp_path):
    contest = Contest(tmp_path, {"an.py": RIGHT})
    assert "the last is used, for every problem" in contest.grade("--time-limit", 7).stderr
    assert "Limits: 7 s" in (contest.out / "students/an.html").read_text()


def test_the_same_value_may_be_repeated(capsys):
    main = import_module("judge.cli").main
    assert main(["show", "csp202406c", "--statement", "zh", "--statement", "zh"]) == 0
    assert "输入" in capsys.readouterr().out


def run_with(redirection, *arguments):
    """Descriptor 0 starts as the writing end of a pipe whose reader has left."""
    reader, writer = os.pipe()
    os.close(reader)
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", sys.executable, *map(str, arguments)]
    with open(writer) as abandoned:
        return subprocess.run(command, stdin=abandoned, capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize("redirection", ["<&- >&- 2>&-", ">&0 2>&0", "2>/dev/full"])
def test_a_dead_stream_costs_no_gradebook(tmp_path, redirection):
    contest = Contest(tmp_path, {"an.py": RIGHT, "notes.txt": ""})
    assert run_with(redirection, "-m", "judge", *contest.arguments("--time-limit", 20)).returncode == 0
    assert contest.totals() == {"an": "100"}
    assert contest.query("SELECT student FROM scores") == [("an",)]


def test_output_that_is_lost_to_a_full_disk_is_reported_once_the_work_is_done(tmp_path):
    contest = Contest(tmp_path, {"an.py": RIGHT})
    done = run_with(">/dev/full", "-m", "judge", *contest.arguments("--time-limit", 20))
    assert done.stderr.endswith("judge: cannot write to stdout: No space left on device\n")
    assert (done.returncode, contest.totals()) == (3, {"an": "100"})


@pytest.mark.parametrize("redirection", ["2>&-", "2>&0"])
def test_an_error_keeps_its_status_and_stays_out_of_stdout(redirection):
    done = run_with(redirection, "-m", "judge", "show", "nowhere")
    assert (done.returncode, done.stdout) == (2, "")


def test_no_file_takes_the_place_of_a_closed_stream():
    code = "from judge.base.streams import *; guard_streams(); exit(os.open(os.devnull, os.O_RDONLY))"
    assert run_with("<&- >&- 2>&-", "-c", code).returncode > 2


def test_a_non_blocking_pipe_gets_all_of_the_text():
    code = "from judge.base.streams import *; os.set_blocking(1, False); guard_streams(); print('x' * 10**6)"
    assert len(run_with("", "-c", code).stdout) == 10**6 + 1
