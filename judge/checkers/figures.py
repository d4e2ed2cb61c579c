"""Showing a measured figure beside the limit that it passed."""

from typing import Literal

_MOST_DIGITS = 17


def told_apart(figure: float, limit: float, digits: int, style: Literal["f", "g"]) -> tuple[str, str]:
    """Both with so many digits, or with as many more as it takes for them to differ.

    told_apart(1.0000004, 1, 3, "g") == ("1.0000004", "1")
    """
    while digits < _MOST_DIGITS and f"{figure:.{digits}{style}}" == f"{limit:.{digits}{style}}":
        digits += 1
    return f"{figure:.{digits}{style}}", f"{limit:.{digits}{style}}"
