"""What lies in a student's folder beside their work. It is listed, but raises no doubt and no warning."""

import re
from functools import lru_cache

from judge.base.junk import is_ignored

CLUTTER = "hidden, or made by the system or a tool"
BY_PRODUCT = "test data, a README, or made by a compiler or an editor"

# These are sources, or folders that hold sources, which the student did not write.
_MADE_BY_TOOLS = re.compile(
    r"venv|site-packages|activate_this\.py|node_modules|CMakeFiles|cmake-build-.+|.+\.dSYM"
    r"|tempCodeRunnerFile\.\w+|(?:module|package)-info\.java|.+\.gradle\.kts"
)
_BY_PRODUCTS = re.compile(
    r"\.(?:in|inp|out|ans|ok|exe|o|obj|class|pyc|ppu|pdb|ilk|cbp|layout|depend|dev|iml|sln|vcxproj(?:\.\w+)?)$"
    r"|(?<![a-z])(?:in|out)(?:put)?[ _-]*\d*\.txt$"
    r"|^(?:readme(?:\.md|\.txt)?|makefile(?:\.win)?|cmakelists\.txt)$",
    re.IGNORECASE,
)


@lru_cache(4096)  # A class uses the same few names thousands of times.
def is_clutter(name: str) -> bool:
    """Whether a file or folder is passed over unopened."""
    return is_ignored(name) or bool(_MADE_BY_TOOLS.fullmatch(name))


def is_by_product(name: str) -> bool:
    return bool(_BY_PRODUCTS.search(name))
