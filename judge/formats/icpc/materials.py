"""An ICPC package's examples, validators and the like. Judging imports none of what reads them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from judge.base.blob import Blob
from judge.formats import icpc
from judge.formats.datafiles import first_and_others
from judge.formats.icpc.package import Package
from judge.formats.materials import FolderMaterials
from judge.formats.tree import Tree
from judge.model import Case, Defect, InputValidator, Problem, TimeLimitRule, ValidationCases

if TYPE_CHECKING:
    from judge.model.expectations import Example


class IcpcMaterials(FolderMaterials):
    def __init__(self, root: Path, encoding: str | None) -> None:
        super().__init__(root)
        self._encoding = encoding

    def package(self) -> Package:
        """A fresh one, since each counts what it has read against the limits on a package's size."""
        return Package(self._root, self._encoding)

    @property
    def setters_folder(self) -> Path:
        return self._root

    @cached_property
    def examples(self) -> "Sequence[Example]":
        return icpc.read_examples(self.package())

    @property
    def left_out(self) -> Sequence[str]:
        notices = list(self._extras_and_notices[1])
        if names := list(icpc.unreadable_examples(self.package())):
            notices.append(f"left out, as judgebox cannot run it: submissions/{first_and_others(names)}")
        return notices

    @property
    def extras(self) -> Mapping[str, Blob]:
        return self._extras_and_notices[0]

    @cached_property
    def _extras_and_notices(self) -> tuple[Mapping[str, Blob], Sequence[str]]:
        from judge.formats.icpc.extras import read_extras

        return read_extras(self.package())

    @cached_property
    def input_validators(self) -> Sequence[InputValidator]:
        return icpc.read_input_validators(self.package())

    @cached_property
    def validation_cases(self) -> ValidationCases:
        return icpc.read_validation_cases(self.package())

    @cached_property
    def time_limit_rule(self) -> TimeLimitRule:
        package = self.package()
        return TimeLimitRule(*package.time_multipliers, package.time_resolution)

    @cached_property
    def titles(self) -> Mapping[str, str]:
        names = self.package().config.get("name")
        return {language: str(name) for language, name in names.items()} if isinstance(names, dict) else {}

    def statement(self, path: Path) -> Blob:
        if path.suffix == ".pdf":
            return Blob(path)
        package = self.package()
        return Blob(package.statement_with_constants(package.tree.source(path), path))

    def shown_output(self, sample: Case) -> tuple[str, Blob] | None:
        data = self._root / "data"
        if (data / f"{sample.name}.out").is_file():
            return f"{sample.name}.out", Blob(data / f"{sample.name}.out")
        return None if (data / f"{sample.name}.ans.statement").exists() else super().shown_output(sample)

    def shown_dialogue(self, sample: Case) -> Blob | None:
        return self._beside(sample, "interaction")

    @property
    def lone_dialogues(self) -> Sequence[Blob]:
        tree = Tree(self._root, self._encoding)
        paths = (path for name, path in tree.walk("data/sample") if name.endswith(".interaction"))
        return [tree.test_file(path) for path in paths if not path.with_suffix(".in").exists()]

    def public_sample(self, sample: Case, *, for_download: bool = False) -> Case:
        # Beside the true input, an .ans.statement is only a sketch, which no download should hold.
        uses = ["download", "statement"] if self._beside(sample, "in.statement") else ["download"]
        uses = uses if for_download else ["statement", "download"]

        def first(extension: str, judged: Blob) -> Blob:
            return next(filter(None, (self._beside(sample, f"{extension}.{use}") for use in uses)), judged)

        return replace(sample, input=first("in", sample.input), answer=first("ans", sample.answer))

    def _beside(self, sample: Case, extension: str) -> Blob | None:
        tree = Tree(self._root, self._encoding)
        name = f"data/{sample.name}.{extension}"
        return tree.test_file(tree.file(name)) if tree.find(name) else None

    def defects(self, problem: Problem) -> Iterable[Defect]:
        from judge.formats.icpc.defects import find_defects

        return find_defects(problem, self.package())


def package_of(problem: Problem) -> Package | None:
    """The ICPC package that the problem was read from, if it was."""
    return problem.materials.package() if isinstance(problem.materials, IcpcMaterials) else None


def check_settings(folder: Path, encoding: str | None = None) -> None:
    """Raise PackageError unless the folder is a package of our own format, which may have no tests yet."""
    Package(folder, encoding)
