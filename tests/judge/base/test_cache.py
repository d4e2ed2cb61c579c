import os

import pytest

from judge.base.cache import ValueCache, cache_folder


@pytest.fixture
def values(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return ValueCache("test")


def test_a_value_is_made_once(values):
    assert (values.once("key", lambda: [1, "é"]), values.once("key", pytest.fail)) == ([1, "é"], [1, "é"])


def test_a_damaged_value_is_made_again(values):
    values.put("key", 1)
    (cache_folder("values-test") / "key").write_text("")
    assert values.once("key", lambda: 2) == 2


def test_only_unused_values_are_evicted(values):
    values.put("old", 1)
    values.put("used", 2)
    for path in cache_folder("values-test").iterdir():
        os.utime(path, (0, 0))
    values.get("used")
    values.put("new", 3)
    assert [values.get(key) for key in ("old", "used", "new")] == [None, 2, 3]


def test_a_cache_that_cannot_be_used_costs_only_time(values, tmp_path):
    (tmp_path / "judgebox").write_text("not a folder")
    assert values.once("key", lambda: 1) == 1
