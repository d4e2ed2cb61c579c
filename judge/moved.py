"""Keeps the module paths of earlier releases importable, with the very objects of their present homes.

Every command imports this first, so it imports nothing until an old path is asked for.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType

HOMES = {
    "judge.blob": ("judge.base.blob",),
    "judge.catalog": ("judge.formats.catalog", "judge.grading.opening"),
    "judge.contest.cluster": ("judge.jobs.cluster",),
    "judge.errors": ("judge.base.errors",),
    "judge.formats.archive": ("judge.base.archive", "judge.base.junk"),
    "judge.grading.scoring": ("judge.model.scoring",),
    "judge.overrides": ("judge.grading.overrides", "judge.model"),
    "judge.storage": ("judge.base.cache", "judge.base.files", "judge.base.blob"),
    "judge.text": ("judge.base.text",),
    "testgen.progress": ("judge.base.console",),
}
"""For each old path, the modules that hold its names now. Of two with the same name, the first counts."""


class _Importer:
    def find_spec(self, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        if name not in HOMES:
            return None
        from importlib.machinery import ModuleSpec

        return ModuleSpec(name, self)  # type: ignore[arg-type]  # the base class Loader is slow to import

    def create_module(self, spec: "ModuleSpec") -> None:
        """An ordinary, empty module will do."""

    def exec_module(self, module: "ModuleType") -> None:
        from importlib import import_module

        for home in map(import_module, reversed(HOMES[module.__name__])):
            names = {*vars(home), *getattr(home, "__all__", ())}
            vars(module).update({name: getattr(home, name) for name in names if not name.startswith("_")})


def install() -> None:
    # First, or a folder that an upgrade left with only its __pycache__ would pass for the old package.
    sys.meta_path.insert(0, _Importer())
