"""From the `checker` and `interactive` keys of init.yml to a Checker."""

import json
import re
import shlex
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from judge.checkers.conventions import ANSWER, INPUT, OUTPUT
from judge.checkers.dmoj import OR_VNOJ
from judge.formats.dmoj import CONFIG
from judge.formats.programs import read_tool
from judge.formats.tree import Tree, exact
from judge.languages.definitions import counts_as
from judge.languages.preparing import unbuffered, with_preamble
from judge.model import Checker, Interactor, Program

Keys = Mapping[str, Any]

C_FAMILY = {"c": ".c", "cpp": ".cpp", "cpp20": ".cpp"}
"""The languages that take macros and signature graders, each with its usual extension."""

_LANGUAGES = {
    "CPP2[0-9]|CLPP2[0-9]": "cpp20",
    "CPP[0-9]*|CLPP[0-9]*|CLANGX": "cpp",
    "C[0-9]*|CLANG": "c",
    "PY3": "python3",
    "PYPY3": "pypy3",
    "JAVA[0-9]*": "java",
    "KOTLIN": "kotlin",
    "MONOCS": "csharp",
    "RUST": "rust",
    "GO": "go",
    "NODEJS": "javascript",
    "PAS": "pascal",
}
_CHECKER_ARGV = {
    **dict.fromkeys(("default", "testlib", "coci"), (INPUT, OUTPUT, ANSWER)),
    "peg": (ANSWER, OUTPUT, INPUT),
    "cms": (INPUT, ANSWER, OUTPUT),
}
_INTERACTOR_ARGV = {"default": (INPUT, ANSWER), "coci": (INPUT, ANSWER), "testlib": (INPUT, OUTPUT, ANSWER)}
_FLOAT_MODES = {"floatsabs": "absolute", "floatsrel": "relative"}
_HARMLESS_FLAG = re.compile(r"-O\w*|-W[\w=-]*|-w|-g|-s|-lm|-std=(c|gnu)(\+\+)?\w+")


class Checkers:
    """Reads each distinct checker of a package once."""

    def __init__(self, tree: Tree, *, vnoj: bool) -> None:
        self._tree = tree
        self._vnoj = vnoj
        self._known: dict[str, Checker] = {}
        self.programs: list[Keys] = []
        """The settings of those that are programs."""

    def checker(self, given: str | Keys) -> Checker:
        key = json.dumps(given)
        if key not in self._known:
            name, args = (given, {}) if isinstance(given, str) else (given["name"], given.get("args") or {})
            self._known[key] = self._read(name, args)
        return self._known[key]

    def interactor(self, keys: Keys) -> Interactor:
        checker = self._bridged(keys, _INTERACTOR_ARGV, "interactors")
        assert checker.program
        program = unbuffered(checker.program) if keys.get("unbuffered", True) else checker.program
        return Interactor(checker.name, program, checker.args)

    def _read(self, name: str, args: Keys) -> Checker:
        match name:
            case "standard" if self._vnoj:
                return Checker("tokens", ("case_sensitive",))
            case "linecount" if self._vnoj:
                return Checker("dmoj:standard")
            case "standard" | "linecount":
                return Checker(f"dmoj:{name}", (OR_VNOJ,))
            case "easy":
                return Checker("dmoj:easy")
            case "identical":
                return Checker("exact")
            case "floats" | "floatsabs" | "floatsrel":
                mode = _FLOAT_MODES.get(name) or args.get("error_mode", "default")
                return Checker("dmoj:floats", (mode, str(int(args.get("precision", 6)))))
            case "rstripped":
                return Checker("dmoj:rstripped", ("filter_new_line",) if args.get("filter_new_line") else ())
            case "sorted" | "unordered":
                split_on = "whitespace" if name == "unordered" else args.get("split_on", "lines")
                return Checker("dmoj:sorted", (split_on,))
            case "linematches":
                filled = "filled" if args.get("filler_lines_required", True) else "unfilled"
                weights = (str(exact(weight)) for weight in args.get("point_distribution", [1]))
                return Checker("dmoj:linematches", (filled, *weights))
            case "bridged":
                return self._bridged(args, _CHECKER_ARGV, "checkers")
        if "." in name:
            raise self._tree.unsupported(CONFIG, f"checkers written as Python modules (checker: {name})")
        raise self._tree.error(CONFIG, f"unknown checker `{name}`")

    def _bridged(self, keys: Keys, usual_argv: Mapping[str, tuple[str, ...]], kind: str) -> Checker:
        convention = keys.get("type", "default")
        if convention not in usual_argv:
            raise self._tree.unsupported(CONFIG, f"{kind} of type `{convention}`")
        argv = usual_argv[convention]
        if template := keys.get("args_format_string"):
            for field, name in {"input": INPUT, "output": OUTPUT, "answer": ANSWER}.items():
                template = template.replace(f"{{{field}_file}}", name)
            try:
                argv = tuple(shlex.split(template))
            except ValueError as error:
                raise self._tree.error(CONFIG, f"args_format_string: {error}") from error
        self.programs.append(keys)
        percent = convention == "testlib" and keys.get("treat_checker_points_as_percentage")
        return Checker(f"dmoj-{convention}{'-percent' if percent else ''}", argv, self._program(keys))

    def _program(self, keys: Keys) -> Program:
        tree = self._tree
        if "files" not in keys:
            raise tree.error(CONFIG, "a bridged checker needs `files`")
        paths = [
            tree.file(name) for name in ([keys["files"]] if isinstance(keys["files"], str) else keys["files"])
        ]
        paths.sort(key=lambda path: path.suffix in (".h", ".hpp"))
        language = None
        if "lang" in keys:
            language = next(
                (ours for names, ours in _LANGUAGES.items() if re.fullmatch(names, keys["lang"])), None
            )
            if language is None:
                raise tree.unsupported(CONFIG, f"the language {keys['lang']}")
        program = read_tool(tree, paths[0], language, paths[1:])
        if program.language == "cpp" and language is None:
            program = replace(program, language="cpp20")  # DMOJ picks its newest standard.

        macros = ["#define CMS 1\n"] if keys.get("type") == "cms" else []
        for flag in keys.get("flags", []):
            if (macro := re.fullmatch(r"-D(\w+)(?:=(.*))?", flag)) and counts_as(
                program.language
            ) in C_FAMILY:
                macros.append(f"#define {macro[1]} {1 if macro[2] is None else macro[2]}\n")
            elif not _HARMLESS_FLAG.fullmatch(flag):
                raise tree.unsupported(CONFIG, f"the compiler flag {flag}")
        return with_preamble(program, "".join(macros).encode("utf-8", "replace")) if macros else program
