"""The files that a source says it needs, by the `uses` rules of its language."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from judge.languages.language import Language, UsageRule


def files_named(rule: UsageRule, language: Language, file: str, text: str, extension: str) -> Iterator[str]:
    """The paths that `file` may mean, from the program's folder. One that ends in `/` is a whole folder."""
    names = [text]
    for pattern in rule["find"]:
        names = [name for part in names for name in _captures(pattern, part)]
    own = set(_captures(rule["unless"], text)) if "unless" in rule else set()
    for name in dict.fromkeys(names):
        if name in own or name in language.library or not name.isprintable():
            continue
        for template in rule.get("files", ("{name}",)):
            wanted = template.replace("{extension}", extension).replace("{name}", name)
            for folder in dict.fromkeys((posixpath.dirname(file), "")):
                path = posixpath.normpath(posixpath.join(folder, wanted))
                if path.partition("/")[0] not in ("", ".", ".."):
                    yield f"{path}/" if template.endswith("/") else path


def pasted_files(files: Mapping[str, bytes], language: Language) -> set[str]:
    """Those whose text becomes part of another, so that they are not compiled on their own."""
    rules = [rule for rule in language.uses if rule.get("pasted")] if len(files) > 1 else ()
    return {
        name
        for rule in rules
        for file in filter(language.is_code, files)
        for name in files_named(rule, language, file, files[file].decode(errors="replace"), "")
        if name != file
    }


def definitions(content: bytes, language: Language) -> set[str]:
    """What no two files of one program can both define, such as `main`."""
    return set(_captures(language.defines, content.decode(errors="replace"))) if language.defines else set()


def _captures(pattern: str, text: str) -> Iterator[str]:
    """A match without a capture is passed over, which is how a pattern skips comments."""
    return (match[match.lastindex] for match in re.finditer(pattern, text) if match.lastindex)
