"""What a Polygon package has for setters. Each part is read on first use."""

import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import zip_longest
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, TypeVar

from judge.base.blob import EMPTY, Blob
from judge.base.errors import InputError, PackageError
from judge.base.text import one_line
from judge.formats.polygon.document import XmlNode
from judge.formats.polygon.groups import Grouping, number_of
from judge.formats.polygon.sources import common_resources, read_asset
from judge.formats.polygon.statements import (
    as_plain_latex,
    read_titles,
    shown_examples,
    statement_files,
    tutorial_files,
)
from judge.formats.polygon.testset import ListedTest, listed_tests, validator_args
from judge.languages.headers import TESTLIB
from judge.model import Case, InputValidator, Materials, Program, Recipe, ValidationCases

if TYPE_CHECKING:
    from judge.model.expectations import Example

T = TypeVar("T")
_CHECKER_VERDICTS = ("ok", "wrong-answer", "presentation-error", "crashed")
_UNREAD = {
    "stresses/list/stress": "the stress tests' settings",
    "files/attachments/file": "the attached files",
}


class PolygonMaterials(Materials):
    def __init__(
        self, root: XmlNode, testset: XmlNode, tests: Sequence[ListedTest], grouping: Grouping
    ) -> None:
        self._root, self._tree, self._testset = root, root.tree, testset
        self._tests, self._grouping = tests, grouping
        self._left_out: list[str] = []

    @cached_property
    def examples(self) -> "Sequence[Example]":
        from judge.formats.polygon.solutions import read_example

        read = partial(read_example, self._root, testset=self._testset.get("name"), grouping=self._grouping)
        found = self._readable(read, self._root.all("assets/solutions/solution"))
        return sorted(found, key=lambda example: not example.model_solution)

    @cached_property
    def input_validators(self) -> Sequence[InputValidator]:
        programs = self._readable(partial(read_asset, self._root, role="validator"), self._validators)
        return [InputValidator(Path(each.name).stem, each, valid_statuses=(0,)) for each in programs]

    @cached_property
    def validation_cases(self) -> ValidationCases:
        checked = self._checker_tests()
        return ValidationCases(
            tuple(self._invalid_inputs()) if self.input_validators else (),
            tuple(pair for verdict, pair in checked if verdict in ("wrong-answer", "presentation-error")),
            tuple(pair for verdict, pair in checked if verdict == "ok"),
        )

    @cached_property
    def recipes(self) -> Mapping[str, Recipe]:
        lines = {
            test.case.name: (_words(test.node), test.node)
            for test in self._tests
            if test.node.get("method", "") == "generated"
        }
        generators = {
            name: self._generator(name) for name in sorted({words[0] for words, _ in lines.values()})
        }
        by_number = {
            number: Recipe(program, tuple(words[1:]), _written_files(node))
            for number, (words, node) in lines.items()
            if (program := generators[words[0]])
        }
        cases = (*self._grouping.samples, *self._grouping.secret.cases())
        return {case.name: by_number[number_of(case)] for case in cases if number_of(case) in by_number}

    @property
    def left_out(self) -> Sequence[str]:
        _ = self.examples, self.input_validators, self.validation_cases, self.recipes
        unread = (f"{what} are left out" for path, what in _UNREAD.items() if self._root.all(path))
        return [*map(one_line, self._left_out), *unread]

    @property
    def extras(self) -> Mapping[str, Blob]:
        """The tutorials, and all the generators: some may serve no test, or only the stress tests."""
        root, tree = self._root, self._tree
        found = {f"solution/{name}": content for name, content in tutorial_files(root).items()}
        judges = {source.get("path") for source in root.all("assets//source")}
        sources = (source.get("path") for source in root.all("files/executables/executable/source"))
        generators = [path for name in sources if name not in judges and (path := tree.find(name))]
        texts = b"".join(tree.source(tree.file(path)) for path in generators)
        used = [path for name, path in common_resources(root).items() if name.encode() in texts]
        for path in (*generators, *used):
            found[TESTLIB if path.name == TESTLIB else f"generators/{path.name}"] = Blob(path)
        return found

    @property
    def attachments(self) -> Mapping[str, Blob]:
        public = (
            each
            for each in self._root.all("materials/material")
            if each.get("publish", "") == "with-statement"
        )
        return {each.file().name: Blob(each.file()) for each in public}

    @cached_property
    def titles(self) -> Mapping[str, str]:
        return read_titles(self._root)

    def statement(self, path: Path) -> Blob:
        language = next((code for code, file in statement_files(self._root).items() if file == path), None)
        if path.suffix != ".tex" or language is None:
            return Blob(path)
        title = self.titles.get(language) or self._root.get("short-name", "")
        text = as_plain_latex(self._tree, path, title)
        return Blob(path if text is None else text.encode())

    def public_sample(self, sample: Case, *, for_download: bool = False) -> Case:
        """The setter may have written its input or output anew for the statement."""
        shown = self._shown.get(sample.name)
        if shown is None or self.shown_dialogue(sample):
            return sample
        content, answer = map(self._tree.test_file, shown)
        return replace(sample, input=content, answer=answer)

    def shown_dialogue(self, sample: Case) -> Blob | None:
        """Where the statement's example gives each line to one side, and leaves it blank for the other."""
        if sample.name not in self._shown or not self._root.optional("assets/interactor"):
            return None
        sides = (self._tree.text(path).splitlines() for path in self._shown[sample.name])
        rows = [(jury.rstrip(), own.rstrip()) for jury, own in zip_longest(*sides, fillvalue="")]
        if any(map(all, rows)):
            return None
        return Blob(
            "".join(f"<{jury}\n" if jury else f">{own}\n" for jury, own in rows if jury or own).encode()
        )

    @cached_property
    def _shown(self) -> dict[str, tuple[Path, Path]]:
        """By sample."""
        statement = next(iter(statement_files(self._root).values()), None)
        pairs = shown_examples(self._tree, statement) if statement else []
        return dict(zip((each.name for each in self._grouping.samples), pairs, strict=False))

    @property
    def _validators(self) -> list[XmlNode]:
        return self._root.all("assets/validators/validator") + self._root.all("assets/validator")

    def _readable(self, read: Callable[[XmlNode], T], nodes: Iterable[XmlNode]) -> list[T]:
        found = []
        for node in nodes:
            try:
                found.append(read(node))
            except PackageError:
                raise
            except InputError as error:
                self._left_out.append(f"{error}; it is left out")
        return found

    def _generator(self, name: str) -> Program | None:
        """A line names it by its file, with or without the extension."""
        for executable in self._root.all("files/executables/executable"):
            path = PurePosixPath(executable.one("source").get("path"))
            if name in (path.stem, path.name, f"{path.stem}.exe"):
                read = partial(read_asset, self._root, role="generator")
                return next(iter(self._readable(read, [executable])), None)
        self._left_out.append(f"the generator {name[:60]} is not among the package's executables")
        return None

    def _invalid_inputs(self) -> Iterable[Case]:
        valid = 0
        for place, validator in enumerate(self._validators):
            for testset in validator.all("testset"):
                tests = listed_tests(testset)
                for number, (test, name) in enumerate(
                    zip(tests, testset.paths("input", len(tests)), strict=True), 1
                ):
                    if test.choice("verdict", ("valid", "invalid")) == "valid":
                        valid += 1
                        continue
                    # Its fault may be a missing final newline, so only Windows' line ends are changed.
                    content = Blob(self._tree.source(self._tree.file(name)).replace(b"\r\n", b"\n"))
                    args = validator_args(test.get("testset", ""), test.get("group", ""))
                    label = f"{place + 1}-" * bool(place) + f"{number:02}"
                    yield Case(f"invalid_input/{label}", content, EMPTY, validator_args=args)
        if valid:
            self._left_out.append(f"the validator's tests that expect a valid input are left out ({valid})")

    def _checker_tests(self) -> list[tuple[str, tuple[Case, Blob]]]:
        """Each with its verdict."""
        found = []
        for testset in self._root.all("assets/checker/testset"):
            tests = listed_tests(testset)
            names = (testset.paths(kind, len(tests)) for kind in ("input", "answer", "output"))
            for number, (test, *files) in enumerate(zip(tests, *names, strict=True), 1):
                verdict = test.choice("verdict", _CHECKER_VERDICTS)
                content, answer, output = (self._tree.test_file(self._tree.file(str(name))) for name in files)
                name = f"{'valid' if verdict == 'ok' else 'invalid'}_output/{number:02}"
                like = self._tests[0].case
                case = Case(name, content, answer, limits=like.limits, checker=like.checker)
                found.append((verdict, (case, output)))
                if verdict == "crashed":
                    self._left_out.append(f"the checker's test {number} expects a crash; it is left out")
        return found


def _words(test: XmlNode) -> list[str]:
    """Quotes hold words together, and a backslash is an ordinary character."""
    lexer = shlex.shlex(test.get("cmd"), posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape, lexer.quotes = True, "", "", '"'
    try:
        words = list(lexer)
    except ValueError as error:
        raise test.error(f"cmd: {str(error).lower()}") from error
    if not words:
        raise test.error("cmd is empty")
    return words


def _written_files(test: XmlNode) -> tuple[str, ...]:
    """A generator may put zeros before the number of a test."""
    name = test.get("from-file", "")
    return (name, f"0{name}", f"00{name}") if name.isdecimal() else (name,) * bool(name)
