"""The compiler flags that a user or a package adds to a language's own."""

import re
import shlex
from collections.abc import Iterable, Mapping

from judge.base.documents import TEXT, either, list_of, map_of
from judge.base.errors import InputError
from judge.languages.definitions import get_language, names_of
from judge.languages.language import Language

MAX_FLAG_CHARACTERS = 4096
_TOO_LONG = f"a language's flags may have at most {MAX_FLAG_CHARACTERS} characters"

Flags = Mapping[str, tuple[str, ...]]
"""By language id."""
FLAGS_SCHEMA = either(TEXT, list_of(TEXT), map_of(either(TEXT, list_of(TEXT))))

_FOR_LANGUAGE = r"(?s)\s*(\w[\w+#]*):(.*)"
# The sandbox shows no folder but the system's, so the compiler would pass over any other in silence.
_INCLUDE_DIR = r"(?:^| )(-I|-isystem|-iquote|-idirafter) ?+(?!/usr/(?:local/)?include\b)"


def flag_lines(document: str | list[str] | Mapping[str, str | list[str]]) -> tuple[str, ...]:
    """A `flags` key of FLAGS_SCHEMA, as the command line would give it."""
    if isinstance(document, Mapping):
        return tuple(f"{name}: {line}" for name, value in document.items() for line in flag_lines(value))
    return (document if isinstance(document, str) else " ".join(document),)


def with_flag_lines(flags: Flags, lines: Iterable[str]) -> Flags:
    """Each line is FLAGS, for C and C++, or LANGUAGE: FLAGS."""
    added = dict(flags)
    for line in lines:
        for language, words in _parsed(line).items():
            if words:
                added[language] = (*added.get(language, ()), *words)
            if len(" ".join(added.get(language, ()))) > MAX_FLAG_CHARACTERS:
                raise InputError(_TOO_LONG)
    return added


def flags_for(flags: Flags, language: Language) -> tuple[str, ...]:
    """Those for `cpp` serve every C++, before its own."""
    return tuple(flag for name in reversed(names_of(language)) for flag in flags.get(name, ()))


def _parsed(line: str) -> dict[str, list[str]]:
    if len(line) > MAX_FLAG_CHARACTERS:
        raise InputError(_TOO_LONG)
    named = re.fullmatch(_FOR_LANGUAGE, line)
    try:
        words = shlex.split(named[2] if named else line)
    except ValueError as error:
        raise InputError(f"{line!r:.80}: {str(error).lower()}") from None
    if not all(word.isprintable() for word in words) or not all(first[:1] == "-" for first in words[:1]):
        raise InputError(f"{line!r:.80}: give flags such as '-DLOCAL -Wall', or 'rust: -C overflow-checks'")
    if found := re.search(_INCLUDE_DIR, " ".join(words)):
        raise InputError(f"{found[1]} cannot stand among flags: give the option -I DIR, or `include_dirs`")
    if not named:
        return {
            "c": [word for word in words if not re.match(r"-std=\w+\+\+", word)],
            "cpp": [word for word in words if not re.fullmatch(r"-std=[\w:]+", word)],
        }
    language = get_language(named[1])
    if "{flags}" not in language.compile:
        raise InputError(f"{language.name} takes no flags")
    return {language.id: words}
