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
    **{letter: rf"\mathbb{{{letter}}}" for letter in "NZQR"},
    "exist": r"\exists",
    "dbinom": r"\binom",
    "tbinom": r"\binom",
    "cfrac": r"\dfrac",
    "nicefrac": r"\frac",
    "sfrac": r"\frac",
    "thinspace": r"\,",
    "enspace": r"\;",
    "space": "\\ ",
    "newline": r"\\",
    "cr": r"\\",
    "*": "*",
    "-": "",
    "/": "",
}
# What starts a fraction, and what stands between its halves.
_INFIXES = {r"\over": (r"\frac{", "}{"), r"\atop": (r"\substack{", r"\\")}
_LEFT = r"\\left(?![a-zA-Z])\s*(?:\\[a-zA-Z]+ ?|\\?.)"
_NEGATIONS = {"|": r"\nmid ", r"\mid": r"\nmid ", r"\exists": r"\nexists ", r"\vdots": r"\cancel{\vdots}"}
_NEGATION = re.compile(r"\\not\s*(\{)?(\\[a-zA-Z]+|[|=<>])(?(1)\})")
# Pandoc would put the upper limit of \sum_{i}\limits^{n} over the i.
_LATE_LIMITS = re.compile(r"([_^]\s*(?:\w|\{(?:[^{}]|\{[^{}]*\}){0,300}+\}))\s*\\limits(?![a-zA-Z])")
_TEXT = re.compile(r"\\text[a-z]*\s*\{(?:[^{}]|\{\})*+\}")
COLOUR = re.compile(r"\\(?:text)?color\s*(?:\[\w*\])?\{[^{}]*\}")
RULE = re.compile(r"\\hline|\\begin\{array\}\s*\{[^{}|]*\|")
"""A line between the rows or columns of an array, which pandoc drops."""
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
    formula = _UNSEEN.sub(" ", _ROW_HEIGHT.sub(" ", COLOUR.sub(" ", formula)))
    formula = _LATE_LIMITS.sub(r"\1", formula)
    formula = _TEXT.sub(lambda found: _with_plain_accents(found[0]), formula)
    formula = re.sub(r"\\tag\*?\s*\{([^{}]*)\}", r"\\qquad\\text{(\1)}", formula)
    formula = re.sub(r"\\text(?:rm)?\s*\{(\\text[a-z]{2}\{[^{}]*\})\}", r"{\1}", formula)
    formula = _BARE_SIGN.sub(lambda found: {'"': r'\text{"}', "%": r"\%"}.get(found[0], found[0]), formula)
    formula = _NUMBER.sub(lambda found: _number(found[1]), formula)
    formula = _COMMAND.sub(lambda found: _SYNONYMS.get(found[1], found[0]), formula)
    formula = _NEGATION.sub(lambda found: _NEGATIONS.get(found[2], rf"\not{found[2]} "), formula)
    if "\\\\" in formula and not re.search(r"\\(begin|substack)", formula):
        formula = rf"\begin{{gathered}}{formula}\end{{gathered}}"
    # Pandoc would slant the letters.
    return re.sub(r"\\mathbf\s*\{\s*([a-zA-Z]+)\}", r"\\textbf{\1}", _with_arguments(formula))


def _with_plain_accents(text: str) -> str:
    """Pandoc drops an accent that has no letter."""
    return text.replace(r"\^{}", r"\textasciicircum ").replace(r"\~{}", r"\textasciitilde ")


def _number(stated: str) -> str:
    """siunitx's: 1e9 and 100000 become 1\\times10^{9} and 100\\,000."""
    if power := re.fullmatch(r"([-0-9.]*)[eE]([-+]?[0-9]+)", stated.strip()):
        return (rf"{power[1]}\times" if power[1] else "") + f"10^{{{power[2]}}}"
    return f"{int(stated):,}".replace(",", r"\,") if re.fullmatch("[1-9][0-9]{4,40}", stated) else stated


def _with_arguments(formula: str) -> str:
    """For commands that act on a whole group. {\\bf x} is {\\mathbf{x}}; a \\over b is \\frac{a}{b}."""
    # For each open group: the part at which it starts, and the braces that we have opened in it.
    parts, starts, opened = [""], [0], [0]
    for token in re.findall(rf"(?s){_LEFT}|\\[a-zA-Z]+|\\.|.", formula):
        if token.startswith("\\") and token[1:] in _SWITCHES:
            opened[-1] += 1
            token = f"\\{_SWITCHES[token[1:]]}{{"
        elif token in _INFIXES:
            command, between = _INFIXES[token]
            parts[starts[-1]] += command
            token, opened[-1] = "}" * opened[-1] + between, 1
        elif token == "{" or re.match(_LEFT, token):
            starts.append(len(parts))
            opened.append(0)
        elif token in ("}", r"\right") and len(opened) > 1:
            starts.pop()
            token = "}" * opened.pop() + token
        elif token in ("&", r"\\", r"\end"):
            token, opened[-1], starts[-1] = "}" * opened[-1] + token, 0, len(parts)
        parts.append(token)
    return "".join(parts) + "}" * opened[-1]
