"""A statement once it is read: what reading hands to typesetting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from judge.base.blob import Blob

Element = dict[str, Any]
"""A node of pandoc's JSON tree."""

SAMPLE, DIALOGUE = "sample", "dialogue"
"""Classes of a Div with the attribute `number`. It holds CodeBlocks: input and output, or one dialogue."""
CENTRED, ILLUSTRATION = "center", "illustration"
"""Classes of a Div. An illustration is a picture beside the text, and its caption."""


@dataclass(frozen=True)
class ParsedStatement:
    language: str
    title: str
    blocks: Sequence[Element]
    """Without the title and the limits, and with the samples in their places. Sections have level 2.

    None of it is raw markup, a link leads only to http, https, mailto or an anchor, and an image's
    target is a key of `pictures`.
    """
    pictures: Mapping[str, Blob]
    """Under plain names of our own, such as 1.png."""
    notices: Sequence[str] = ()
