"""Which of a student's files answers which problem. Every other file is listed with its reason."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from enum import IntEnum
from os.path import splitext
from typing import NamedTuple

from judge.base.errors import InputError
from judge.contest.files import MAX_SOURCE_KIB, Located, Node
from judge.contest.litter import is_by_product
from judge.contest.names import ProblemNames, is_document, is_source, without_copy_mark
from judge.contest.work import NO_SOURCE, Skipped, Submission, Work, why_ungradable
from judge.languages import detect_language, get_language

MAX_RIVALS = 50


class Tie(IntEnum):
    """What ties a file to a problem, from the weakest."""

    NO_SOURCE = 0
    """It is something like a document, and its name or folder says the problem."""
    GUESS = 1
    """There is no other problem, or its name mentions this one."""
    FOLDER = 2
    NAME = 3


class _Claim(NamedTuple):
    tie: Tie
    file: Located
    is_variant: bool
    """It is named like `sum_v2.py`, and so is a rival even of `sum.py`."""

    @property
    def node(self) -> Node:
        return self.file[1]


class Matcher:
    def __init__(
        self,
        problems: Sequence[str],
        aliases: Iterable[tuple[str, str]] = (),
        languages: Iterable[str] = (),
        encoding: str | None = None,
    ) -> None:
        """`aliases` are (name, problem) pairs. `languages` take over the extensions that they share."""
        self.problems = ProblemNames(problems, aliases)
        self.encoding = encoding
        self._languages: dict[str, str] = {}
        for language in map(get_language, languages):
            for extension in language.extensions:
                if (taken := self._languages.setdefault(extension, language.id)) != language.id:
                    raise InputError(f"--language {language.id}: {extension} already stands for {taken}")

    def match(self, files: Sequence[Located]) -> Work:
        """Match one student's files."""
        work = Work()
        usable = [(folders, node) for folders, node in files if not node.complaint]
        reasons = {node: why_ungradable(node) for _, node in files}
        claims: dict[str, list[_Claim]] = defaultdict(list)
        unplaced = []
        for folders, node in files:
            problems, tie = self._tie(folders, node)
            if len(problems) == 1:
                stem = splitext(node.name)[0]
                is_variant = self.problems.mentioned(stem) in problems and self.problems.is_attempt(stem)
                claims[problems[0]].append(_Claim(tie, (folders, node), is_variant))
            elif problems:
                unplaced.append((node, problems))
                conflict = "named for {}, but in the folder of {}".format(*problems)
                reason = conflict if tie is Tie.NAME else "named for none of the problems"
                reasons[node] = reasons[node] or reason
        for problem, claimed in claims.items():
            try:
                work.submissions[problem] = chosen = self._choose(claimed, reasons, usable)
                reason = f"{chosen.main.name} was graded for {problem} instead"
            except InputError as error:
                work.doubts[problem] = reason = str(error)
            reasons.update((claim.node, reasons[claim.node] or reason) for claim in claimed)
        used = {
            node for chosen in work.submissions.values() for node in (chosen.main, *chosen.others.values())
        }
        for node in (node for node in reasons if node.closed):
            work.doubt_missing(self.problems.ids, f"{node.shown}: {node.complaint}")
        for node, problems in (each for each in unplaced if each[0] not in used):
            if self.problems.named(node.name):
                work.doubt_missing(problems, f"{node.shown}: {reasons[node]}")
            else:
                work.unplaced.append(node)
        if not (claims or unplaced):
            work.unplaced = [
                node for node in reasons if is_document(node.name) and reasons[node] == NO_SOURCE
            ]
        work.skipped = [Skipped(node.shown, reason) for node, reason in reasons.items() if node not in used]
        return work

    def _tie(self, folders: tuple[str, ...], node: Node) -> tuple[Sequence[str], Tie]:
        """The problems that a file may be meant for, and how surely."""
        if node.is_clutter or (is_by_product(node.name) and not node.closed):
            return (), Tie.NO_SOURCE
        names, stem = self.problems, splitext(node.name)[0]
        by_folder = next(filter(None, map(names.named, reversed(folders))), None)
        if not (node.closed or is_source(node.name)):
            hinted = (by_folder or names.mentioned(stem)) if is_document(node.name) else None
            problem = names.named(stem) or hinted
            return [problem] if problem else (), Tie.NO_SOURCE
        if by_file := names.named(node.name):
            return list(dict.fromkeys((by_file, by_folder or by_file))), Tie.NAME
        if by_folder:
            return [by_folder], Tie.FOLDER
        mentioned = names.mentioned(stem)
        return [mentioned] if mentioned else names.ids, Tie.GUESS

    def _choose(
        self, claims: Sequence[_Claim], complaints: Mapping[Node, str], usable: Sequence[Located]
    ) -> Submission:
        """The one program among the likeliest files. Guessing could give a wrong score, so it never does."""
        best = max(claims, key=lambda claim: (claim.tie, not complaints[claim.node]))
        if complaints[best.node]:
            raise InputError(f"{best.node.shown}: {complaints[best.node]}")
        rivals = [
            claim
            for claim in claims
            if (claim.tie == best.tie or claim.is_variant) and not complaints[claim.node]
        ]
        if len(rivals) > MAX_RIVALS:
            raise InputError(f"ambiguous: any of {len(rivals)} files could be meant")
        options = [self._submission(*claim.file, usable) for claim in rivals]
        # A file that a rival uses is no program of its own. Yet `sum.py` is one, whatever `sum_plot.py` does.
        helpers = {
            node
            for claim, (option, _) in zip(rivals, options, strict=True)
            for node in option.others.values()
            if claim.tie is Tie.NAME or not self.problems.named(node.name)
        }
        options = [option for option in options if option[0].main not in helpers] or options
        if len({contents for _, contents in options}) > 1:
            raise InputError(f"ambiguous: {' or '.join(option.main.shown for option, _ in options)}")
        chosen = min((option for option, _ in options), key=lambda option: len(option.main.shown))
        if best.tie is Tie.GUESS and len(self.problems.ids) > 1:
            problem = self.problems.mentioned(splitext(chosen.main.name)[0])
            return replace(chosen, notices=(*chosen.notices, f"{chosen.main.shown} is taken for {problem}"))
        return chosen

    def _submission(
        self, folders: tuple[str, ...], main: Node, usable: Sequence[Located]
    ) -> tuple[Submission, Hashable]:
        """With what tells it from a mere copy. Only the student's own files are offered to the loader."""
        within = {
            "/".join((*inner[len(folders) :], node.name)): node
            for inner, node in usable
            if inner[: len(folders)] == folders and node != main
        }
        copies = _renamed_copies(within, main)
        within |= {name: nodes[0] for name, nodes in copies.items()}
        offered = Submission(main, self._language(main), within, self.encoding)
        try:
            program = offered.load({name for name, node in within.items() if self.problems.named(node.name)})
        except InputError as error:
            raise InputError(f"{main.shown} cannot be read ({str(error).rpartition(': ')[2]})") from error
        others = {name: within[name] for name in program.files if name != main.name}
        if nodes := next((copies[name] for name in others if len(copies.get(name, ())) > 1), None):
            raise InputError(f"ambiguous: {main.shown} uses {' or '.join(node.shown for node in nodes)}")
        if others and sum(map(len, program.files.values())) > MAX_SOURCE_KIB << 10:
            raise InputError(f"{main.shown}, with the files that it uses, is over {MAX_SOURCE_KIB} KiB")
        notices = program.notices
        for node in (main, *others.values()) if notices else ():
            notices = tuple(notice.replace(node.path, node.shown) for notice in notices)
        return replace(offered, others=others, notices=notices), (program.language, *program.files.values())

    def _language(self, node: Node) -> str:
        return self._languages.get(splitext(node.name)[1].lower()) or str(detect_language(node.name))


def _renamed_copies(files: Mapping[str, Node], main: Node) -> dict[str, list[Node]]:
    """By the name that a program knows them under: Canvas calls a second upload of `a.py` `a-1.py`."""
    copies = defaultdict(list)
    for name, node in files.items():
        stem, extension = splitext(name)
        original = without_copy_mark(stem) + extension
        if "/" not in name and original not in files and original != main.name:
            copies[original].append(node)
    return copies
