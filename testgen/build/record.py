"""generators/built.json: the seed of the last build, and the files that are the build's to replace."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from judge.base.errors import PackageError

RECORD_FILE = "generators/built.json"


@dataclass(frozen=True)
class Record:
    seed: str | None = None
    """What `--seed` gave. None stands for the plan's own seed."""
    files: Mapping[str, str] = field(default_factory=dict)
    """SHA-256 by path in the package."""

    def to_bytes(self) -> bytes:
        document = {"version": 1, "seed": self.seed, "files": dict(sorted(self.files.items()))}
        return f"{json.dumps(document, indent=2)}\n".encode()


def read_record(root: Path) -> Record:
    path = root / RECORD_FILE
    if not path.is_file():
        return Record()
    try:
        match json.loads(path.read_bytes()):
            case {"version": 1, "seed": str() | None as seed, "files": dict(files)}:
                if not any(_leads_outside(name) for name in files):
                    return Record(seed, {name: str(digest) for name, digest in files.items()})
        cause = "not a build record of version 1"
    except (ValueError, RecursionError) as error:
        cause = str(error)
    raise PackageError(f"{path}: {cause}; delete the file, and `testgen build` writes it again")


def _leads_outside(name: str) -> bool:
    return not name.isprintable() or any(part in ("", ".", "..") for part in name.split("/"))
