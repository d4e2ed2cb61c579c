"""The samples that contestants may see, handed out in order as blocks."""

from judge.base.blob import Blob
from judge.base.text import printable
from judge.formats.writing.statements import dialogues_of, public_files
from judge.model import Problem
from judge.statement.document import DIALOGUE, SAMPLE, Element
from judge.statement.reading.elements import code_block, div
from judge.statement.reading.files import StatementFiles

MAX_SAMPLE_BYTES = 1 << 13
MAX_SAMPLE_LINES = 200
CUT_MARK = "[…]"


class SampleQueue:
    def __init__(self, problem: Problem, files: StatementFiles) -> None:
        public = {number: public_files(problem, sample) for number, sample in enumerate(problem.samples, 1)}
        shown = {number: [each.input, each.answer] for number, each in public.items() if each}
        dialogues = {number: [dialogue] for number, dialogue in dialogues_of(problem).items()}
        self.has_dialogues = bool(dialogues)
        self._waiting = sorted((shown | dialogues).items())
        self._files = files
        self._last_number = 0

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def next(self) -> list[Element]:
        if not self._waiting:
            self._files.notice("asks for a sample where none is left to show")
            return []
        return [self._block(*self._waiting.pop(0))]

    def remaining(self) -> list[Element]:
        return [block for _ in range(len(self._waiting)) for block in self.next()]

    def own(self, given: str, answer: str) -> list[Element]:
        """One that the statement spells out. It stands for the package's next, which is then not shown."""
        del self._waiting[:1]
        return [self._block(self._last_number + 1, [Blob(given.encode()), Blob(answer.encode())])]

    def _block(self, number: int, parts: list[Blob]) -> Element:
        self._last_number = number
        texts = [code_block(self._shown(number, part)) for part in parts]
        return div(SAMPLE if len(parts) == 2 else DIALOGUE, texts, number=str(number))

    def _shown(self, number: int, content: Blob) -> str:
        start = content.read(MAX_SAMPLE_BYTES).replace(b"\r\n", b"\n")
        lines = start.removesuffix(b"\n").split(b"\n")
        if content.size <= MAX_SAMPLE_BYTES and len(lines) <= MAX_SAMPLE_LINES:
            return printable(b"\n".join(lines))
        limit = f"{MAX_SAMPLE_LINES} lines or {MAX_SAMPLE_BYTES >> 10} KiB"
        self._files.notice(f"sample {number} is longer than {limit}, so only its start is shown")
        # Half a line would show a wrong number.
        whole = lines[:-1][:MAX_SAMPLE_LINES] or [lines[0].decode(errors="ignore").encode()]
        return printable(b"\n".join([*whole, CUT_MARK.encode()]))
