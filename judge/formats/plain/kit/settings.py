"""A kit's judgebox.yaml: how `judge run` judges the samples, or else what to do in its place."""

from dataclasses import asdict, replace
from typing import Any

from judge.formats.plain import MANIFEST, schemas
from judge.formats.plain.kit.contents import KitContents
from judge.formats.plain.kit.guide import ways_to_run
from judge.formats.plain.writer import add_build_settings, add_manifest, add_program
from judge.formats.writing.bundle import Bundle
from judge.formats.writing.refusal import Feature, refuse_features, the_same
from judge.languages.definitions import all_languages
from judge.model import Communication, Group, Interactive, OutputOnly, Problem


def add_settings(bundle: Bundle, kit: KitContents) -> None:
    problem = kit.problem
    # From here on, nothing can reach a secret test.
    public = replace(problem, secret=Group("secret", (), None), samples=tuple(kit.samples.values()))
    allowed = {Feature.FILE_IO, Feature.PASSES, Feature.INCLUDED}
    if problem.included and not problem.no_big_numbers:
        allowed.add(Feature.SOURCE_RULES)
    refuse_features(replace(public, samples=problem.samples), allowed, (type(problem.task),))
    if kit.task and kit.samples:
        public = replace(public, task=kit.task)
        add_manifest(bundle, public, kit=True, **_add_task(bundle, public), **_graders(kit))
        return
    config = {"version": schemas.VERSION, "id": problem.id, "title": problem.title, "kit": True}
    config |= add_build_settings(bundle, problem.build_settings)
    bundle.add_yaml(MANIFEST, {**config, "cannot_judge": _why_not(kit)}, schemas.SETTINGS)


def _add_task(bundle: Bundle, problem: Problem) -> dict[str, Any]:
    task = problem.task
    settings: dict[str, Any] = {"passes": problem.passes} if problem.passes > 1 else {}
    if isinstance(task, Interactive | Communication):
        jury = task.interactor if isinstance(task, Interactive) else task.manager
        args = the_same((case.interactor_args for case in problem.samples), f"{jury.role}'s arguments")
        settings[jury.role] = {"name": jury.name, "args": (*jury.args, *args)}
        settings[jury.role] |= add_program(bundle, jury.role, jury.program)
    if isinstance(task, Interactive):
        settings["interactor"] |= {"checked": task.is_checked, "unbuffered": task.unbuffered}
    if isinstance(task, Communication):
        settings["manager"] |= {"processes": task.processes, "fifos": task.uses_fifos}
    return settings


def _graders(kit: KitContents) -> dict[str, Any]:
    problem = kit.problem
    languages = problem.languages
    if kit.without_grader and not problem.grader:
        # Without its grader, a program in one of these would be judged as if it had none.
        lacking = {language.extensions for language in kit.without_grader}
        others = (key for key, language in all_languages().items() if language.extensions not in lacking)
        languages = tuple(key for key in others if languages is None or key in languages)
    return {
        "languages": languages,
        "include": {
            key: sorted(grader.files)
            for grader in kit.graders
            for key, language in all_languages().items()
            if language.extensions == grader.language.extensions and key == language.counts_as
        },
        "grader": problem.grader and asdict(problem.grader),
        "preamble": problem.preamble.decode() if kit.publishes_grader else None,
    }


def _why_not(kit: KitContents) -> str:
    task = kit.problem.task
    if isinstance(task, OutputOnly):
        return "this kit holds no answers, so it cannot judge; the statement says how to hand in your outputs"
    lack = "no samples" if kit.task else "no program of the jury's"
    # The last is Python's, which needs no compiler. The first has a starter, if any has.
    place = 0 if kit.graders else -1
    command = next((commands[place] for commands in ways_to_run(kit).values() if commands), None)
    advice = (
        f"try your program as the statement says, such as with `{command}`"
        if command
        else "see the statement"
    )
    return f"this kit cannot judge: it holds {lack}; {advice}"
