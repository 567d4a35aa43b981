"""What a library holds for its callers, who know each map, pilot and predictor only by a number.

A number that is stale, or that never was one, is found to be so here. So no mistake with one can reach memory.
"""

from typing import Annotated

from microvolve.compiler import Array, Record, compiled
from microvolve.compiler.foreign import exchange
from microvolve.compiler.memory import Pool, drain
from microvolve.engine.view.world import NOBODY
from microvolve.native.codes import Refusal

MAX_HANDLES = 1024
SERIALS = 2**31 // MAX_HANDLES - 1
MAP, PILOT, PREDICTOR = 1, 2, 4  # as bits, so that a function can take several kinds


class Holding(Record):
    serial: int  # with its place in the table, this makes its number
    kind: int  # 0 unless its number is valid
    users: int  # its owner, each call that is under way, and each holding whose map it is. With none it is free
    in_call: bool
    blueprint: int
    start: int  # the address of its memory
    root: int  # and of the handle that holds all of that
    error_text: int  # the address of what its controller last raised, or 0
    map: int  # the place of the map that it is on, or NOBODY
    pool: Pool


class Holdings(Record):
    lock: Annotated[Array[int], 1]  # held for a few instructions at a time
    table: Annotated[Array[Holding], MAX_HANDLES]


@compiled
def _lock(holdings: Holdings) -> None:
    while exchange(holdings.lock, 1):
        pass


@compiled
def _unlock(holdings: Holdings) -> None:
    exchange(holdings.lock, 0)


@compiled
def reserve(holdings: Holdings) -> int:
    """Return the place of a holding that has no number yet, or the negative of a `Refusal`."""
    found = -int(Refusal.TOO_MANY_HANDLES)
    _lock(holdings)
    for place in range(MAX_HANDLES):
        holding = holdings.table[place]
        if holding.users == 0:
            found, holding.users, holding.map, holding.serial = place, 1, NOBODY, holding.serial % SERIALS + 1
            holding.error_text = 0
            break
    _unlock(holdings)
    return found


@compiled
def publish(holdings: Holdings, place: int, kind: int) -> int:
    """Return the number by which a holding that is ready is known."""
    _lock(holdings)
    holdings.table[place].kind, number = kind, holdings.table[place].serial * MAX_HANDLES + place
    _unlock(holdings)
    return number


@compiled
def claim(holdings: Holdings, number: int, kinds: int) -> int:
    """Return the holding's place, or the negative of a `Refusal`. Only a map, which never changes, can be shared."""
    place = number % MAX_HANDLES
    holding = holdings.table[place]
    _lock(holdings)
    if holding.serial != number // MAX_HANDLES or not holding.kind & kinds:
        place = -int(Refusal.HANDLE)
    elif holding.in_call:
        place = -int(Refusal.BUSY)
    else:
        holding.users, holding.in_call = holding.users + 1, holding.kind != MAP
    _unlock(holdings)
    return place


@compiled
def release(holdings: Holdings, place: int) -> None:
    """The last user frees a holding's memory, and lets go of its map."""
    while place != NOBODY:
        holding = holdings.table[place]
        _lock(holdings)
        is_last, holding.in_call = holding.users == 1, False
        holding.users -= not is_last
        _unlock(holdings)
        if not is_last:
            return
        drain(holding.pool)
        _lock(holdings)
        place, holding.users = holding.map, 0
        _unlock(holdings)


@compiled
def disown(holdings: Holdings, place: int) -> None:
    """Make the number of a claimed holding stale."""
    holding = holdings.table[place]
    _lock(holdings)
    holding.users, holding.kind = holding.users - (holding.kind != 0), 0
    _unlock(holdings)
