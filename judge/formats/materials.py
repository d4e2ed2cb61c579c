"""The materials of a format that has nothing but attachments."""

from collections.abc import Mapping
from pathlib import Path

from judge.base.blob import Blob
from judge.model import Materials


class FolderMaterials(Materials):
    def __init__(self, root: Path, attachments: str = "attachments") -> None:
        self._root, self._attachments = root, attachments

    @property
    def attachments(self) -> Mapping[str, Blob]:
        from judge.formats.tree import Tree

        return {name: Blob(path) for name, path in Tree(self._root).walk(self._attachments)}
