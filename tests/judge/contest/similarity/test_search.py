"""Who is flagged, and who is not."""

import signal
from contextlib import closing
from functools import partial
from random import Random
from textwrap import indent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.disguises import DISGUISES
from benchmarks.made_up_class import made_up_class, made_up_source
from judge.base.errors import JudgeError
from judge.contest.similarity import index
from judge.contest.similarity import search as searching
from judge.contest.similarity.fingerprints import NEGLIGIBLE, rarity
from judge.contest.similarity.parser_process import ParserProcess
from tests.judge.contest.similarity.classes import (
    OTHERS,
    PROGRAMS,
    copied,
    flagged,
    original,
    pairs_in,
    search,
)

seeded = settings(derandomize=True, deadline=None, max_examples=15)
STARTER = made_up_source(Random(0)).replace("step", "given").replace("int main", "int run")


def with_others(extension, **sources):
    return {**sources, **{f"other{n}": text for n, text in enumerate(OTHERS[extension])}}


def marked(text, spans):
    return "".join(text.encode()[span.start : span.end].decode() for span in spans)


@pytest.mark.parametrize("extension", PROGRAMS)
def test_a_disguised_copy_is_flagged_in_every_language(extension):
    assert flagged({"ann": original(extension), "bob": copied(extension)}, extension) == [("ann", "bob")]


@pytest.mark.parametrize("extension", PROGRAMS)
def test_so_is_one_that_does_not_compile(extension):
    broken = original(extension).replace(")", "", 1).replace("sum_ ", "sum_ @ ", 1)
    assert flagged({"ann": original(extension), "bob": broken}, extension) == [("ann", "bob")]


@seeded
@given(st.sampled_from(["cpp", "py"]), st.sets(st.sampled_from(sorted(DISGUISES[".py"]))), st.integers())
def test_any_mix_of_disguises_is_flagged_and_independent_work_is_not(extension, kinds, seed):
    text = original(extension)
    for kind, disguise in DISGUISES[f".{extension}"].items():
        text = disguise(text, Random(seed)) if kind in kinds else text
    assert flagged(with_others(extension, ann=original(extension), bob=text), extension) == [("ann", "bob")]


@seeded
@given(st.permutations(list(made_up_class(6, copies=2).items())))
def test_the_order_of_the_students_changes_no_score(shuffled):
    def scores(sources):
        pairs = pairs_in(search(dict(sources), "cpp", threshold=0))
        return {frozenset((pair.a.student, pair.b.student)): pair.score for pair in pairs}

    found = scores(shuffled)
    assert found == scores(sorted(shuffled))
    assert len(found) == 15
    assert all(0 <= score <= 1 for score in found.values())


@given(st.integers(2, 50_000), st.integers(2, 50_000))
@settings(derandomize=True)
def test_each_further_holder_lowers_a_weight(one, other):
    holders, students = sorted((one, other))
    assert 0 < rarity(holders, students + 1) <= rarity(2, students) == 1
    assert rarity(holders + 1, students + 1) < rarity(holders, students + 1)
    assert rarity(max(students, 8) // 2 + 1, students) < NEGLIGIBLE


def test_an_exact_copy_scores_1_and_a_padded_one_nearly():
    sources = {"ann": original("py"), "bob": original("py"), "cy": original("py") + OTHERS["py"][1]}
    best, *rest = pairs_in(search(sources, "py"))
    assert best.score == 1
    assert [pair.score > 0.95 for pair in rest] == [True, True]


def test_short_programs_are_too_short_to_tell():
    short = "#include <iostream>\nint main() { int n, s = 0, x; std::cin >> n;\n"
    short += "for (int i = 0; i < n; i++) { std::cin >> x; s += x; } std::cout << s; }"
    found = search({"ann": short, "bob": short, "cy": ""}, "cpp")
    assert (found.clusters, found.too_short, found.is_too_short) == ((), 3, True)
    assert not search(with_others("cpp", ann=short), "cpp").is_too_short


def test_a_template_is_discounted_and_not_marked():
    sources = {who: STARTER + text for who, text in zip(("ann", "bob"), OTHERS["cpp"], strict=False)}
    assert flagged(sources, "cpp") == [("ann", "bob")]
    assert flagged(sources, "cpp", [STARTER]) == []
    sources = {"ann": STARTER + original("cpp"), "bob": STARTER + copied("cpp")}
    (pair,) = pairs_in(search(sources, "cpp", [STARTER]))
    text = "".join(marked(sources["ann"], each.in_a) for each in pair.passages)
    assert "longest_" in text
    assert "given" not in text


def test_what_much_of_the_class_shares_is_discounted_without_a_template():
    sources = {who: STARTER + text for who, text in made_up_class(10, copies=1).items()}
    assert flagged(sources, "cpp") == [("copy0", "student0")]


def test_a_program_that_most_sent_is_named_but_not_flagged():
    leaked = {f"s{n}": original("py") + f"# {n}\n" for n in range(7)}
    found = search(with_others("py", **leaked), "py")
    assert (found.clusters, found.widespread) == ((), (tuple(leaked),))
    assert search(with_others("py", **leaked), "py", [original("py")]).widespread == ()


@pytest.mark.parametrize(("size", "loners"), [(3, 0), (7, 20)])
def test_a_ring_does_not_hide_itself(size, loners):
    ring = {f"s{n}": copied("py") if n else original("py") for n in range(size)}
    sources = with_others("py", **ring, **{f"loner{n}": f"print({n})" for n in range(loners)})
    (cluster,) = search(sources, "py").clusters
    assert (cluster.students, len(cluster.pairs)) == (tuple(ring), size * (size - 1) // 2)


def test_attempts_are_compared_with_others_but_not_with_each_other():
    sources = {"ann": [OTHERS["py"][0], *[original("py")] * 9], "bob": [copied("py"), OTHERS["py"][1]]}
    (pair,) = pairs_in(search(sources, "py"))
    assert (pair.a.file, pair.b.file) == ("ann/10.py", "bob/1.py")


def test_passages_pair_the_same_code_wherever_it_was_moved():
    sources = {"ann": original("java"), "bob": copied("java")}
    (pair,) = pairs_in(search(sources, "java"))
    twins = [(marked(sources["ann"], each.in_a), marked(sources["bob"], each.in_b)) for each in pair.passages]
    assert [("Math.max" in a, "Math.max" in b) for a, b in twins] == [(True, True), (False, False)]
    assert not any(dead in b for _, b in twins for dead in ("junk", "gcd", "false"))


def test_the_index_finds_what_comparing_every_pair_finds(monkeypatch):
    sources = made_up_class(40, copies=8)
    everything = search(sources, "cpp")
    monkeypatch.setattr(index, "SMALL_CLASS", 0)
    assert search(sources, "cpp") == everything
    assert len(everything.clusters) == 8


def test_a_large_ring_is_one_cluster_of_few_pairs_and_leaves_pages_for_the_others(monkeypatch):
    monkeypatch.setattr(searching, "MOST_PAGES", 10)
    ring = {f"ring{n}": original("cpp") * 2 + OTHERS["cpp"][0] + OTHERS["cpp"][1] for n in range(60)}
    loners = {f"loner{n}": f"int main() {{ return {n}; }}" for n in range(200)}
    large, small = search({**ring, **loners, **made_up_class(2, copies=1)}, "cpp").clusters
    assert large.students == tuple(ring)
    assert len(large.pairs) < 60 * 59 / 2
    assert small.pairs[0].passages
    assert sum(bool(pair.passages) for pair in large.pairs) == 9


def test_sources_past_a_limit_are_left_out_and_the_others_compared():
    sources = {"huge": "int x;\n" * 30_000, "tangled": "a<" * 20_000}
    found = search(sources | {"ann": original("java"), "bob": copied("java")}, "java")
    assert [cluster.students for cluster in found.clusters] == [("ann", "bob")]
    assert found.notices == (
        "task: huge/1.java is not compared with other sources: it is larger than 128 KiB",
        "task: tangled/1.java is not compared with other sources: it cannot be parsed within 2 s and 300 MiB",
    )


def identical_in(*arguments, **options):
    return [[sent.file for sent in group] for group in search(*arguments, **options).identical]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(OTHERS["py"][2].splitlines()[:8]),
        original("py") * 400,
        f"print([{', '.join(map(str, range(99)))}][int(input())])",
        f"def main(): print(1)\nmain()\ndef unused():\n{indent(OTHERS['py'][1], ' ')}",
    ],
    ids=["short", "too large", "a table", "unused"],
)
def test_identical_sources_that_cannot_be_flagged_are_named(text):
    sources = {"ann": ["pass", text, text], "bob": f"\n{text}\n".replace("\n", "\r\n"), "cy": "pass"}
    assert flagged(sources, "py") == []
    assert identical_in(sources, "py") == [["ann/2.py", "bob/1.py"]]
    assert identical_in(sources, "py", [text]) == []


@pytest.mark.parametrize("threshold", [0, 0.5, 1])
@pytest.mark.parametrize(("size", "loners"), [(2, 0), (5, 0), (5, 7), (9, 30), (12, 10), (30, 100)])
def test_however_many_sent_one_file_they_are_named_together_once(size, loners, threshold):
    ring = {f"s{n}": OTHERS["py"][0] for n in range(size)}
    ring["s0"] = [OTHERS["py"][0], original("py")]
    found = search(ring | {f"loner{n}": f"print({n})" for n in range(loners)}, "py", threshold=threshold)
    groups = [
        *(cluster.students for cluster in found.clusters),
        *found.widespread,
        *([sent.student for sent in group] for group in found.identical),
    ]
    assert sum(set(ring) <= set(group) for group in groups) == 1


def test_a_parser_that_is_killed_from_outside_blames_no_source():
    with closing(ParserProcess()) as parser:
        with pytest.raises(JudgeError, match="its parser ended with status -9"):
            parser.run(partial(signal.raise_signal, signal.SIGKILL))
        assert parser.run(partial(abs, -1)) == 1
