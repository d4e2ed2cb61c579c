"""A plain folder of tests: inputs and answers, paired by name."""

import os
import re
from collections.abc import Collection
from fractions import Fraction
from pathlib import Path

from judge.formats.materials import FolderMaterials
from judge.formats.plain import MANIFEST
from judge.formats.plain.folder import Folder, read_folder
from judge.model import Case, Group, Problem

TOTAL = Fraction(100)
# COCI's examples: task.dummy.in.1
_SAMPLE = re.compile(r"\.dummy(\.[0-9]+[a-z]?)?$", re.IGNORECASE)


def read_plain(folder: Path, problem_id: str, encoding: str | None = None) -> Problem:
    problem, found = read_tests(folder, problem_id, encoding)
    return found.with_notices(problem)


def read_with_unanswered(folder: Path, problem_id: str, encoding: str | None = None) -> Problem:
    problem, found = read_tests(folder, problem_id, encoding, unanswered=True)
    return found.with_notices(problem)


def read_tests(
    folder: Path,
    problem_id: str,
    encoding: str | None,
    read: Collection[str] = (),
    *,
    unanswered: bool = False,
) -> tuple[Problem, Folder]:
    """The problem without the folder's notices, for a caller that goes on to read the files in `read`."""
    if os.path.lexists(folder / MANIFEST):
        from judge.formats.plain.manifest import read_with_manifest

        return read_with_manifest(folder, problem_id, encoding, read, unanswered=unanswered)
    found = read_folder(folder, encoding, shorten=True, read=read, unanswered=unanswered)
    samples = [test for test in found.tests if _SAMPLE.search(test.name)]
    scored = [test for test in found.tests if not (samples and _SAMPLE.search(test.name))]
    if not scored:
        samples, scored = [], samples
    share = TOTAL / max(1, len(scored))
    problem = Problem(
        problem_id,
        problem_id,
        Group("secret", tuple(Case(*test, share) for test in scored), share * len(scored)),
        tuple(Case(*test, public=True) for test in samples),
        root=folder,
        unanswered=tuple(Case(*test) for test in found.unanswered),
        materials=FolderMaterials(folder),
    )
    return problem, found
