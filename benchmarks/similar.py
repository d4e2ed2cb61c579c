"""judge similar: its time and memory beside copydetect's or, given a folder, how well it tells copies.

docs/performance.md says where the folders come from.
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.disguises import ADD_IDLE_CODE, DISGUISES, Disguise, disguised
from benchmarks.made_up_class import made_up_class
from benchmarks.timing import seconds, show

Scores = dict[frozenset[str], float]
Labelled = list[tuple[float, bool]]
"""Each pair's score, and whether it is a copy."""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def write_class(folder: Path, sources: Mapping[str, str], extension: str) -> Path:
    folder.mkdir()
    for student, text in sources.items():
        (folder / f"{student}{extension}").write_text(text, "utf-8")
    return folder


def cost_of(argv: Sequence[str | Path], folder: Path) -> Cost:
    """From an empty cache. GNU time measures it, since a child of ours would start with our peak memory."""
    with tempfile.TemporaryDirectory() as cache:
        timed = ["time", "--format=%U %S %M", f"--output={folder / 'cost'}", *map(str, argv)]
        env = {**os.environ, "XDG_CACHE_HOME": cache}
        wall = seconds(lambda: subprocess.run(timed, env=env, cwd=folder, check=True, capture_output=True))
    user, system, kib = map(float, (folder / "cost").read_text().split())
    return Cost(wall, user + system, kib * 1024 / 1e6)


def command(submissions: Path, *more: str | Path) -> list[str | Path]:
    return [
        sys.executable,
        "-m",
        "judge",
        "similar",
        "--problem",
        "task",
        "--submissions",
        submissions,
        *more,
    ]


def scores_in(document: str) -> Scores:
    return {frozenset((pair["a"], pair["b"])): pair["score"] for pair in json.loads(document)["pairs"]}


def scores_of(sources: Mapping[str, str], extension: str, *options: str) -> Scores:
    with tempfile.TemporaryDirectory() as folder:
        argv = command(write_class(Path(folder, "class"), sources, extension), "--json", *options)
        return scores_in(subprocess.run(argv, check=True, capture_output=True, text=True).stdout)


def speed() -> None:
    ours = {}
    for size in (250, 500, 2500, 25_000):
        with tempfile.TemporaryDirectory() as name:
            folder, sources = Path(name), made_up_class(size, copies=size // 50)
            submissions = write_class(folder / "class", sources, ".cpp")
            ours[size] = cost = cost_of(command(submissions, "--out", folder / "out"), folder)
            found = scores_in((folder / "out/similar.json").read_text())
            planted = {frozenset((f"copy{n}", f"student{n}")) for n in range(size // 50)}
            has_target = size == 2500
            mean = sum(map(len, sources.values())) // size
            show(f"{size} sources of {mean} bytes: seconds", cost.seconds, at_most=30 if has_target else None)
            show("... CPU seconds", cost.cpu_seconds)
            show("... MB", cost.megabytes, at_most=500 if has_target else None)
            show(f"... copies found, of {len(planted)}", len(planted & found.keys()))
            show("... other pairs flagged", len(found.keys() - planted))
            if size <= 500 and shutil.which("copydetect"):
                peer = cost_of(["copydetect", "-t", submissions, "-e", "cpp", "-d", "0.5", "-a"], folder)
                show("... copydetect: seconds", peer.seconds)
                show("... copydetect: MB", peer.megabytes)
                show("... CPU time against copydetect", cost.cpu_seconds / peer.cpu_seconds)
    show("CPU time for 25,000 against 2,500", ours[25_000].cpu_seconds / ours[2500].cpu_seconds, at_most=12)


def read(path: Path) -> str:
    return path.read_text("utf-8", "replace")


def auc(pairs: Labelled) -> float:
    """How often a copy scores above an independent pair. A tie counts half."""
    copies, others = ([score for score, is_copy in pairs if is_copy == wanted] for wanted in (True, False))
    return sum((a > b) + (a == b) / 2 for a in copies for b in others) / len(copies) / len(others)


def ir_plag(folder: Path) -> None:
    """Each task is one class, and each of its files is paired with the original."""
    kinds = defaultdict[str, list[float]](list)
    for task in sorted(folder.glob("case-*")):
        paths = {f"s{number}": path for number, path in enumerate(sorted(task.rglob("*.java")))}
        (original,) = (student for student, path in paths.items() if path.parent.name == "original")
        scores = scores_of({student: read(path) for student, path in paths.items()}, ".java", "--threshold=0")
        for student in paths.keys() - {original}:
            kinds[paths[student].parents[1].name].append(scores.get(frozenset((original, student)), 0))
    others = [(score, False) for score in kinds.pop("non-plagiarized")]
    copies = {level: [(score, True) for score in kinds[level]] for level in sorted(kinds)}
    pairs = [*others, *chain(*copies.values())]
    show(f"IR-Plag, {len(pairs)} pairs: ROC AUC", auc(pairs), at_least=0.72)
    for level, each in copies.items():
        show(f"... only the copies of level {level}", auc(others + each))


def conplag(folder: Path, *, only_training: bool) -> None:
    """Each problem is one class. No label reaches the search."""
    rows = {
        f"{row['sub1']}_{row['sub2']}": row for row in csv.DictReader(read(folder / "labels.csv").split())
    }
    parts = {"training": read(folder / "train_pairs.csv").split()}
    if not only_training:
        parts |= {"test": [pair for pair in rows if pair not in parts["training"]], "all": list(rows)}
    for version, title, target in (("version_1", "raw", 0.92), ("version_2", "without templates", 0.95)):
        classes = defaultdict[str, dict[str, str]](dict)
        for pair, row in rows.items():
            classes[row["problem"]] |= {
                f"s{path.stem}": read(path) for path in (folder / version / pair).glob("*.java")
            }
        scores = {id: scores_of(sources, ".java", "--threshold=0") for id, sources in classes.items()}
        flagged = {id: scores_of(sources, ".java") for id, sources in classes.items()}
        for part, names in parts.items():
            pairs = [
                (row["problem"], frozenset((f"s{row['sub1']}", f"s{row['sub2']}")), row["verdict"] == "1")
                for row in map(rows.__getitem__, names)
            ]
            labelled = [(scores[id].get(pair, 0), is_copy) for id, pair, is_copy in pairs]
            show(f"ConPlag {title}, {part} pairs: ROC AUC", auc(labelled), at_least=target)
            for kind, wanted in (("copies", True), ("independent pairs", False)):
                hits = [pair in flagged[id] for id, pair, is_copy in pairs if is_copy == wanted]
                show(f"... {kind} flagged, of {len(hits)}", sum(hits))


def disguises(folder: Path, pattern: str) -> None:
    """Copies of a tenth of a class are planted among it, with one kind of disguise at a time."""
    extension, random = Path(pattern).suffix, Random(1)
    sources = {f"student{number}": read(path) for number, path in enumerate(sorted(folder.rglob(pattern)))}
    show(f"pairs flagged among the {len(sources)} sources as they are", len(scores_of(sources, extension)))
    chosen = random.sample(sorted(sources), max(len(sources) // 10, min(len(sources) // 2, 20)))
    kinds: dict[str, Disguise] = {
        "unchanged": lambda text, _: text,
        **DISGUISES[extension],
        "all four": lambda text, _: disguised(text, extension, random),
        "all four, and idle code": lambda text, _: disguised(
            ADD_IDLE_CODE[extension](text, random), extension, random
        ),
    }
    for kind, disguise in kinds.items():
        copies = dict(_copies({student: sources[student] for student in chosen}, disguise, random))
        found = scores_of(sources | {f"copy-of-{who}": text for who, text in copies.items()}, extension)
        hits = sum(frozenset((who, f"copy-of-{who}")) in found for who in copies)
        show(f"{kind}: copies flagged, of {len(copies)}", hits)


def _copies(sources: Mapping[str, str], disguise: Disguise, random: Random) -> Iterator[tuple[str, str]]:
    for student, text in sources.items():
        with suppress(SyntaxError, RecursionError):
            yield student, disguise(text, random)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ir-plag", type=Path, metavar="FOLDER", help="the one that holds case-01")
    parser.add_argument("--conplag", type=Path, metavar="FOLDER", help="the one that holds labels.csv")
    parser.add_argument("--only-training", action="store_true", help="keep ConPlag's test pairs unseen")
    parser.add_argument(
        "--disguise", nargs=2, metavar=("FOLDER", "GLOB"), help="a class, and its .cpp or .py"
    )
    args = parser.parse_args()
    if args.ir_plag:
        ir_plag(args.ir_plag)
    if args.conplag:
        conplag(args.conplag, only_training=args.only_training)
    if args.disguise:
        disguises(Path(args.disguise[0]), args.disguise[1])
    if not (args.ir_plag or args.conplag or args.disguise):
        speed()


if __name__ == "__main__":
    main()
