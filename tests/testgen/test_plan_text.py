"""Adding an entry to a plan keeps every other byte."""

from random import Random

import pytest
import yaml

from judge.base.blob import Blob
from judge.base.documents import parse_yaml
from judge.base.errors import InputError
from testgen.plan_text import plan_line, with_test

NEW = 'secret/a/new: {input: "1\\n"}'


def added(plan):
    return with_test(plan.encode(), "plan", "secret/a/new", {"input": "1\n"}).decode()


@pytest.mark.parametrize(
    "marked",
    [
        "tests:\n  secret/a/1: g  # one\n<  @\n>\n  # b\n  secret/b/1: g\nstress: [g]\n",
        "tests:\n    secret/a/1:\n        run: g\n<    @\n>    # b\n    secret/b/1: g\n",
        "tests:\r\n  secret/a/1: g\r\n<  @\r\n>",
        "tests:\n  secret/a/1: g<\n  @>",
        "tests:\n  sample/1: &one {input: x}\n  secret/a/1: *one\n<  @\n>  secret/b/1: g\n",
        "tests:\n  sample/1: g\n  secret/b/1: g\n<  @\n>  invalid_input/1: g\n",
        "tests:\n  secret/a/1:\n    input: |\n      1\n      # 2\n<  @\n>\nseed: 1\n",
        "tests:\n  secret/a/1:\n    input: |+\n      1\n\n<  @\n>seed: 1\n",
        "tests:\n<  @\n>  secret/a/1:\n    input: |\n      1",
        "tests: {<@>}  # none\n",
        "tests: {secret/a/1: g<, @>, secret/b/1: g}\n",
        "tests: {\n  secret/a/1: g<,\n  @>,  # one\n}\n",
        "version: 2  # two\n<tests:\n  @\n># end\n",
        "---\nstress:\n- g\n<tests:\n  @\n>...\n",
        '{"version": 2<, tests: {@}>}',
        "\ufeff# 😀 题\ntests:\n  secret/a/1: g\t# é\n<  @\n>\x1a",
    ],
)
def test_the_entry_goes_after_the_last_of_its_folder(marked):
    """What is added stands between < and >."""
    start, new, end = marked.replace(">", "<").split("<")
    assert added(start + end) == start + new.replace("@", NEW) + end


def test_a_plan_whose_tests_come_from_a_merge_is_refused():
    with pytest.raises(InputError, match="plain `tests:` map"):
        added("<<: {tests: {secret/a/1: g}}\n")


def test_a_line_for_the_plan():
    assert plan_line("secret/x", Blob("é😀".encode())) == (
        'secret/x: {input: "\\u00e9\\U0001f600", exact: true}'
    )
    assert [plan_line("secret/x", Blob(data)) for data in (b"1" * 1001, b"\xff\n", b"\0\n")] == [None] * 3


def test_any_plan_keeps_its_bytes_and_gains_the_entry():
    random = Random(15)

    def text(letters):
        return "".join(random.choices(letters, k=random.randrange(12)))

    for _ in range(120):
        codec = random.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "gbk", "cp932"])
        tests = {
            f"secret/{random.choice('abc')}/{number}": {"input": text("1 \n\n#:{表能'")}
            for number in range(random.randrange(4))
        }
        document = dict(random.sample([("version", 2), ("tests", tests), ("stress", ["表 g"])], 2))
        written = yaml.safe_dump(
            document,
            allow_unicode=True,
            default_flow_style=random.choice([True, False, None]),
            default_style=random.choice([None, None, "|", '"']),
            indent=random.randrange(2, 6),
            width=random.choice([20, 80]),
            line_break=random.choice(["\n", "\r\n"]),
        )
        plan = f"# 这是测试数据的生成计划\n{written}".encode(codec, "replace")
        encoding = None if codec.startswith("utf") else codec
        keys = {"input": text('1\n\r\t"\\\x7f\x85\u2028\ufeffé😀{}#'), "naive": False, "args": ["1", "no"]}
        edited = with_test(plan, "plan", "secret/b/new", keys, encoding)

        before, after = (parse_yaml(each, "plan", None, encoding).value for each in (plan, edited))
        assert after["tests"].pop("secret/b/new") == keys
        assert after == {"tests": {}, **before}
        assert list(after["tests"]) == list(before.get("tests", {}))
        same = next((index for index, byte in enumerate(plan) if byte != edited[index]), len(plan))
        assert edited.endswith(plan[same:])
