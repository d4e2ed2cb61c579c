"""The everyday half of libstdc++'s bits/stdc++.h, and which sources cannot tell it from the whole.

A precompiled header leaves templates for each compilation to instantiate, most of them for <regex>,
<filesystem> and the like. Without those, a source could fail to compile, which is harmless: it is
compiled again. But it could also compile where it must not, as with a global named `future`. So the compiler
is asked which names the other half declares, and a source that has one of them anywhere gets the whole.
"""

import re
from collections.abc import Set

WHOLE = "bits/stdc++.h"

_C_HEADERS = b"""assert ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign
    stdarg stdbool stddef stdint stdio stdlib string time uchar wchar wctype""".split()
_CPP_HEADERS = b"""algorithm array bit bitset compare concepts deque exception fstream functional
    initializer_list iomanip ios iosfwd iostream istream iterator limits list map new numbers numeric ostream
    queue set span sstream stack stdexcept streambuf string string_view tuple type_traits typeinfo
    unordered_map unordered_set utility vector version""".split()
_KEPT = {*_CPP_HEADERS, *(form % name for name in _C_HEADERS for form in (b"c%b", b"%b.h"))}

# <cmath>'s Bessel functions and their kin cost as much as all the rest that is kept.
_WITHOUT_SPECIAL_FUNCTIONS = b"#define _GLIBCXX_BITS_SPECFUN_H\n%b\n#undef _GLIBCXX_BITS_SPECFUN_H\n"
_OTHER_HALF = b"""
#if _GLIBCXX_USE_STD_SPEC_FUNCS
#include <bits/specfun.h>
#endif
#include <bits/stdc++.h>
"""

_INCLUDE = re.compile(rb"#[ \t]*include[ \t]*<([\w./+]+)>")
_WORD = re.compile(rb"[A-Za-z_]\w*")
_SPLICE = re.compile(rb"\\[ \t\f\v\0]*(?:\r\n|\n|\r)")
_USING_STD = re.compile(rb"\busing\s+namespace\s+std\s*;")
# With these, a source can reach the other half without naming it: through another file or namespace, a name
# that is pasted together, a specialisation, or a change to how the library's own templates are compiled.
_INDIRECT = re.compile(rb"##|%:|\?\?[=/]|\b(?:include(?:_next)?|import|namespace|template|_?[pP]ragma)\b")
_MACRO = re.compile(rb"(?m)^#(define|undef) (\w+)(.*)")
_ERROR = re.compile(rb"(?m)^(lean|whole):(\d+):(.*error.*)")
_BORDER = b"judgebox_border"
# These add overloads such as abs(long long) to names that are there already.
_OVERLOADING_HEADERS = {b"_GLIBCXX_MATH_H", b"_GLIBCXX_STDLIB_H"}


def lean_text(whole: bytes) -> bytes:
    """The header's own text, less the includes that few programs need."""
    kept = _INCLUDE.sub(lambda found: found[0] if found[1] in _KEPT else b"", whole)
    return _WITHOUT_SPECIAL_FUNCTIONS % kept


def names_in(source: bytes) -> set[bytes] | None:
    """Each word of a source that begins with the header, even in comments. None if words do not tell all."""
    text = _SPLICE.sub(b"", source).replace(f"<{WHOLE}>".encode(), b"<version>", 1)
    text = _INCLUDE.sub(lambda found: b" " if found[1] in _KEPT else found[0], text)
    return None if _INDIRECT.search(_USING_STD.sub(b" ", text)) else set(_WORD.findall(text))


def both_halves(lean: bytes) -> bytes:
    """A source to preprocess with -dD, for `survey`."""
    return lean + _BORDER + _OTHER_HALF


def survey(preprocessed: bytes) -> tuple[set[bytes], list[bytes]]:
    """The macros that the other half changes, and every other word in it."""
    first, _, second = preprocessed.partition(_BORDER)
    before, after = _macros(first), _macros(preprocessed)
    changed = {name for name, _ in before.items() ^ after.items()}
    words = set(_WORD.findall(re.sub(rb"(?m)^#.*", b"", second)))
    return changed, [*sorted(words - before.keys() - after.keys()), _BORDER]


def _macros(preprocessed: bytes) -> dict[bytes, bytes]:
    last = {name: (directive, rest) for directive, name, rest in _MACRO.findall(preprocessed)}
    return {name: rest for name, (directive, rest) in last.items() if directive == b"define"}


def probe(lean: bytes, words: list[bytes]) -> bytes:
    """A source with an error for each undeclared word: after the lean header, and again after the whole."""
    uses = b"".join(b"{ using std::%b; } { using ::%b; }\n" % (word, word) for word in words)
    first, second = (
        b'void judgebox_%b() {\n#line 1 "%b"\n%b}\n' % (half, half, uses) for half in (b"lean", b"whole")
    )
    return lean + first + _OTHER_HALF + second


def missing_names(macros: Set[bytes], words: list[bytes], log: bytes) -> set[bytes] | None:
    """What only the whole header has, by the log of `probe`. None if the lean one must not be used at all."""
    errors = _ERROR.findall(log)
    lean, whole = (
        {(int(line), text) for where, line, text in errors if where == half} for half in (b"lean", b"whole")
    )
    reached_the_end = any(line == len(words) for line, _ in lean & whole)
    if not reached_the_end or macros & _OVERLOADING_HEADERS:
        return None
    return {*macros, *(words[line - 1] for line, _ in lean ^ whole)}
