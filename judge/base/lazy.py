"""Names that a package imports on first use, so that each command loads only what it needs."""

from importlib import import_module

TYPE_CHECKING = False  # Importing `typing` would show in the start-up time.
if TYPE_CHECKING:
    from collections.abc import Callable


def lazy_names(package: str, homes: dict[str, str]) -> "Callable[[str], object]":
    """A module's `__getattr__`. `homes` gives, for each module, its names with spaces between them."""

    def get(name: str) -> object:
        for home, names in homes.items():
            if name in names.split():
                return getattr(import_module(home, package), name)
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return get
