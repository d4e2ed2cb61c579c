"""Languages as data: the built-in ones, and the user's additions and changes."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path, PurePath
from typing import Any

import platformdirs

from judge.base.blob import digest_of
from judge.base.cache import ValueCache
from judge.base.errors import InputError
from judge.languages.language import Language

Table = dict[str, Any]
_READING_KEYS = ("headers", "uses", "defines", "library_names", "encoding_line")
# Release ab6b4d5 lacked these. A whole definition that a user wrote then is not mixed with ours.
_ONCE_THE_USERS = ("cpp14", "cpp23", "kotlin", "csharp")


def config_path() -> Path:
    return platformdirs.user_config_path("judgebox") / "languages.toml"


@cache
def all_languages() -> Mapping[str, Language]:
    """The user's languages come first, so that they win a shared extension."""
    built_in = _built_in_tables()
    path = config_path()
    if not path.exists():
        # Importing the libraries that check a file would show in the time of every run. A test checks ours.
        return {key: Language(**_with_tuples(_completed(key, built_in, built_in))) for key in built_in}

    from judge.languages.config import checked_language, read_config

    try:
        changes = read_config(path)
        for key in _ONCE_THE_USERS:
            if "like" in changes.get(key, {}) or {"run", "extensions"} <= changes.get(key, {}).keys():
                del built_in[key]
        tables: dict[str, Table] = {key: {} for key in changes if key not in built_in} | built_in
        tables = {key: table | changes.get(key, {}) for key, table in tables.items()}
        return {key: checked_language(_completed(key, tables, built_in)) for key in tables}
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None


def get_language(language_id: str) -> Language:
    languages, lowered = all_languages(), language_id.lower()
    by_alias = (language for language in languages.values() if lowered in language.aliases)
    found = languages.get(language_id) or next(by_alias, None) or languages.get(lowered)
    if found is None:
        known = ", ".join(key for key, language in languages.items() if language.extensions)
        raise InputError(f"unknown language {language_id!r}: choose from {known}")
    return found


def counts_as(language_id: str) -> str:
    """The id under which packages and other judges know the language."""
    language = all_languages().get(language_id)
    return language.counts_as if language else language_id


def names_of(language: Language) -> tuple[str, ...]:
    """The ids that stand for it in settings, the most exact first. `cpp` stands for any C++."""
    family = ("cpp",) if language.counts_as == "cpp20" else ()
    return tuple(dict.fromkeys((language.id, language.counts_as, *family)))


def detect_language(filename: str) -> str | None:
    """`a.C` is C++, as compilers have it; but in a name all in capitals, the case tells nothing."""
    suffix = PurePath(filename).suffix
    for extension in (suffix.lower(),) if filename.isupper() else (suffix, suffix.lower()):
        for language in all_languages().values():
            if extension in language.extensions:
                return language.id
    return None


def _built_in_tables() -> dict[str, Table]:
    """Kept in the cache, since importing tomllib and parsing would show in the time of a short run."""
    text = Path(__file__).with_name("builtin.toml").read_text("utf-8")

    def parse() -> dict[str, Table]:
        import tomllib

        return tomllib.loads(text)

    return ValueCache[dict[str, Table]]("languages").once(digest_of(text), parse)


def _completed(
    key: str, tables: Mapping[str, Table], built_in: Mapping[str, Table], heirs: tuple[str, ...] = ()
) -> Table:
    """A language's table, with what it takes from the one that it is `like`."""
    own = dict(tables[key])
    parent = own.pop("like", None)
    if parent is None:
        usual = {} if key in built_in else _usual_reading(own, built_in)
        return {"name": key, "counts_as": key, **usual, **own, "id": key}
    if not isinstance(parent, str) or parent not in tables or parent in (*heirs, key):
        raise ValueError(f"[{key}] like: must name another language, without a cycle")
    inherited = _completed(parent, tables, built_in, (*heirs, key))
    inherited.pop("aliases", None)
    # One with extensions of its own only borrows the commands, as Scala might from Java.
    mine, theirs = own.get("extensions"), inherited.get("extensions")
    is_other = (
        isinstance(mine, list) and isinstance(theirs, list) and not any(each in theirs for each in mine)
    )
    if key in built_in or is_other:
        inherited["counts_as"] = key
    return {**inherited, **own, "id": key}


def _usual_reading(own: Table, built_in: Mapping[str, Table]) -> Table:
    """A language that is like no other is read as the built-in one with its extension; with headers, as C."""
    mine = own["extensions"] if isinstance(own.get("extensions"), list) else []
    alike = (
        key for key, table in built_in.items() if any(each in mine for each in table.get("extensions", ()))
    )
    key = next(alike, "c" if own.get("headers") else None)
    table = _completed(key, built_in, built_in) if key else {}
    return {name: table[name] for name in _READING_KEYS if name in table}


def _with_tuples(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_tuples(item) for key, item in value.items()}
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value
