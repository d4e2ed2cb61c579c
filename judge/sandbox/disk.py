"""A full disk makes a program's writes fail, often in silence. That must not pass for its own mistake."""

import os
import tempfile
from pathlib import Path

from judge.base.errors import SandboxError

_LEAST_FREE_BYTES = 1 << 18  # As in native/folder.c.
_TRIAL_BYTES = 1 << 13


def check_disk(folder: Path, *, was_full: bool = False) -> None:
    """Raise SandboxError unless there is room. The disk does not show a quota, so we also try to write."""
    cause = "the disk is full"
    try:
        disk = os.statvfs(folder)
        if not (was_full or (disk.f_blocks and disk.f_bavail * disk.f_frsize < _LEAST_FREE_BYTES)):
            with tempfile.TemporaryFile(dir=folder) as trial:
                trial.write(bytes(_TRIAL_BYTES))
            return
    except OSError as error:
        cause = error.strerror or str(error)
    raise SandboxError(f"programs cannot write their files in {folder}: {cause}")
