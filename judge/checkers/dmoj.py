"""DMOJ's built-in checkers. They hold both texts in memory, as DMOJ does; the output limit bounds that."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import zip_longest

from judge.base.blob import Blob
from judge.checkers import Comparison, Rule, without_arguments
from judge.checkers.exact import compare_exact
from judge.checkers.lines import compare_lines
from judge.checkers.streams import ACCEPTED, same_bytes
from judge.model import Judgement, Verdict

OR_VNOJ = "or-vnoj"
"""The argument of `standard` and `linecount` in a package that could be DMOJ's or VNOJ's."""

_BLANKS = b" \t\n\r\f\v"

_CLOSE: Mapping[str, Callable[[float, float, float], bool]] = {
    "absolute": lambda given, right, error: abs(given - right) <= error,
    "relative": lambda given, right, error: (
        min(ends := (right * (1 - error), right * (1 + error))) <= given <= max(ends)
    ),
    "default": lambda given, right, error: (
        abs(given - right) <= error or (abs(right) >= error and abs(1 - given / right) <= error)
    ),
}


def _filled_lines(blob: Blob) -> Iterator[bytes]:
    """Either CR or LF ends a line. Lines of blanks count; empty ones do not."""
    return (match[0] for match in re.finditer(rb"[^\r\n]+", blob.read()))


def _wrong(answer: Blob, output: Blob) -> Judgement:
    """WA, explained by the first difference that a reader would see."""
    judgement = compare_lines(answer, output)
    if judgement.verdict is Verdict.AC:
        judgement = compare_exact(answer, output)
    return (
        judgement if judgement.verdict is Verdict.WA else Judgement(Verdict.WA, "the output is not accepted")
    )


def _by_form(form: Callable[[bytes], object]) -> Comparison:
    """Accepts an output that has the same normal form as the answer."""

    def comparison(answer: Blob, output: Blob) -> Judgement:
        if same_bytes(answer, output) or form(answer.read()) == form(output.read()):
            return ACCEPTED
        return _wrong(answer, output)

    return comparison


def _spaced_lines(text: bytes) -> bytes:
    """Tokens with one space between them, and one newline wherever there were any."""
    text = text.translate(bytes.maketrans(b"\t\f\v\r", b"   \n")).strip()
    for longer, shorter in ((b"  ", b" "), (b" \n", b"\n"), (b"\n ", b"\n"), (b"\n\n", b"\n")):
        while longer in text:
            text = text.replace(longer, shorter)
    return text


def _rstripped(args: tuple[str, ...]) -> Comparison:
    def form(text: bytes) -> bytes:
        text = text.replace(b"\r", b"\n")
        if "filter_new_line" in args:
            text = re.sub(rb"\n\n+", b"\n", b"\n" + text + b"\n")
        return re.sub(rb"(?<![ \t\f\v])[ \t\f\v]++(?=\n|\Z)", b"", text)

    return _by_form(form)


def _sorted(args: tuple[str, ...]) -> Comparison:
    def form(text: bytes) -> Counter[bytes]:
        items = re.finditer(rb"\S+" if args == ("whitespace",) else rb"[^\r\n]+", text)
        return Counter(b" ".join(item[0].split()) for item in items)

    return _by_form(form)


def _floats(args: tuple[str, ...]) -> Comparison:
    """The arguments are the error mode and the number of digits."""
    close, error = _CLOSE[args[0]], 10.0 ** -int(args[1])

    def agree(right: bytes, given: bytes) -> bool:
        try:
            wanted = float(right)
        except ValueError:
            return given == right
        try:
            return close(float(given), wanted, error)
        except (ValueError, ArithmeticError):
            return False

    def comparison(answer: Blob, output: Blob) -> Judgement:
        pairs = zip_longest(_filled_lines(answer), _filled_lines(output))
        for number, (right, given) in enumerate(pairs, 1):
            if right is None or given is None:
                return Judgement(Verdict.WA, f"the output has too {'few' if right else 'many'} lines")
            rights, givens = right.split(), given.split()
            if len(rights) != len(givens) or not all(map(agree, rights, givens)):
                cause = f"non-empty line {number} differs, beyond the tolerance of 1e-{args[1]}"
                return replace(_wrong(Blob(right), Blob(given)), message=cause)
        return ACCEPTED

    return comparison


def _linecount(answer: Blob, output: Blob) -> Judgement:
    """An equal share for each line."""
    total = right = 0
    for wanted, given in zip_longest(_filled_lines(answer), _filled_lines(output)):
        if wanted is None:
            return Judgement(Verdict.WA, "the output has too many lines")
        total += 1
        right += given is not None and given.strip() == wanted.strip()
    if right == total:
        return ACCEPTED
    cause = f"{right} of {total} lines are right"
    return replace(_wrong(answer, output), message=cause, share=Fraction(right, total))


def _linematches(args: tuple[str, ...]) -> Comparison:
    """The arguments are `filled` or `unfilled`, and then each line's weight."""
    weights = [Fraction(weight) for weight in args[1:]]

    def comparison(answer: Blob, output: Blob) -> Judgement:
        rights = list(_filled_lines(answer))
        if len(rights) != len(weights) or not any(weights):
            return Judgement(Verdict.JE, "point_distribution does not weigh each line of the answer")
        if args[0] == "filled" and sum(1 for _ in _filled_lines(output)) != len(rights):
            return Judgement(Verdict.WA, "the output has the wrong number of lines")
        lines = zip(weights, rights, _filled_lines(output), strict=False)
        earned = Fraction(sum(weight for weight, right, given in lines if right == given))
        return Judgement(Verdict.AC, share=earned / sum(weights)) if earned else _wrong(answer, output)

    return comparison


def _spaced_tokens(text: bytes) -> bytes:
    return _spaced_lines(text).replace(b"\n", b" ")


def _two_meanings(name: str, dmoj: Comparison, vnoj_form: Callable[[bytes], bytes], vnoj_name: str) -> Rule:
    """DMOJ's comparison. With OR_VNOJ, it adds a notice where VNOJ's of that name would score otherwise."""
    notice = (
        f"the package could be DMOJ's or VNOJ's, and their `{name}` checkers disagree on an output; DMOJ's "
        f"was used. To choose, pass --checker dmoj:{name}, or for VNOJ --checker {vnoj_name}"
    )

    def comparison(answer: Blob, output: Blob) -> Judgement:
        judgement = dmoj(answer, output)
        if same_bytes(answer, output):
            return judgement
        earned = judgement.share or int(judgement.verdict is Verdict.AC)
        agree = earned == int(vnoj_form(answer.read()) == vnoj_form(output.read()))
        return judgement if agree else replace(judgement, notices=(notice,))

    return lambda args: comparison if args == (OR_VNOJ,) else without_arguments(dmoj)(args)


RULES: Mapping[str, Rule] = {
    "standard": _two_meanings("standard", _by_form(_spaced_lines), _spaced_tokens, '"tokens case_sensitive"'),
    "easy": without_arguments(_by_form(lambda text: Counter(text.lower().translate(None, _BLANKS)))),
    "floats": _floats,
    "linecount": _two_meanings("linecount", _linecount, _spaced_lines, "dmoj:standard"),
    "linematches": _linematches,
    "rstripped": _rstripped,
    "sorted": _sorted,
}
