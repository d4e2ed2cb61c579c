"""Running Typst within limits.

Typst runs only our templates. They read what users wrote from JSON, as data, so none of it can become code,
open a file or load a package.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.base.blob import Blob
from judge.base.errors import InputError
from judge.base.text import one_line

TEMPLATES = Path(__file__).with_name("templates")
MAX_SECONDS = 120
_WORKER = Path(__file__).with_name("typst_worker.py")
_NO_GLYPH = re.compile(r'(?m)^error: .*?the text `"(.*)"` could not be displayed')
_ESCAPE = re.compile(r"\\u\{(\w+)\}")


class TypesettingError(InputError):
    """Typst refused something, or passed a limit."""


class Typeset(NamedTuple):
    output: bytes
    families: list[str]
    """Of the fonts that there are."""
    missing: list[str]
    """The characters that none of them has."""


def run_typst(
    template: str, data: object, files: Mapping[str, Blob], suffix: str, font_folders: Sequence[Path] = ()
) -> Typeset:
    """The template finds `data` in data.json, and the files beside it."""
    with tempfile.TemporaryDirectory(prefix="judgebox-typst-") as folder:
        root, output = Path(folder), f"output{suffix}"
        for path in TEMPLATES.glob("*.typ"):
            shutil.copyfile(path, root / path.name)
        for name, content in files.items():
            content.save(root / name)
        (root / "data.json").write_text(json.dumps(data))
        command = [sys.executable, "-P", str(_WORKER), folder, template, output, *map(str, font_folders)]
        try:
            run = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, timeout=MAX_SECONDS)
        except subprocess.TimeoutExpired:
            raise InputError(f"Typst needs more than {MAX_SECONDS} s for it") from None
        if run.returncode:
            last = run.stderr.strip().rpartition(b"\n")[2]
            raise TypesettingError(f"Typst stopped with status {run.returncode}: {one_line(last[:300])}")
        report = json.loads(run.stdout)
        if report["error"]:
            raise TypesettingError(one_line(report["error"].replace(f"{folder}/", "")[:300]))
        clusters = (
            _ESCAPE.sub(lambda code: chr(int(code[1], 16)), each)
            for each in _NO_GLYPH.findall(report["glyphs"])
        )
        missing = list(dict.fromkeys(_rarest(cluster) for cluster in clusters))
        return Typeset((root / output).read_bytes(), report["families"], missing)


def _rarest(cluster: str) -> str:
    """Of a letter and its marks, the one that a font is likely to lack."""
    return next((each for each in cluster if not each.isascii()), cluster[:1] or "\N{REPLACEMENT CHARACTER}")


def picture_as_svg(name: str, picture: Blob, owner: str) -> bytes:
    """`owner` is the title of its statement."""
    try:
        return run_typst("picture.typ", name, {name: picture}, ".svg").output
    except TypesettingError as error:
        raise InputError(
            one_line(f"{owner}: the picture {picture.path or name} cannot be set: {error}")
        ) from None
