"""A LaTeX source, made ready for pandoc: files are put in, and what it would misread is held aside."""

import re
from dataclasses import dataclass
from pathlib import Path

from judge.statement.reading.files import StatementFiles, UnusableFileError, quoted
from judge.statement.reading.latex_options import lost_options, with_plain_options

MAX_INPUT_DEPTH = 8
UNPRINTED = ("solution", "editorial", "tutorial", "comment")
_TOKEN = re.compile(
    r"(?P<percentage>(?<=[0-9])% *[^\W\d].*)|(?P<comment>%.*)"
    r"|(?P<constant>(?<![]\w}^])\{\{[a-zA-Z_][\w.]+\}\})"
    r"|\\(?:verb\*?|lstinline(?:\[[^][\n]*\])?)(?P<fence>[^a-zA-Z\s{])(?P<verb>.{0,1000}?)(?P=fence)"
    r"|\\begin\s*\{(?P<listing>[vV]erbatim\*?|lstlisting|minted|alltt)\}"
    rf"|\\begin\s*\{{(?P<unprinted>{'|'.join(UNPRINTED)})\}}"
    rf"|(?P<own_unprinted>\\(?:re)?newenvironment\s*\{{(?:{'|'.join(UNPRINTED)})\}})"
    r"|(?P<problem>\\begin\s*\{problem\})"
    r"|(?P<end>\\end\s*\{document\}|\\(?:endinput|bye)(?![a-zA-Z]))"
    r"|\\(?:input|include)(?:\s*\{(?P<input>[^{}\n]*)\}| +(?P<bare_input>[\w./-]+))"
    r"|\\graphicspath\s*\{(?P<folders>(?:\s*\{[^{}]*\})*)\s*\}"
    r"|(?P<editorial>(?m:^)[ \t]*\\Solution(?![a-zA-Z]))"
    r"|(?P<caption>\\caption)\*"
    r"|(?P<address>\\(?:url|href)\s*\{[^{}\n]*\})"
    r"|(?<!\{)\\(?P<switch>bf|it|tt)(?=\{)"
    r"|(?<=[\s~])\"(?P<dash>---)(?=[\s~])"
    r"|\\(?P<command>[a-zA-Z]+)|\\."
)
_NEXT_GROUP = re.compile(r"[ \t]*(?:%.*)?\n?[ \t]*\{")
_BRACE = re.compile(r"%.*|\\.|[{}]")
_SAMPLE_TOKEN = re.compile(
    r"%.*\n?|\\([#$%&_{} ])|\\(textbackslash|textasciitilde|ldots|dots)\b ?|\\\\|[{}~]"
)
_SAMPLE_SIGNS = {"textbackslash": "\\", "textasciitilde": "~", "ldots": "...", "dots": "...", "~": " "}


@dataclass(frozen=True)
class Held:
    kind: str
    """code, listing, sample, or error: one that counts only if pandoc comes to it."""
    texts: tuple[str, ...]


class LatexSource:
    def __init__(self, files: StatementFiles) -> None:
        self._files = files
        self.held: dict[str, Held] = {}
        self.picture_folders = [""]
        source = self._prepared(files.statement, 0)
        for option in lost_options(source):
            files.notice(f"{quoted(option)} is left out: write it in each item or cell")
        self.text = with_plain_options(source)

    def _prepared(self, path: Path, depth: int) -> str:
        source = self._files.source(path)
        parts, position = [], 0
        while token := _TOKEN.search(source, position):
            parts.append(source[position : token.start()])
            if token["editorial"]:
                self._files.notice(f"{path.name} is left out from \\Solution on, as an editorial")
            if token["end"] or token["editorial"]:
                return "".join(parts)
            text, position = self._replacement(token, depth)
            # Lines keep their numbers, for pandoc's errors.
            parts.append(text + "%\n" * source.count("\n", token.end(), position))
        return "".join(parts) + source[position:]

    def _replacement(self, token: re.Match[str], depth: int) -> tuple[str, int]:
        """And where the source goes on."""
        source, end = token.string, token.end()
        if name := token["listing"]:
            body, end = self._body(source, end, name)
            return self._hold("listing", self._listing_text(name, body)), end
        if name := token["unprinted"]:
            body, after = self._body(source, end, name)
            # Where a definition only opens it, pandoc finds its end.
            return (token[0], end) if name != "comment" and _closes_group(body) else ("", after)
        if token["problem"]:
            groups, end = self._groups(source, end, 7)
            return rf"\begin{{problem}}\problemname{{{groups[0] if groups else ''}}}", end
        if token["command"] in ("exmp", "esempio"):
            groups, after = self._groups(source, end, 2)
            if len(groups) == 2:
                return self._hold("sample", *map(self._sample_text, groups)), after
        if token["command"] == "problemname" and not _NEXT_GROUP.match(source, end):
            return "", end
        return self._word(token, depth), end

    def _word(self, token: re.Match[str], depth: int) -> str:
        if token["percentage"]:
            self._files.notice(f"{quoted(token[0])} is left out as a comment: a percent sign is written \\%")
        if token["constant"]:
            self._files.notice(f"{quoted(token[0])} is no constant of the problem")
        if token["comment"] or token["percentage"]:
            return "%"
        if token["fence"]:
            return self._hold("code", token["verb"])
        if name := token["input"] or token["bare_input"]:
            return self._input(name.strip(), depth)
        if token["folders"] is not None:
            self.picture_folders += re.findall(r"\{([^{}]*)\}", token["folders"][:300])
            del self.picture_folders[10:]
            return ""
        if token["own_unprinted"]:
            return r"\renewenvironment{judgeboxunused}"
        if token["address"]:
            return re.sub(r"(?<!\\)%", r"\\%", token[0])
        if token["switch"]:
            return rf"\text{token['switch']}"
        if token["command"] in ("newcommand", "newenvironment"):  # The statement's own win over ours.
            return rf"\re{token['command']}"
        return token["dash"] or token["caption"] or token[0]

    def _listing_text(self, name: str, body: str) -> str:
        options = re.match(r"(?:\[[^][]*\])?(?:\{\w+\})?", body)
        if options and name in ("minted", "lstlisting", "Verbatim"):
            if caption := re.search(r"(?:caption|title)\s*=[^][]*", options[0]):
                self._files.notice(f"{quoted(caption[0])} is left out: write it above the listing")
            body = body[options.end() :]
        return re.sub(r"\A[ \t]*\n", "", body).rstrip(" \t").removesuffix("\n")

    def _input(self, name: str, depth: int) -> str:
        if depth == MAX_INPUT_DEPTH:
            raise self._files.error(f"\\input is nested more than {MAX_INPUT_DEPTH} deep")
        try:
            path = self._files.find(name, ("",) if name.endswith(".tex") else (".tex", ""))
        except UnusableFileError as error:
            return self._hold("error", f"the file {quoted(name)} {error}")
        return self._prepared(path, depth + 1) + "%\n"

    def _hold(self, kind: str, *texts: str) -> str:
        self.held[key := str(len(self.held))] = Held(kind, texts)
        return rf"\href{{judgebox:held:{key}}}{{}}"

    def _body(self, source: str, start: int, name: str) -> tuple[str, int]:
        end = re.compile(rf"\\end\s*\{{{re.escape(name)}\}}").search(source, start)
        if not end:
            raise self._files.error(f"\\begin{{{name}}} has no \\end")
        return source[start : end.start()], end.end()

    def _groups(self, source: str, position: int, most: int) -> tuple[list[str], int]:
        groups: list[str] = []
        while len(groups) < most and (opening := _NEXT_GROUP.match(source, position)):
            end = _closing_brace(source, opening.end())
            if end is None:
                raise self._files.error(
                    f"the brace before {quoted(source[opening.end() :][:200])} is not closed"
                )
            groups.append(source[opening.end() : end])
            position = end + 1
        return groups, position

    def _sample_text(self, stated: str) -> str:
        """olymp.sty keeps a sample's lines and spaces, but reads its commands, and skips tabs that indent."""
        if included := re.fullmatch(r"\s*\\verbatiminput\{([^{}]*)\}[\s%]*", stated):
            return self._files.named_text(included[1])
        if command := re.search(r"\\[a-zA-Z]+|\$", _SAMPLE_TOKEN.sub("", stated)):
            self._files.notice(f"{quoted(command[0])} in a sample is printed as it is typed")
        text = _SAMPLE_TOKEN.sub(
            lambda found: found[1] or _SAMPLE_SIGNS.get(found[2] or found[0], ""), stated
        )
        return re.sub(r"(?m)^\t+", "", text).removeprefix("\n").rstrip(" \t")


def _closing_brace(source: str, position: int) -> int | None:
    depth = 0
    for token in _BRACE.finditer(source, position):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth < 0:
            return token.start()
    return None


def _closes_group(text: str) -> bool:
    return _closing_brace(text, 0) is not None
