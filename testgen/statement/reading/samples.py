"""The samples that contestants may see, as blocks."""

from judge import Problem
from judge.authoring import dialogues_of, public_files
from judge.base.blob import Blob
from testgen.statement.document import DIALOGUE, SAMPLE, Element

MAX_SAMPLE_BYTES = 1 << 13
MAX_SAMPLE_LINES = 200
CUT_MARK = "[…]"


def sample_blocks(problem: Problem) -> list[Element]:
    files = {number: public_files(problem, sample) for number, sample in enumerate(problem.samples, 1)}
    shown = {number: (SAMPLE, [each.input, each.answer]) for number, each in files.items() if each}
    shown |= {number: (DIALOGUE, [dialogue]) for number, dialogue in dialogues_of(problem).items()}
    return [
        {"t": "Div", "c": [["", [kind], [["number", str(number)]]], [*map(_code, parts)]]}
        for number, (kind, parts) in sorted(shown.items())
    ]


def _code(content: Blob) -> Element:
    text = content.read(MAX_SAMPLE_BYTES).decode(errors="replace").removesuffix("\n")
    return {"t": "CodeBlock", "c": [["", [], []], text]}
