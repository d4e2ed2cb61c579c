"""`testgen new`: a small working problem to start from."""

import uuid
from pathlib import Path

from judge.base.errors import InputError
from testgen.build.files import copy_file, is_vacant, package_files

TEMPLATE = Path(__file__).with_name("template")


def write_template(folder: Path) -> None:
    """The folder may exist, and hold hidden files such as .git, but no others."""
    if not is_vacant(folder):
        raise InputError(f"{folder}: already exists and is not an empty folder; choose another name")
    for name in package_files(TEMPLATE):
        copy_file(TEMPLATE / name, folder / name)
    config = folder / "problem.yaml"
    config.write_bytes(config.read_bytes().replace(b"NEW-UUID", str(uuid.uuid4()).encode()))
