from random import Random

import pytest

from testgen.slow.limits import Growth, highest
from testgen.slow.validation import TOO_LARGE, Refusal


def refusing_above(limit, text="", asked=None):
    def probe(number):
        if asked is not None:
            asked.append(number)
        return Refusal(text.format(number)) if number > limit else None

    return probe


@pytest.mark.parametrize("limit", [3, 26, 52, 100, 255, 5000, 200_000, 250_000, 10**9, 10**18])
def test_usual_limit_is_found_exactly(limit):
    assert highest(2, refusing_above(limit)) == limit


def test_odd_limit_is_found_if_the_complaint_names_it():
    assert highest(2, refusing_above(123_456, "{} is not in [1, 123456]")) == 123_456
    assert highest(2, refusing_above(123_456)) == 100_000


def test_named_limit_costs_one_refused_probe():
    asked = []
    assert highest(2, refusing_above(200_000, "{} is not in [1, 200000]", asked)) == 200_000
    assert [number for number in asked if number > 200_000] == [500_000]


def test_result_is_accepted_whatever_the_complaint_says():
    random = Random(1)
    for _ in range(500):
        limit = random.randint(5, 10 ** random.randint(1, 18))
        found = highest(5, refusing_above(limit, f"line {random.randint(0, limit)}: {{}}"))
        assert 5 <= found <= limit


def test_no_limit_is_claimed_where_the_validator_refused_nothing():
    assert highest(2, lambda number: None) is None
    assert highest(2, lambda number: TOO_LARGE if number > 10**6 else None) is None


@pytest.mark.parametrize("limit", [2**31 - 1, 2**32 - 1, 2**63 - 1])
def test_end_of_an_integer_type_is_a_limit_only_if_the_complaint_names_it(limit):
    assert highest(2, refusing_above(limit, 'Expected int32, but "{}" found')) is None
    assert highest(2, refusing_above(limit, f"{{}} is over {limit}")) == limit


def largest(start, is_valid):
    growth = Growth(start, lambda values: None if is_valid(**values) else Refusal())
    return list(growth.largest_values(growth.limits(list(start))))


def test_numbers_that_only_our_own_limit_holds_together_rise_one_at_a_time():
    growth = Growth({"t": 1, "n": 1}, lambda values: TOO_LARGE if values["t"] * values["n"] > 10**7 else None)
    found = list(growth.largest_values({"t": 10_000, "n": 200_000}))
    assert found == [{"t": 1, "n": 200_000}, {"t": 10_000, "n": 1}] and growth.lacks_shared_limit


def test_vertices_and_edges_rise_together():
    def is_valid(n, m):
        return n <= 100_000 and n - 1 <= m <= min(200_000, n * (n - 1) // 2)

    assert largest({"n": 5, "m": 6}, is_valid) == [{"n": 100_000, "m": 200_000}]


def test_number_that_another_limits_rises_with_it():
    assert largest({"n": 5, "k": 2}, lambda n, k: k <= n <= 5000) == [{"n": 5000, "k": 5000}]


def test_limited_product_goes_to_each_number_and_to_both_alike():
    found = largest({"t": 1, "n": 1}, lambda t, n: t <= 10_000 and t * n <= 250_000)
    assert found == [{"t": 1, "n": 250_000}, {"t": 500, "n": 500}, {"t": 10_000, "n": 25}]
