"""Compile errors that come from code which another compiler, or another system, accepts."""

import re

_HINTS = {
    r"\Wgets\W was not declared|undeclared identifier 'gets'": (
        "C++14 removed gets; use fgets or std::getline, and mind that fgets keeps the line end"
    ),
    r"\Wmain\W must return \Wint\W": "C++ does not allow `void main`; write `int main`",
    r'Identifier not found "(?i:result)"': (
        "`result` is Delphi's name for a function's value; assign to the function's own name, "
        "or put {$mode objfpc} on the first line"
    ),
    r"(?i:\b(?:windows|conio|stdafx|pch|dos)\.h)(?:: No such file|' file not found)": (
        "that header exists only on Windows; remove it, and what uses it"
    ),
    r"error: \W?(?!(?i:windows|conio|stdafx|pch|dos)\.h)[\w./+-]+(?:: No such file|' file not found)": (
        "the compiler sees only the system's headers, those beside the source, and those that -I DIR offers"
    ),
    r"\W(?:scanf_s|gets_s|strcpy_s|itoa|strrev|strupr|strlwr|__int64)\W (?:was not declared|does not name)"
    r"|undefined reference to \W(?:scanf_s|gets_s|strcpy_s|itoa|strrev|strupr|strlwr)\W": (
        "that name exists only in Windows compilers; use the standard library's"
    ),
    r"undefined reference to \Wmain\W": "there is no function called main: is it misspelt, or missing?",
    r"relocation truncated to fit": "the global arrays are too large to link: together they take gigabytes",
    r"size of files allowed": "an initialised array, as in `a[N] = {1}`, is stored whole in the program",
    r"Missing parentheses in call to 'print'": "this is Python 2, and it is run as Python 3",
}


def hints_for_compile_log(log: str) -> list[str]:
    return [hint for pattern, hint in _HINTS.items() if re.search(pattern, log)]
