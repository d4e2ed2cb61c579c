"""Makes test data, and proves that it is strong. Generators import `testgen.toolkit`.

with judge.open_sandbox() as sandbox:
    testgen.build_package(Path("longestpath"), sandbox)
    findings = testgen.verify_package(Path("longestpath"), sandbox).findings
"""

from judge.base.lazy import lazy_names

TYPE_CHECKING = False  # Importing `typing` would show in the start-up time.
if TYPE_CHECKING:
    from testgen.build import build_package
    from testgen.errors import BuildError
    from testgen.verify import verify_package
else:
    __getattr__ = lazy_names(
        __name__, {".errors": "BuildError", ".build": "build_package", ".verify": "verify_package"}
    )

__all__ = ["BuildError", "build_package", "verify_package"]
