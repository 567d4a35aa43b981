"""Copying between handles does the same in compiled code as in Python."""

import pytest

from microvolve.compiler import Array, Handle, Link, Opaque, Record, compiled, records
from microvolve.compiler.copying import copy_fields, copy_linked


class Pair(Record):
    first: int
    second: float


class Drawer(Handle):
    count: int
    label: Pair
    pairs: Link[Array[Opaque]]
    best: Link[Opaque]


@compiled
def _copy(target: Drawer, source: Drawer) -> None:
    copy_fields(target, source)
    copy_linked(target, source, "pairs", 2)
    copy_linked(target, source, "best", 1)


@pytest.mark.parametrize("copy", [_copy, _copy.python], ids=["compiled", "python"])
def test_contents_are_copied_and_links_stay_apart(copy):
    source, target = Drawer(), Drawer()
    for drawer in (source, target):
        drawer.pairs, drawer.best = records(Pair, 3), records(Pair, 1)[0]
    source.count, source.label.second, source.best.first = 7, 0.5, 9
    source.pairs["first"], source.pairs["second"] = [1, 2, 3], [4, 5, 6]
    copy(target, source)
    source.pairs["first"] = 0
    assert (target.count, target.label.second, target.best.first) == (7, 0.5, 9)
    assert target.pairs.tolist() == [(1, 4), (2, 5), (0, 0)]
