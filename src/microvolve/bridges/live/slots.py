"""A table from the ids that a bot gives its units to small numbers, such as their slots in a World."""

from typing import Annotated

from microvolve.compiler import Array, Record, compiled
from microvolve.engine.view.world import MAX_UNITS, NOBODY

BUCKETS = 509  # a prime, so that ids which are addresses spread as well as those which count up


class IdTable(Record):
    """A hash table with chains. Its links are one more than the numbers, so that a zeroed table is empty."""

    count: int  # the numbers in use run from 0
    ids: Annotated[Array[int], MAX_UNITS]  # by number
    next_in_chain: Annotated[Array[int], MAX_UNITS]
    first_in_chain: Annotated[Array[int], BUCKETS]


@compiled
def number_of(table: IdTable, unit_id: int) -> int:
    """NOBODY if the id is not in the table."""
    number = table.first_in_chain[unit_id % BUCKETS] - 1
    while number != NOBODY and table.ids[number] != unit_id:
        number = table.next_in_chain[number] - 1
    return number


@compiled
def _unchain(table: IdTable, number: int) -> None:
    bucket = table.ids[number] % BUCKETS
    before = table.first_in_chain[bucket] - 1
    if before == number:
        table.first_in_chain[bucket] = table.next_in_chain[number]
        return
    while table.next_in_chain[before] - 1 != number:
        before = table.next_in_chain[before] - 1
    table.next_in_chain[before] = table.next_in_chain[number]


@compiled
def assign(table: IdTable, number: int, unit_id: int) -> None:
    """Give a new id the next number, or one that another id had."""
    if number < table.count:
        _unchain(table, number)
    table.count, table.ids[number] = max(table.count, number + 1), unit_id
    table.next_in_chain[number] = table.first_in_chain[unit_id % BUCKETS]
    table.first_in_chain[unit_id % BUCKETS] = number + 1


@compiled
def clear_table(table: IdTable) -> None:
    for unit_id in table.ids[: table.count]:
        table.first_in_chain[unit_id % BUCKETS] = 0
    table.count = 0
