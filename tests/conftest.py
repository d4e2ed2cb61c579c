import compileall
import os
import re
import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.support import ROOT

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# Tests keep away from the user's cache and settings, and share their own cache between runs.
os.environ["XDG_CACHE_HOME"] = str(ROOT / ".pytest_cache" / "cache-home")
os.environ["XDG_CONFIG_HOME"] = str(ROOT / ".pytest_cache" / "config-home")
os.environ.pop("JUDGE_BROKER", None)

# A shell starts background jobs with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# These and all property tests are `slow`, in addition to what is marked in place.
SLOW = (
    "tests/judge/jobs/cluster/test_connection.py",
    "tests/judge/jobs/cluster/test_failures.py",
    "tests/judge/jobs/cluster/test_grading.py",
    "tests/judge/jobs/cluster/test_messages.py::test_a_worker",
    "tests/judge/jobs/cluster/test_messages.py::test_a_grader",
    "tests/judge/jobs/test_resuming.py",
    "tests/judge/languages/test_building.py",
    "tests/judge/languages/test_sources.py::test_java",
    "tests/test_project.py::test_the_wheel",
)


def pytest_configure(config):
    # Under PYTHONDONTWRITEBYTECODE, or as another user, each command would compile its modules anew.
    if not hasattr(config, "workerinput"):
        for package in ("judge", "testgen", "reference"):
            compileall.compile_dir(ROOT / package, quiet=2, rx=re.compile(r"testgen/template/"))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        is_property_test = getattr(item.function, "is_hypothesis_test", False)
        if is_property_test or item.nodeid.startswith(SLOW):
            item.add_marker("slow")
    # A long test that starts last would keep one core busy and the other idle.
    items.sort(key=lambda item: item.get_closest_marker("early") is None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_if_skipped_in_ci((yield))


def _fail_if_skipped_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI allows no skip: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def sandbox():
    from judge.sandbox import open_sandbox

    with open_sandbox() as opened:
        yield opened
