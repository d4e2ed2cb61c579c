"""What of a problem is public. Nothing else reaches a kit."""

import posixpath
import re
from collections import ChainMap
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from judge.base.archive import unpack
from judge.base.blob import EMPTY, Blob
from judge.base.errors import InputError
from judge.base.text import natural_key
from judge.formats.plain.kit.graders import (
    PublicGrader,
    jurys_grader,
    languages_with_grader,
    sample_grader,
    wanted_files,
)
from judge.formats.plain.kit.starters import Starter, plain_starters, starter_for
from judge.formats.programs import read_program
from judge.formats.tree import Tree
from judge.formats.writing.statements import dialogues_of, public_files
from judge.languages import detect_language
from judge.model import Batch, Case, Checker, Communication, Interactive, Problem, Task

INTERACTOR, MANAGER, GRADER, CHECKER = "interactor", "manager", "grader", "checker"
_TESTER = re.compile(
    r"test(ing)?[-_]?tool|tester|local[-_]?(judge|test)|interact(or|ive)|manager", re.IGNORECASE
)
_ANSWER_WORDS = {"input": ("output",), "inp": ("out",), "in": ("ans", "out")}


class KitContents:
    """`publish` names the jury's programs that hold no secret."""

    def __init__(
        self, problem: Problem, publish: Collection[str], *, checker_is_secret: bool = False
    ) -> None:
        self.problem = problem
        self.attachments = dict(problem.materials.attachments)
        """Those that have no other place in the kit."""
        self._offered = ChainMap(self.attachments, _in_zips(problem, self.attachments))
        """Where graders, starters and samples are looked for. A zip goes out whole all the same."""
        self.publishes_jury = INTERACTOR in publish or MANAGER in publish
        self.publishes_grader = GRADER in publish
        if self.publishes_jury and not problem.task.is_dialogue:
            raise InputError(
                f"{problem.id}: is {problem.task.description}, and has no interactor or manager to publish"
            )
        if self.publishes_grader and not problem.included:
            raise InputError(f"{problem.id}: has no grader to publish")
        has_checker = isinstance(problem.task, Interactive) and any(
            case.checker.program for case in problem.cases
        )
        if checker_is_secret and self.publishes_jury and has_checker and CHECKER not in publish:
            raise InputError(f"{problem.id}: its interactor needs its checker, so `publish` must name both")
        self.graders = self._graders()
        self.hides_checker = self._checker_knows_grader() and not {GRADER, CHECKER} & set(publish)
        self.checker_is_secret = checker_is_secret and self._has_checker_program()
        self.hides_checker |= self.checker_is_secret and CHECKER not in publish
        if CHECKER in publish and not (self._checker_knows_grader() or checker_is_secret):
            raise InputError(
                f"{problem.id}: --publish {CHECKER} is for a checker that reads a grader's output"
            )
        self.without_grader = [
            language
            for language in languages_with_grader(problem)
            if language not in (grader.language for grader in self.graders)
        ]
        self.starters = self._starters()
        self.dialogues = dialogues_of(problem)
        self.task = self._public_task()
        """How the kit judges its samples. None, if it must not know."""
        self.samples = self._samples()
        """By number. A dialogue's have the files that a public tester reads."""

    @property
    def is_judged(self) -> bool:
        return self.task is not None and bool(self.samples)

    @property
    def public_tester(self) -> str | None:
        """The attachment with which the setter lets contestants try a dialogue."""
        found = (name for name in self._attached_testers() if not self._is_sample_manager(name))
        return min(found, key=lambda name: (not name.endswith(".py"), name), default=None)

    @property
    def replays(self) -> bool:
        """Whether the kit needs our own tester."""
        needs_jury = not self.graders or not all(grader.plays_jury for grader in self.graders)
        return self.problem.task.is_dialogue and needs_jury and not self.public_tester

    def _graders(self) -> list[PublicGrader]:
        problem = self.problem
        languages = languages_with_grader(problem)
        if self.publishes_grader:
            return [jurys_grader(problem, language) for language in languages]
        found = (sample_grader(problem, language, self._offered) for language in languages)
        # The jury's own interactor needs a grader that talks to it.
        graders = [grader for grader in found if grader and not (grader.plays_jury and self.publishes_jury)]
        if languages and not graders:
            names = dict.fromkeys(" with ".join(wanted_files(problem, language)) for language in languages)
            raise InputError(
                f"{problem.id}: has no sample grader, and the jury's may hold secrets. Put one for "
                f"contestants in attachments/, or in a CMS task's att/, named "
                f"{' or '.join(names)}. If the jury's holds no secret, pass --publish {GRADER}"
            )
        return graders

    def _checker_knows_grader(self) -> bool:
        """The two often share a password, so that a submission cannot print a result itself."""
        return self._has_checker_program() and any(grader.main for grader in self.graders)

    def _has_checker_program(self) -> bool:
        problem = self.problem
        return isinstance(problem.task, Batch) and any(case.checker.program for case in problem.cases)

    def _starters(self) -> list[Starter]:
        problem, attachments = self.problem, self.attachments
        found = (starter_for(problem, grader, self._offered) for grader in self.graders)
        starters = [each for each in found if each.content or (each.grader and each.grader.main)]
        if not self.graders:
            starters = plain_starters(problem, attachments)
        used = (name for grader in self.graders for name in grader.attachments)
        for name in (*used, *(starter.attachment for starter in starters)):
            attachments.pop(name or "", None)
        return sorted(starters, key=lambda starter: not starter.content)

    def _public_task(self) -> Task | None:
        task = self.problem.task
        if self.hides_checker:
            return None
        if isinstance(task, Batch) or self.publishes_jury:
            return task
        name = next(filter(self._is_sample_manager, self._attached_testers()), None)
        path = self.attachments[name].path if name else None
        if path and isinstance(task, Communication) and not any(each.plays_jury for each in self.graders):
            # It may include other attachments, and nothing from outside their folder.
            return replace(
                task, manager=replace(task.manager, program=read_program(Tree(path.parent), path.resolve()))
            )
        return None

    def _attached_testers(self) -> Iterator[str]:
        for name in self.attachments if self.problem.task.is_dialogue else ():
            if _TESTER.search(posixpath.basename(name)) and detect_language(name):
                yield name

    def _is_sample_manager(self, name: str) -> bool:
        return isinstance(self.problem.task, Communication) and MANAGER in posixpath.basename(name).lower()

    def _samples(self) -> dict[int, Case]:
        problem = self.problem
        if self.publishes_jury:
            return dict(enumerate(problem.samples, 1))
        public = (public_files(problem, sample, for_download=True) for sample in problem.samples)
        samples = {number: sample for number, sample in enumerate(public, 1) if sample}
        reads_inputs = self.task or self.hides_checker or any(grader.plays_jury for grader in self.graders)
        return samples or dict(enumerate(self._attached_samples() if reads_inputs else (), 1))

    def _attached_samples(self) -> Iterator[Case]:
        """A CMS task has none but pairs such as att/sum.input0.txt and att/sum.output0.txt."""
        problem = self.problem
        checker = next((case.checker for case in problem.secret.cases()), Checker())
        offered, seen = dict(self._offered), set()
        for name in sorted(offered, key=natural_key):
            parts = re.fullmatch(r"(.*)(?<![a-z])(input|inp|in)(?![a-z])([^/]*)", name)
            if parts and not detect_language(name):
                answers = (parts[1] + word + parts[3] for word in _ANSWER_WORDS[parts[2]])
                answer = next((each for each in answers if each in offered), "")
                # A zip often has the samples once for each language.
                if (answer or problem.task.is_dialogue) and (digest := offered[name].digest()) not in seen:
                    seen.add(digest)
                    for used in (name, answer):
                        self.attachments.pop(used, None)
                    files = offered[name], offered.get(answer, EMPTY)
                    yield Case(name, *files, limits=problem.limits, checker=checker)


def _in_zips(problem: Problem, attachments: Mapping[str, Blob]) -> dict[str, Blob]:
    """IOI attaches one zip, with the sample graders, the templates and the samples."""
    found: dict[str, Blob] = {}
    for name, content in attachments.items() if problem.included or not problem.samples else ():
        if name.lower().endswith(".zip") and content.path:
            with suppress(InputError):  # It may have a password.
                files = Tree(unpack(content.path, unwrap=False)).walk(".")
                found |= {f"{name}/{inner}": Blob(path) for inner, path in files}
    return found
