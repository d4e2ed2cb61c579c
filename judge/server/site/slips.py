"""The files that hold new passwords. The jury may delete them once they are handed out."""

import os
from collections.abc import Sequence
from pathlib import Path

from judge.base.files import replacing
from judge.server.site.accounts import Slip
from judge.server.site.rendering import environment

JURY_FILE = "jury-password.txt"
SHEETS = "passwords*.html"


def write_sheet(folder: Path, title: str, url: str, slips: Sequence[Slip], earlier: int) -> Path:
    """Each batch of newcomers has a sheet of its own, by group."""
    in_order = sorted(slips, key=lambda slip: slip.person.group)
    page = environment("en").get_template("slips.html").render(title=title, url=url, slips=in_order)
    return _write_secret(folder / SHEETS.replace("*", f"-from-{earlier + 1}" if earlier else ""), page)


def write_jury_password(folder: Path, password: str) -> Path:
    return _write_secret(folder / JURY_FILE, f"{password}\n")


def _write_secret(path: Path, text: str) -> Path:
    with replacing(path) as draft:
        draft.touch(0o600)
        with draft.open("w", encoding="utf-8") as stream:
            stream.write(text)
            stream.flush()
            os.fsync(stream.fileno())
    return path
