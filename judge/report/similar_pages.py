"""The grader's pages on similar sources: the clusters, and each pair side by side."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from judge.base.blob import digest_of
from judge.contest.similarity.findings import Similarities, SimilarPair
from judge.contest.similarity.search import Load
from judge.report.marked_source import marked_source
from judge.report.pages import render
from judge.report.similar_text import as_json, failures_of, gaps_in, percent, remarks_on, tally

JSON_FILE = "similar.json"
PAIRS_FOLDER = "similar"


def overview(similar: Similarities) -> dict[str, Any]:
    """What clusters.html shows."""
    clusters = [
        {
            "number": number,
            "problem": problem,
            "students": cluster.students,
            "score": percent(cluster.score),
            "pairs": [
                (pair.a.student, pair.b.student, percent(pair.score), _page_name(problem, pair))
                for pair in cluster.pairs
                if pair.passages
            ],
            "without_page": sum(not pair.passages for pair in cluster.pairs),
        }
        for number, problem, cluster in similar.clusters()
    ]
    return {
        "tally": tally(similar),
        "threshold": percent(similar.threshold),
        "remarks": [*failures_of(similar), *remarks_on(similar, in_full=True), *gaps_in(similar)],
        "problems": similar.problems,
        "clusters": clusters,
        "json_file": JSON_FILE,
    }


def overview_page(similar: Similarities, names: Mapping[str, str], title: str) -> bytes:
    return render(
        "similar.html", similar=overview(similar), notices=similar.notices, names=names, title=title
    )


def write_findings(similar: Similarities, load: Load, names: Mapping[str, str], folder: Path) -> list[str]:
    """Write the pairs' pages and the JSON, and return their names. `names` has what to call each student."""
    shown = [entry for entry in similar.pairs() if entry[2].passages]
    pages = [_page_name(problem, pair) for _, problem, pair in shown]
    (folder / PAIRS_FOLDER).mkdir()
    for place, (number, problem, pair) in enumerate(shown):
        sides = (
            (pair.a, [each.in_a for each in pair.passages]),
            (pair.b, [each.in_b for each in pair.passages]),
        )
        page = render(
            "pair.html",
            problem=problem,
            cluster=number,
            score=percent(pair.score),
            sides=[
                (names[sent.student], sent.file, marked_source(load(sent.key), spans))
                for sent, spans in sides
            ],
            place=place,
            pages=pages,
        )
        (folder / pages[place]).write_bytes(page)
    (folder / JSON_FILE).write_text(json.dumps(as_json(similar), indent=2) + "\n", "ascii")
    return [*pages, JSON_FILE]


def _page_name(problem: str, pair: SimilarPair) -> str:
    """Not by rank, so a link that the grader keeps never leads to other students."""
    digest = digest_of(problem, pair.a.student, pair.b.student, pair.a.file, pair.b.file)
    return f"{PAIRS_FOLDER}/{digest[:16]}.html"
