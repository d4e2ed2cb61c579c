"""build.yaml: what a user gives once, for the commands that try a solution of their own."""

import os
from pathlib import Path

from judge.base.errors import InputError
from judge.grading.overrides import NO_OVERRIDES, Overrides
from judge.languages.definitions import config_path


def defaults_path() -> Path:
    return config_path().with_name("build.yaml")


def read_own_defaults(encoding: str | None = None) -> Overrides:
    path = defaults_path()
    if not os.path.lexists(path):
        return NO_OVERRIDES

    from judge.base.console import print_notices
    from judge.base.documents import TEXT, either, list_of, read_yaml, record
    from judge.languages.flags import FLAGS_SCHEMA, flag_lines, with_flag_lines

    keys = {"flags": FLAGS_SCHEMA, "include_dirs": either(TEXT, list_of(TEXT)), "python_env": TEXT}
    config, notices = read_yaml(path, record({"version": {"const": 1}, **keys}), encoding)
    print_notices(notices)

    def folder(name: str) -> str:
        found = path.parent / os.path.expanduser(name)
        if not os.path.exists(found):
            raise InputError(f"{found}: no such folder")
        return str(found)

    names = config.get("include_dirs", [])
    try:
        with_flag_lines({}, lines := flag_lines(config.get("flags", [])))
        return Overrides(
            flags=lines,
            include_dirs=tuple(map(folder, [names] if isinstance(names, str) else names)),
            python_env=folder(config["python_env"]) if "python_env" in config else None,
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
