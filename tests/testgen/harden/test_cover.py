from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from testgen.harden.cover import fewest


def test_it_beats_the_greedy_choice():
    assert fewest([frozenset("bcde"), frozenset("abc"), frozenset("def")]) == [1, 2]


def test_of_two_that_serve_alike_the_earlier_is_chosen():
    assert fewest([frozenset("a"), frozenset("ab"), frozenset("ab")]) == [1]


@given(st.lists(st.frozensets(st.integers(0, 9), max_size=5), max_size=9))
def test_no_smaller_choice_catches_them_all(catches):
    everything, chosen = frozenset().union(*catches), fewest(catches)
    assert frozenset().union(*(catches[index] for index in chosen)) == everything
    smaller = combinations(catches, len(chosen) - 1) if chosen else ()
    assert all(frozenset().union(*each) != everything for each in smaller)


def test_a_choice_too_hard_to_prove_the_smallest_still_catches_them_all():
    catches = [frozenset({i, (i * 7 + 1) % 300, (i * 13 + 5) % 300}) for i in range(300)]
    assert frozenset().union(*(catches[index] for index in fewest(catches))) == frozenset(range(300))
