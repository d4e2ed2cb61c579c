"""The programs that contestants start from, and the commands that run them."""

import json
import posixpath
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os.path import splitext
from pathlib import Path

from judge.base.blob import Blob
from judge.formats.plain.kit.graders import PublicGrader, is_allowed, pastes
from judge.formats.plain.kit.prototypes import empty_functions
from judge.languages import get_language
from judge.languages.usage import definitions
from judge.model import Communication, FileIo, MultiPass, OutputOnly, Problem

_GENERIC = Path(__file__).with_name("generic")
_SUFFIXES = {"cpp": ".cpp", "python3": ".py"}
# For a contestant's own machine: how to build, and how to run.
_COMMANDS = {
    "c": ("gcc -std=gnu17 -O2 -o starter {sources} -lm", "./starter"),
    "cpp": ("g++ -std=gnu++17 -O2 -o starter {sources}", "./starter"),
    "cpp14": ("g++ -std=gnu++14 -O2 -o starter {sources}", "./starter"),
    "cpp23": ("g++ -std=gnu++2b -O2 -o starter {sources}", "./starter"),
    "kotlin": ("kotlinc {sources} -include-runtime -d starter.jar", "java -jar starter.jar"),
    "cpp20": ("g++ -std=gnu++20 -O2 -o starter {sources}", "./starter"),
    "go": ("go build -o starter {sources}", "./starter"),
    "java": ("javac {sources}", "java {stem}"),
    "javascript": ("", "node {main}"),
    "pascal": ("fpc -O2 -ostarter {main}", "./starter"),
    "pypy3": ("", "pypy3 {main}"),
    "python3": ("", "python3 {main}"),
    "rust": ("rustc -O -o starter {main}", "./starter"),
}


@dataclass(frozen=True)
class Starter:
    language: str
    name: str
    content: Blob | None
    """None leaves the file for the contestant to make."""
    grader: PublicGrader | None = None
    attachment: str | None = None
    """The one that it was made of."""

    def command(self, before: str = "", after: str = "") -> str | None:
        """Builds it and runs it, with these words around the run."""
        if self.language not in _COMMANDS:
            return None
        grader, language = self.grader, get_language(self.language)
        files = [*(grader.files if grader else ()), self.name]
        sources = [
            name for name in files if language.is_source(name) and not (grader and pastes(grader, name))
        ]
        main = (grader and grader.main) or self.name
        words = {
            "sources": shlex.join(sources),
            "main": shlex.quote(main),
            "stem": shlex.quote(splitext(main)[0]),
        }
        build, run = (command.format_map(words) for command in _COMMANDS[self.language])
        return " && ".join(filter(None, (build, f"{before} {run} {after}".strip())))


def plain_starters(problem: Problem, attachments: Mapping[str, Blob]) -> list[Starter]:
    """For a problem without graders: the setter's template, or else a generic one."""
    starters = []
    for language, suffix in _SUFFIXES.items():
        templates = [name for name in attachments if name.startswith(f"templates/{language}/")]
        if len(templates) == 1:
            starters.append(
                Starter(language, f"starter{suffix}", attachments[templates[0]], None, templates[0])
            )
        elif (
            not templates
            and is_allowed(problem, get_language(language))
            and (source := _generic(problem, suffix))
        ):
            starters.append(Starter(language, f"starter{suffix}", Blob(source.encode())))
    return starters


def starter_for(problem: Problem, grader: PublicGrader, attachments: Mapping[str, Blob]) -> Starter:
    """The setter's template, or else one with the functions that the grader lacks."""
    language = grader.language
    known_as = problem.grader and problem.grader.submission + language.extensions[0]
    template = _template(problem, grader, attachments)
    name = known_as or posixpath.basename(template or "")
    # Only C and C++ link a file of any name.
    if not name or (language.headers and not pastes(grader, name)):
        name = f"starter{language.extensions[0]}"
    content = attachments[template] if template else None
    if content is None and not grader.main:  # A library leaves `main` to the contestant.
        source = _generic(problem, language.extensions[0])
        content = Blob(source.encode()) if source else None
    elif content is None and language.headers:
        headers = [file for file in grader.files if file.lower().endswith(language.headers)]
        source = empty_functions(dict(grader.files), headers, language.counts_as)
        content = Blob(source.encode()) if source else None
    return Starter(language.counts_as, name, content, grader, template)


def _template(problem: Problem, grader: PublicGrader, attachments: Mapping[str, Blob]) -> str | None:
    language = grader.language
    stems = (problem.grader and problem.grader.submission, problem.id, "starter", "template", "solution")
    sources = [
        path
        for path, content in attachments.items()
        if language.is_source(path)
        and posixpath.basename(path) not in grader.files
        and not (grader.main and "main" in definitions(content.read(), language))
    ]
    ranks: Sequence[list[str]] = [
        [path for path in sources if path.startswith(f"templates/{language.counts_as}/")],
        *([path for path in sources if splitext(posixpath.basename(path))[0] == stem] for stem in stems),
    ]
    return next((paths[0] for paths in ranks if paths), None)


def _generic(problem: Problem, suffix: str) -> str | None:
    task = problem.task
    if isinstance(task, OutputOnly):
        return None
    talks = task.is_dialogue and not isinstance(task, MultiPass)
    path = _GENERIC / f"{'dialogue' if talks else 'json' if _speaks_json(problem) else 'text'}{suffix}.txt"
    if not path.exists():
        return None
    lines = _reopenings(problem, suffix)
    opening = "".join(f"    {line}\n" for line in lines)
    source = path.read_text("utf-8")
    if isinstance(task, Communication) and task.uses_fifos:
        source = source.replace("int main()", "int main(int argc, char** argv)")
    start = r'(?m)^(def main\(\):|int main\(.*\) \{|if __name__ == "__main__":)\n'
    return re.sub(start, lambda match: match[0] + opening, source, count=1)


def _reopenings(problem: Problem, suffix: str) -> list[str]:
    """The lines that put the problem's files in place of stdin and stdout."""
    files = problem.file_io if problem.file_io and not problem.file_io.optional else FileIo((), None)
    names = [
        name and json.dumps(name, ensure_ascii=False) for name in ("".join(files.inputs[:1]), files.output)
    ]
    if isinstance(problem.task, Communication) and problem.task.uses_fifos:
        names = [f"{'sys.' * (suffix == '.py')}argv[{number}]" for number in (1, 2)]
    line = 'sys.{stream} = open({name}, "{mode}")'
    if suffix == ".cpp":
        line = 'if (!std::freopen({name}, "{mode}", {stream})) return std::perror({name}), 1;'
    streams = zip(names, ("stdin", "stdout"), "rw", strict=True)
    return [line.format(name=name, stream=stream, mode=mode) for name, stream, mode in streams if name]


def _speaks_json(problem: Problem) -> bool:
    if not problem.samples or problem.samples[0].checker.name != "json":
        return False
    try:
        return isinstance(json.loads(problem.samples[0].input.read()), dict | list)
    except (ValueError, RecursionError):
        return False
