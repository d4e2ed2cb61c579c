"""What the setter should know about a kit."""

from collections.abc import Iterator

from judge.formats.plain.kit.contents import CHECKER, INTERACTOR, MANAGER, KitContents
from judge.formats.plain.kit.graders import wanted_files
from judge.formats.plain.kit.guide import tester_takes
from judge.formats.plain.schemas import CHECKER_FOLDER, HEADERS_FOLDER
from judge.formats.writing.refusal import notes_on_building
from judge.formats.writing.statements import statements_of, unprinted_line
from judge.model import Batch, BuildSettings, Checker, Communication, MultiPass


def notices_on(kit: KitContents) -> Iterator[str]:
    problem = kit.problem
    if kit.is_judged:
        yield from _on_the_checker(kit)
    if kit.hides_checker and kit.checker_is_secret:
        yield f"it lacks the checker, and so cannot judge; if that is no secret, pass --publish {CHECKER}"
    elif kit.hides_checker:
        yield (
            "the checker is left out, as it may share a secret with the jury's grader, so the kit cannot "
            f"judge; if it holds none, and fits the sample grader, pass --publish {CHECKER}"
        )
    if not problem.statements:
        yield "the problem has no statement"
    for statement in statements_of(problem):
        if line := unprinted_line(statement):
            yield f"{statement.file_name} goes out as source, with unprinted text such as `{line[:60]}`"
    if isinstance(problem.task, Batch) and not kit.samples:
        yield "the problem has no samples, so contestants cannot judge a program with the kit"
    if problem.task.is_dialogue:
        yield from _on_the_dialogue(kit)
    settings = problem.build_settings
    if any(settings.include_dirs):
        yield f"{HEADERS_FOLDER}/ holds the include folders' headers: see that they give no solution away"
    if settings.flags or any(settings.include_dirs):
        yield "`judge run` builds with the problem's flags and headers, but the statement's commands do not"
    yield from notes_on_building(BuildSettings(python_env=settings.python_env))
    if kit.publishes_grader:
        yield "the kit holds the jury's own grader"
    for language in kit.without_grader:
        names = " and ".join(wanted_files(problem, language))
        yield f"there is no sample grader for {language.name}; to give one, attach {names}"
    for starter in kit.starters:
        if starter.content is None:
            yield f"no starter fits the grader; to give one, attach {starter.name}"


def _on_the_checker(kit: KitContents) -> Iterator[str]:
    checker = next(iter(kit.samples.values())).checker
    if checker.program:
        yield f"{CHECKER_FOLDER}/ holds the checker's source: see that it gives no solution away"
    # A program's arguments often just name the group.
    others = (
        case
        for case in kit.problem.secret.cases()
        if (case.checker.program or case.checker) != (checker.program or checker)
    )
    if other := next(others, None):
        yield (
            f"the samples are checked by `{_named(checker)}`, but {other.name} by `{_named(other.checker)}`, "
            "so the kit may fail a solution that the jury accepts"
        )


def _named(checker: Checker) -> str:
    return " ".join((checker.program.name if checker.program else checker.name, *checker.args))


def _on_the_dialogue(kit: KitContents) -> Iterator[str]:
    task = kit.problem.task
    option = MANAGER if isinstance(task, Communication) else INTERACTOR
    role = "checker" if isinstance(task, MultiPass) else option
    if kit.publishes_jury and kit.samples:
        yield f"the kit holds the jury's own {role}, with the samples' inputs and answers"
    elif kit.publishes_jury:
        yield f"the {role} is left out, as there is no sample input for it to read"
    elif not kit.samples and (kit.task or tester_takes(kit, "-f")):
        yield (
            "the attached tester has no input to read, as a sample's own is private; "
            "put one for contestants in data/sample/NAME.in.download"
        )
    if kit.replays and not kit.dialogues and not kit.is_judged:
        first = "Write" if kit.problem.materials.setters_folder else "After `testgen import`, write"
        may_publish = kit.problem.samples and not kit.publishes_jury
        yield (
            f"there is no sample dialogue, so contestants can only play the jury by hand. {first} one in "
            "data/sample/NAME.interaction, with `<` before the jury's lines and `>` before the program's; "
            "or attach a testing_tool.py"
        ) + (f"; or, if the {role} holds no secret, pass --publish {option}" if may_publish else "")
