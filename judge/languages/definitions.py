"""Languages as data: the built-in ones, and the user's additions and changes."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path, PurePath
from typing import Any

import platformdirs

from judge.base.errors import InputError

_ALIASES = {"c++": "cpp", "cpp17": "cpp", "c++17": "cpp", "c++20": "cpp20", "py": "python3"}
_ALIASES |= {"python": "python3", "pypy": "pypy3", "js": "javascript", "node": "javascript"}
_MAX_CONFIG_BYTES = 1 << 20


@dataclass(frozen=True)
class Language:
    """docs/languages.md explains each field."""

    id: str
    name: str
    run: tuple[str, ...]
    extensions: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    entries: tuple[str, ...] = ()
    programs: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    locate: tuple[str, ...] = ()
    version: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    compile: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    debug_flags: tuple[str, ...] = ()
    static_flags: tuple[str, ...] = ()
    precompiled_header: str = ""
    precompile: tuple[str, ...] = ()
    compiler_cache: str = ""
    env: Mapping[str, str] = field(default_factory=dict)
    out_of_memory: str = ""
    named_by_class: bool = False
    any_encoding: bool = False
    self_test: str = ""

    def is_source(self, name: str) -> bool:
        return name.lower().endswith(tuple(extension.lower() for extension in self.extensions))


def config_path() -> Path:
    return platformdirs.user_config_path("judgebox") / "languages.toml"


@cache
def all_languages() -> Mapping[str, Language]:
    """The user's languages come first, so that they win a shared extension."""
    tables = tomllib.loads(Path(__file__).with_name("builtin.toml").read_text("utf-8"))
    path = config_path()
    try:
        changes = _read_config(path)
        tables = {key: {} for key in changes if key not in tables} | tables
        tables = {key: table | changes.get(key, {}) for key, table in tables.items()}
        return {key: _language(key, _inherited(key, tables, ())) for key in tables}
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None


def get_language(language_id: str) -> Language:
    languages, lowered = all_languages(), language_id.lower()
    found = languages.get(language_id) or languages.get(_ALIASES.get(lowered, lowered))
    if found is None:
        known = ", ".join(key for key, language in languages.items() if language.extensions)
        raise InputError(f"unknown language {language_id!r}: choose from {known}")
    return found


def detect_language(filename: str) -> str | None:
    """`a.C` is C++, as compilers have it; but in a name all in capitals, the case tells nothing."""
    suffix = PurePath(filename).suffix
    for extension in (suffix.lower(),) if filename.isupper() else (suffix, suffix.lower()):
        for language in all_languages().values():
            if extension in language.extensions:
                return language.id
    return None


def _read_config(path: Path) -> dict[str, dict[str, Any]]:
    if not path.exists():
        return {}
    with path.open("rb") as stream:
        content = stream.read(_MAX_CONFIG_BYTES + 1)
    if len(content) > _MAX_CONFIG_BYTES:
        raise ValueError("the file is larger than 1 MiB")
    is_utf16 = content.startswith((b"\xff\xfe", b"\xfe\xff"))
    tables = tomllib.loads(content.decode("utf-16" if is_utf16 else "utf-8-sig"))
    for key, table in tables.items():
        if not isinstance(table, dict):
            raise ValueError(f"{key} must stand in a language's table, such as [cpp]")
    return tables


def _inherited(key: str, tables: Mapping[str, dict[str, Any]], heirs: tuple[str, ...]) -> dict[str, Any]:
    table = dict(tables[key])
    parent = table.pop("like", None)
    if parent is None:
        return table
    if not isinstance(parent, str) or parent not in tables or parent in (*heirs, key):
        raise ValueError(f"[{key}] like: must name another language, without a cycle")
    return _inherited(parent, tables, (*heirs, key)) | table


def _language(key: str, table: dict[str, Any]) -> Language:
    if not table.get("run"):
        raise ValueError(f"[{key}] needs `run`, or `like`")
    kinds = {entry.name: entry.type for entry in fields(Language) if entry.name != "id"}
    values: dict[str, Any] = {"name": key}
    for name, value in table.items():
        if name not in kinds:
            raise ValueError(f"[{key}] {name}: unknown key; the keys are like, {', '.join(kinds)}")
        values[name] = _converted(value, kinds[name], f"[{key}] {name}")
    try:
        re.compile(values.get("out_of_memory", ""))
    except re.error as error:
        raise ValueError(f"[{key}] out_of_memory: {error}") from None
    return Language(id=key, **values)


def _converted(value: Any, kind: Any, where: str) -> Any:
    if kind in (str, bool):
        if not isinstance(value, kind):
            raise ValueError(f"{where}: must be {'a string' if kind is str else 'true or false'}")
        return value
    if kind == tuple[str, ...]:
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise ValueError(f'{where}: must be a list of strings, such as ["a", "b"]')
        return tuple(value)
    if not isinstance(value, dict):
        raise ValueError(f"{where}: must be a table")
    return {name: _converted(item, kind.__args__[1], f"{where}.{name}") for name, item in value.items()}
