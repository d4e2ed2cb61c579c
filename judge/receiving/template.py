"""The user's own files, with which every new problem starts."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import platformdirs

from judge.base import strict_yaml
from judge.base.decoding import decode
from judge.base.documents import read_bounded
from judge.base.errors import InputError
from judge.base.junk import is_junk
from judge.formats.plain import MANIFEST, schemas
from judge.formats.plain.manifest import flags_of, include_dirs_of
from judge.formats.tree import Tree
from judge.languages.java import java_names
from judge.languages.loading import MAX_PROGRAM_BYTES, MAX_PROGRAM_FILES
from judge.receiving.payload import SentProblem


class SolutionTemplate(NamedTuple):
    files: Mapping[str, bytes]
    settings: Mapping[str, Any]
    """Those of its own judgebox.yaml."""
    notices: tuple[str, ...] = ()


def default_template() -> Path:
    return platformdirs.user_config_path("judgebox") / "template"


def read_template(path: Path | None) -> SolutionTemplate:
    """A file, or a folder of them. None is the default folder, which need not exist."""
    if path is None and not os.path.lexists(default_template()):
        return SolutionTemplate({}, {})
    path = path or default_template()
    root = path if path.is_dir() else path.parent
    files: dict[str, bytes] = {}
    for file in _files_below(path) if path.is_dir() else [path]:
        files[file.relative_to(root).as_posix()] = read_bounded(file)
        if len(files) > MAX_PROGRAM_FILES or sum(map(len, files.values())) > MAX_PROGRAM_BYTES:
            most = f"{MAX_PROGRAM_FILES} files and {MAX_PROGRAM_BYTES >> 20} MiB"
            raise InputError(f"{path}: a template may have at most {most}")
    if MANIFEST not in files:
        return SolutionTemplate(files, {})
    # Not `read_yaml`, which would write to the cache.
    name = str(root / MANIFEST)
    decoded = decode(files.pop(MANIFEST), name)
    settings, notices = strict_yaml.load(decoded.text, name)
    settings = {} if settings is None else settings
    strict_yaml.validate(settings, name, {**schemas.SETTINGS, "required": []})  # Each problem gets a version.
    _check_build_settings(settings, root)
    return SolutionTemplate(files, settings, (*decoded.notices(name), *notices))


def _check_build_settings(settings: dict[str, Any], root: Path) -> None:
    """Now, and not once every problem of a contest has a copy of the mistake."""
    tree = Tree(root, None)
    flags_of(tree, settings)
    for folder in include_dirs_of(tree, settings):
        if not any(_files_below(folder)):
            raise tree.error(MANIFEST, f"include_dirs: `{folder.name}` has no files, so it is not copied")


def _files_below(folder: Path) -> Iterator[Path]:
    """A link to a folder is among them, and is refused as no regular file."""
    for path in sorted(folder.iterdir()):
        if not is_junk(path.name) and path.name != ".git":
            yield from _files_below(path) if path.is_dir() and not path.is_symlink() else [path]


def starting_files(template: SolutionTemplate, problem: SentProblem) -> dict[str, bytes]:
    files = problem.file_io
    values = {
        b"@URL@": problem.url,
        b"@INPUT@": "".join(files.inputs) if files else "",
        b"@OUTPUT@": (files and files.output) or "",
    }
    placeholder = re.compile(b"|".join(values))
    result = {}
    for name, content in template.files.items():
        if name.endswith(".java"):
            name, content = _with_main_class(name, content, problem.java_class, template)
        result[name] = placeholder.sub(lambda match: values[match[0]].encode(), content)
    return result


def _with_main_class(name: str, source: bytes, wanted: str, template: SolutionTemplate) -> tuple[str, bytes]:
    """Sites start a class of a fixed name. A source in which that name means something else is left alone."""
    new_name = str(PurePosixPath(name).with_stem(wanted))
    if not re.search(rb"\bvoid\s+main\s*\(", source) or (new_name != name and new_name in template.files):
        return name, source
    own = java_names(source).main_class
    if own != wanted and (not own.isidentifier() or re.search(rb"\bclass\s+%b\b" % wanted.encode(), source)):
        return name, source
    return new_name, re.sub(rb"\b%b\b" % own.encode(), wanted.encode(), source)
