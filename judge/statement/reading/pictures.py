"""The pictures that a statement shows: found in its package, known by their content, and checked."""

import base64
import binascii
import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException, ElementTree

from judge.base.blob import Blob
from judge.statement.reading.files import StatementFiles, UnusableFileError

MAX_PICTURES = 200
MAX_PICTURE_BYTES = 32 << 20
"""For all of a statement's together."""
MAX_SVG_BYTES = 4 << 20
MAX_PNG_PIXELS = 50_000_000
_SIGNATURES = {
    "png": rb"\x89PNG\r\n",
    "jpg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"(?s)RIFF....WEBP",
    "pdf": rb"%PDF-",
    "svg": rb"(?:\xef\xbb\xbf)?\s*<",
}
# LaTeX lets the extension be left out. The last two are looked for only to be named as unsupported.
_SUFFIXES = ("", ".png", ".jpg", ".jpeg", ".pdf", ".svg", ".PNG", ".JPG", ".eps", ".mps")
_ACTIVE_TAGS = {"script", "foreignobject", "iframe", "object", "embed", "handler", "set", "animate"}
_EMBEDDED = r"#|data:(?:image/(?:png|jpe?g|gif|webp)|(?:application|font)/[\w-]*(?:woff2?|ttf|otf))[;,]"
_OUTWARD_STYLE = re.compile(rf"""(?i)@import|image-set|\\|url\(\s*+["']?+(?!{_EMBEDDED})""")


class Pictures:
    def __init__(self, files: StatementFiles) -> None:
        self._files = files
        self._names: dict[Blob, str] = {}
        self._bytes = 0

    @property
    def by_name(self) -> dict[str, Blob]:
        return {name: content for content, name in self._names.items()}

    def add(self, target: str, folders: Sequence[str]) -> str:
        """The name under which the document holds it."""
        content = self._content(target, folders)
        if content not in self._names:
            self._bytes += content.size
            if len(self._names) == MAX_PICTURES or self._bytes > MAX_PICTURE_BYTES:
                limit = f"{MAX_PICTURES} files or {MAX_PICTURE_BYTES >> 20} MiB"
                raise self._files.error(f"its pictures are more than {limit}")
            self._names[content] = f"{len(self._names) + 1}.{_kind_of(content)}"
        return self._names[content]

    def natural_width(self, name: str) -> float | None:
        """In points, as LaTeX would set a PNG."""
        if not name.endswith(".png"):
            return None
        start = self.by_name[name].read(1 << 12)
        density = re.search(rb"(?s)pHYs(....)....\x01", start)
        dots_per_inch = int.from_bytes(density[1]) * 0.0254 if density else 0
        return int.from_bytes(start[16:20]) * 72 / (dots_per_inch or 72)

    def _content(self, target: str, folders: Sequence[str]) -> Blob:
        if embedded := re.match(r"data:[\w/+.-]*;base64,", target):
            try:
                return Blob(base64.b64decode(unquote(target[embedded.end() :])))
            except (binascii.Error, ValueError):
                raise UnusableFileError("is not valid base64") from None
        if re.match(r"file://[^/]", target):  # Hydro's name for an attachment
            target, folders = re.sub(r"^file://|\?.*", "", target), ["additional_file"]
        elif re.match(r"(?i)[a-z][a-z0-9+.-]*:|//", target):
            raise UnusableFileError("is outside the package")
        return Blob(self._files.find(unquote(target), _SUFFIXES, folders))


def _kind_of(content: Blob) -> str:
    start = content.read(256)
    kind = next((kind for kind, signature in _SIGNATURES.items() if re.match(signature, start)), None)
    if kind is None:
        raise UnusableFileError("is not PNG, JPEG, GIF, WebP, SVG or PDF")
    if kind == "png" and int.from_bytes(start[16:20]) * int.from_bytes(start[20:24]) > MAX_PNG_PIXELS:
        raise UnusableFileError(f"has more than {MAX_PNG_PIXELS // 10**6} million pixels")
    if kind == "svg" and (fault := next(_faults_of_svg(content), None)):
        raise UnusableFileError(fault)
    return kind


def _faults_of_svg(content: Blob) -> Iterator[str]:
    if content.size > MAX_SVG_BYTES:
        yield f"is an SVG of more than {MAX_SVG_BYTES >> 20} MiB"
    try:
        with content.open() as stream:
            events = list(ElementTree.iterparse(stream, ("start", "pi")))
    except (ParseError, DefusedXmlException, LookupError, ValueError):
        yield "is not well-formed SVG, or declares entities"
        return
    if any(event == "pi" and element.text.startswith("xml-stylesheet") for event, element in events):
        yield "refers to another file"
    elements = [element for event, element in events if event == "start"]
    if _local(elements[0].tag) != "svg":
        yield "is not PNG, JPEG, GIF, WebP, SVG or PDF"
    for element in elements:
        tag = _local(element.tag)
        if tag in _ACTIVE_TAGS or any(_local(name).startswith("on") for name in element.attrib):
            yield "holds a script, an animation or HTML"
        # Editors keep their own notes, such as Windows paths, in attributes with a namespace.
        styles = [value for name, value in element.items() if not name.startswith("{")]
        styles += ["".join(element.itertext())] if tag == "style" else []
        targets = [value for name, value in element.items() if _local(name) in ("href", "src", "base")]
        if any(map(_OUTWARD_STYLE.search, styles)) or not all(re.match(_EMBEDDED, each) for each in targets):
            yield "refers to another file"


def _local(name: str) -> str:
    return name.rpartition("}")[2].lower()
