"""testgen statement: each bundled statement as a PDF, against pandoc and Typst alone on its source."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.timing import TESTGEN, medians, run, show
from judge.formats import read_problem
from judge.formats.catalog import bundled_ids, locate_problem

# No samples, no limits, no check of the fonts and no guard against the statement.
BARE = """
import sys, pypandoc, typst
source = pypandoc.convert_file(sys.argv[1], "typst", format="markdown")
typst.compile(source.encode(), output=sys.argv[2])
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "statement.pdf"
        for name in bundled_ids():
            for language, source in read_problem(locate_problem(name)).statements.items():
                times = medians(
                    5,
                    ours=partial(run, TESTGEN, "statement", name, "--language", language, "--out", out),
                    bare=partial(run, sys.executable, "-c", BARE, source, out),
                )
                show(f"{name} in {language}: seconds", times["ours"], at_most=1)
                show("... against pandoc and Typst alone", times["ours"] / times["bare"])


if __name__ == "__main__":
    main()
