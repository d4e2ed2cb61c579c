"""Formulas as people write them, into the narrower TeX that pandoc converts."""

import re

_SWITCHES = {"bf": "mathbf", "it": "mathit", "rm": "mathrm", "tt": "mathtt", "sf": "mathsf", "cal": "mathcal"}
_SYNONYMS = {
    "hdots": r"\ldots",
    "textellipsis": r"\ldots",
    "dotsc": r"\ldots",
    "lt": "<",
    "gt": ">",
    "emph": r"\textit",
    "textsc": r"\text",
    "textnormal": r"\text",
    "textup": r"\text",
    "bm": r"\boldsymbol",
    "Bbb": r"\mathbb",
    "cfrac": r"\dfrac",
    "nicefrac": r"\frac",
    "sfrac": r"\frac",
    "thinspace": r"\,",
    "enspace": r"\;",
    "space": "\\ ",
    "newline": r"\\",
    "cr": r"\\",
    "-": "",
    "/": "",
}
_SIZES = r"tiny|scriptsize|footnotesize|small|normalsize|large|Large|LARGE|huge|Huge"
_UNSEEN = re.compile(
    rf"\\(?:judgebox)?label\s*\{{[^{{}}]*\}}|\\(?:{_SIZES}|nolimits|notag|relax|hfill|nobreak)(?![a-zA-Z])"
)
_COMMAND = re.compile(r"(?s)\\([a-zA-Z]+|.)")
# LaTeX's comments are empty by now, so any other percent sign was meant as one.
_BARE_SIGN = re.compile(r'\\(?:text[a-z]*|mbox)\s*\{[^{}]*\}|\\.|"|%(?!\n)')
DEFINITION = re.compile(r"\\(?:(?:re)?new(?:command|environment)|providecommand|DeclareMathOperator)")
"""Pandoc would expand it only when it sets the formula, past the limits on reading."""
_ROW_HEIGHT = re.compile(r"\\(?:renewcommand|def)\s*\{?\\arraystretch\}?\s*\{[0-9.]*\}")
_NUMBER = re.compile(r"\\(?:num|numprint)\s*(?:\[[^][]*\])?\{([^{}]*)\}")


def plain_formula(formula: str) -> str:
    formula = _UNSEEN.sub(" ", _ROW_HEIGHT.sub(" ", formula))
    formula = re.sub(r"\\tag\*?\s*\{([^{}]*)\}", r"\\qquad\\text{(\1)}", formula)
    formula = re.sub(r"\\text(?:rm)?\s*\{(\\text[a-z]{2}\{[^{}]*\})\}", r"{\1}", formula)
    formula = _BARE_SIGN.sub(lambda found: {'"': r'\text{"}', "%": r"\%"}.get(found[0], found[0]), formula)
    formula = _NUMBER.sub(lambda found: _number(found[1]), formula)
    formula = _COMMAND.sub(lambda found: _SYNONYMS.get(found[1], found[0]), formula)
    formula = re.sub(r"\{([^{}]{0,200})\\atop\b([^{}]{0,200})\}", r"{\\substack{\1\\\\\2}}", formula)
    if "\\\\" in formula and not re.search(r"\\(begin|substack)", formula):
        formula = rf"\begin{{gathered}}{formula}\end{{gathered}}"
    return _without_switches(formula)


def _number(stated: str) -> str:
    """siunitx's: 1e9 and 100000 become 1\\times10^{9} and 100\\,000."""
    if power := re.fullmatch(r"([-0-9.]*)[eE]([-+]?[0-9]+)", stated.strip()):
        return (rf"{power[1]}\times" if power[1] else "") + f"10^{{{power[2]}}}"
    return f"{int(stated):,}".replace(",", r"\,") if re.fullmatch("[1-9][0-9]{4,40}", stated) else stated


def _without_switches(formula: str) -> str:
    """{\\bf x} becomes {\\mathbf{x}}."""
    parts, opened = [], [0]
    for token in re.findall(r"(?s)\\[a-zA-Z]+|\\.|.", formula):
        if token.startswith("\\") and token[1:] in _SWITCHES:
            opened[-1] += 1
            token = f"\\{_SWITCHES[token[1:]]}{{"
        elif token == "{":
            opened.append(0)
        elif token == "}" and len(opened) > 1:
            token += "}" * opened.pop()
        elif token in ("&", r"\\", r"\end"):
            token, opened[-1] = "}" * opened[-1] + token, 0
        parts.append(token)
    return "".join(parts) + "}" * opened[-1]
