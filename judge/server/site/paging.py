"""Long lists, a page at a time."""

from typing import NamedTuple

from judge.server.site.visit import Visit


class Paging(NamedTuple):
    number: int
    last: int
    rows: slice


def page_of(visit: Visit, rows: int, size: int) -> Paging:
    """The page that the query asks for, or the nearest one."""
    last = max(1, -(-rows // size))
    number = min(max(1, visit.number_in_query("page")), last)
    return Paging(number, last, slice((number - 1) * size, number * size))
