from types import SimpleNamespace

import pytest

from judge import Program, open_problem
from judge.authoring import build
from testgen.search import Inputs, ProgramUnderTest, Tools
from testgen.slow import slowest_inputs
from testgen.slow.timing import TimedProgram
from tests.support import testgen
from tests.testgen.sum_package import FILES, write_package

READ = "items = list(map(int, input().split()))\n"
SUM = "print(sum(items))\n"
VALIDATOR = READ + "exit(42 if 0 < len(items) <= 500 and 0 < min(items) <= max(items) <= 1000 else 1)"
LIMITED = {
    "problem.yaml": FILES["problem.yaml"].replace(
        "time_limit: 2", "time_limit: 0.4, time_resolution: 0.1, memory: 100"
    ),
    "input_validators/check.py": VALIDATOR,
}
LARGE_TEST = {"generators/plan.yaml": FILES["generators/plan.yaml"] + "stress: [gen.py n=500]\n"}

pytestmark = pytest.mark.slow


@pytest.fixture
def search(tmp_path, sandbox):
    def search(sources, changes=(), seconds=600, jobs=2):
        write_package(tmp_path, {**LIMITED, **dict(changes)})
        assert testgen("build", tmp_path).returncode == 0
        problem = open_problem(tmp_path, sandbox)
        programs = {
            name: ProgramUnderTest(
                problem,
                build(Program(name, "python3", {"a.py": (READ + text + SUM).encode()}), sandbox),
                sandbox,
            )
            for name, text in sources.items()
        }
        with Inputs(problem, sandbox, "1", Tools()) as inputs:
            result = slowest_inputs(inputs, programs, seed="1", seconds=seconds, jobs=jobs)
            for each in result.found.values():
                assert (
                    inputs.checked(each.test.case.input, None, "").answer.read()
                    == each.test.case.answer.read()
                )
                if origin := each.test.origin:
                    assert (
                        inputs.programs.generate(origin.line, origin.seed).read()
                        == each.test.case.input.read()
                    )
        return result

    return search


def items(slowest):
    return list(map(int, slowest.test.case.input.read().split()))


def test_each_kind_of_failure_at_the_limits_is_found_from_tiny_tests(search):
    result = search(
        {
            "slow": "while len(items) == 500: pass\n",
            "slow if sorted": "while len(set(items)) > 400 and items == sorted(items): pass\n",
            "overflow": "items = [sum(items) % 500_000]\n",
            "short array": "([0] * 500)[len(items)]\n",
            "greedy": "room = b'x' * (len(items) // 500 * 200_000_000)\n",
            "wrong and greedy": "if len(items) == 500: items, room = [0], b'x' * 105_000_000\n",
        }
    )
    verdicts = [each.failure.result.verdict for each in result.found.values()]
    assert verdicts == ["TLE", "TLE", "WA", "RE", "MLE", "MLE"]
    assert items(result.found["overflow"]) == [1000] * 500
    slow = result.found["slow"]
    assert str(slow.test.origin.line) == "gen.py n=500"
    assert slow.failure.case.limits.cpu_seconds == 0.4 and slow.cpu_ms >= 600
    assert slow.failure.result.message == "far over the limit of 0.4 s"


def test_limit_that_is_exceeded_without_the_margin_is_no_failure(search):
    sources = {"close": "room = b'x' * (len(items) // 500 * 105_000_000)\n"}
    close = search(sources, {"input_validators/check.py": None, **LARGE_TEST}).found["close"]
    assert len(items(close)) == 500 and close.failure is None


def test_input_that_the_reference_fails_is_reported_and_blames_nobody(search):
    crash = "assert len(items) < 100\n"
    changes = {"submissions/accepted/fast.py": READ + crash + SUM}
    result = search({"same": crash + "assert len(items) < 50\n"}, changes)
    assert "the reference fast.py gets RE on a valid input" in result.notices[0]
    assert 50 <= len(items(result.found["same"])) < 100


def test_validator_that_runs_out_of_memory_shows_no_limit(search):
    validator = READ + "if len(items) > 100: bytes(10**15)\nexit(42 if set(items) <= set(range(1000)) else 1)"
    result = search({"slow": "while len(items) > 9: pass\n"}, {"input_validators/check.py": validator})
    assert result.found["slow"].failure is None
    assert "no limit on a length in the input, so that stays at 9," in result.notices[0]


def test_generator_also_runs_with_one_number_left_low(search):
    changes = {
        "generators/gen.py": "import sys\nprint(*[sys.argv[2]] * int(sys.argv[1]))\n",
        "generators/plan.yaml": FILES["generators/plan.yaml"].replace("n=3", "3 7").replace("n=9", "9 7"),
    }
    found = search({"wrong": "items += [1] * (items == [7] * 500)\n"}, changes).found["wrong"]
    assert found.failure and str(found.test.origin.line) == "gen.py 500 7"


def test_runs_that_show_a_failure_cost_none_of_the_time(search, monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    run_on = TimedProgram.run_on

    def run_for_a_minute(program, test):
        run_on(program, test)
        clock.now += 60

    monkeypatch.setattr(TimedProgram, "run_on", run_for_a_minute)
    for module in ("budget", "search"):
        monkeypatch.setattr(f"testgen.slow.{module}.time", clock)
    result = search(dict.fromkeys("abc", "assert len(items) < 10\n"), seconds=30, jobs=1)
    assert [bool(each.failure) for each in result.found.values()] == [True] * 3 and not result.notices


def test_without_a_validator_nothing_grows(search):
    result = search({"slow": "while len(items) > 9: pass\n"}, {"input_validators/check.py": None})
    assert result.found["slow"].failure is None and len(items(result.found["slow"])) <= 9
    assert "there is no validator" in result.notices[0]


def test_search_that_runs_out_of_time_says_so(search):
    result = search({"right": ""}, seconds=1e-6)
    assert not result.found and "1 program ran on fewer than 3 large inputs" in result.notices[0]
