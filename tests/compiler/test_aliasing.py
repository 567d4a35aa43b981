"""Fields are told apart by name, which must not part two routes to the same memory."""

from typing import Annotated

from microvolve.compiler import Array, Record, compiled, plain


class Cell(Record):
    value: int
    items: Annotated[Array[int], 4]


def own(function):
    """Compile as the package's routines are, and leave nothing in its cache."""
    function.__module__ = "microvolve.test"
    return compiled(function)


def test_a_write_is_seen_through_any_other_name_for_the_same_place():
    factor = 10  # a closure is never cached

    @own
    def overwrite(cell: Cell, same: Cell, items: Array[int], place: int) -> int:
        cell.value, cell.items[place] = 1, 1
        same.value, items[place] = 2, 3
        return cell.value * factor + cell.items[place]

    cell = Cell.new()
    assert overwrite(cell, cell, plain(cell.items), 1) == 23
