"""Handles, enumerations and intrinsics mean the same in compiled code as in Python."""

import copy
from enum import auto
from typing import Annotated

import numpy as np
import pytest
from numba.core.errors import NumbaError

from microvolve.compiler import (
    Array,
    Enum,
    Grid,
    Handle,
    Link,
    Opaque,
    Record,
    compiled,
    fill_item,
    private_part,
    records,
    wipe,
    wipe_item,
)


class Colour(Enum):
    RED = auto()
    GREEN = auto()


class Cell(Record, size=64):
    colour: Colour


class Secret(Record):
    depth: float


class Hidden(Record):
    secret: Secret


class Pair(Record):
    first: float
    second: float


class Shelf(Handle):
    count: int
    cells: Link[Array[Cell]]


class Store(Handle):
    shelves: Annotated[Array[Shelf], 2]
    prices: Link[Grid[float]]
    best: Link[Cell]
    pairs: Link[Array[Opaque]]


secret_of = private_part(Cell, Hidden, "secret")


def own(function):
    """Compile as the package's routines are, and leave nothing in its cache."""
    function.__module__ = "microvolve.test"
    return compiled(function)


def stocked():
    store = Store()
    store.prices, store.best, store.pairs = np.arange(6.0).reshape(2, 3), Cell.new(), records(Pair, 3)
    store.pairs[:] = 9
    for shelf, size in zip(store.shelves, (2, 5), strict=True):
        shelf.cells = records(Cell, size)
    return store


@pytest.mark.parametrize("in_python", [False, True])
def test_links_lead_to_the_memory_that_python_gave_them(in_python):
    row = 1

    @own
    def take_stock(store: Store) -> float:
        for shelf in store.shelves:
            shelf.count = len(shelf.cells)
            shelf.cells[shelf.count - 1].colour = Colour.GREEN
        wipe(store.shelves[0].cells[1])
        secret_of(store.best).depth = 2.5
        fill_item(store.pairs, 2, store.prices, row)
        wipe_item(store.pairs, 1)
        return store.prices[Colour.GREEN, 2]

    store = stocked()
    assert (take_stock.python if in_python else take_stock)(store) == 5
    assert [shelf.count for shelf in store.shelves] == [2, 5]
    assert [shelf.cells["colour"].tolist() for shelf in store.shelves] == [[0, 0], [0, 0, 0, 0, 1]]
    assert (secret_of(store.best).depth, store.best.colour) == (2.5, Colour.RED)
    assert store.pairs.tolist() == [(9, 9), (0, 0), (3, 4)]


def test_a_link_refuses_memory_of_another_layout():
    for wrong in (records(Pair, 4), records(Cell, 4)[::2]):
        with pytest.raises(TypeError, match=r"Shelf\.cells"):
            Shelf().cells = wrong


def test_a_handle_is_not_copied_with_its_addresses():
    with pytest.raises(TypeError, match="holds addresses"):
        copy.deepcopy(stocked())


def test_compiled_code_can_neither_set_a_link_nor_read_padding():
    number = 0

    @own
    def relink(store: Store) -> None:
        store.best = store.shelves[number].cells[0]

    @own
    def pry(store: Store) -> int:
        return store.best._padding[number]

    for routine in (relink, pry):
        with pytest.raises(NumbaError, match="may not use"):
            routine(stocked())
